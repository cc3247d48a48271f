// The heading, the filters and the selection's details; then it starts the views.

function showHeading() {
  const name = profile.model
    .split("/")
    .filter(Boolean)
    .slice(/\.(json|pdmodel)$/.test(profile.model) ? -2 : -1);
  document.title = `${name.join("/")} · paddle-ir profile`;
  $("h1").textContent = name.join("/");
  const inputs = profile.inputs.map((x) => `${x.name} ${x.shape.join("×")}`);
  const threads = `${profile.threads} thread${profile.threads > 1 ? "s" : ""}`;
  $("#title p").textContent = [
    ...inputs,
    profile.mode,
    threads,
    `median of ${profile.runs} runs`,
  ].join("  ·  ");

  const gflops = sum(instructions, (x) => x.flops) / profile.run_ms / 1e6;
  const figures = [
    [duration(profile.run_ms), "a run"],
    gflops && [figure(gflops), "GFLOP/s"],
    gflops && machine && [percent(gflops / machine.gflops), "of float32 peak"],
    [profile.op_count, "source ops"],
    [instructions.length, "instructions"],
  ];
  for (const [value, title] of figures.filter(Boolean)) {
    $("#figures").append(html("div", {}, html("dd", {}, `${value}`), html("dt", {}, title)));
  }
}

function showFilters() {
  const times = KINDS.map((kind) => [kind, sum(instructions, (x) => (x.kind === kind ? x.ms : 0))]);
  for (const [kind, ms] of times.filter(([, ms]) => ms > 0).sort((a, b) => b[1] - a[1])) {
    const button = html(
      "button",
      {},
      dot(kind),
      kind.title,
      html("small", {}, percent(ms / totalMs)),
    );
    button.onclick = () => update({ kind: state.kind === kind ? null : kind });
    views.push(() => (button.ariaPressed = state.kind === kind));
    $("#kinds").append(button);
  }

  const search = $("#search");
  search.oninput = () => update({ query: search.value.trim().toLowerCase().replace("→", "->") });
  // Enter goes to the next match in the graph.
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    const found = [...document.querySelectorAll(".group:not(.dimmed)")].map((box) => box.group);
    update({ selected: found[(found.indexOf(state.selected) + 1) % found.length] ?? null });
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
}

function showDetails() {
  const body = $("#details .body");
  const group = state.selected;
  if (!group) return body.replaceChildren(html("p", {}, "Click a box, a span, a point or a row."));
  const time = group.main
    ? `${duration(group.ms)}, ${percent(group.ms / totalMs)} of the time`
    : "No time of its own";
  body.replaceChildren(
    html("p", {}, time),
    html("div", { class: "chips" }, ...group.ops.map((op) => html("span", {}, op))),
    html("p", {}, group.tensor ? `Gives ${group.tensor}, ${group.shape.replaceAll("x", "×")}` : ""),
    ...group.instructions.flatMap((x) => [
      html("h3", {}, dot(x.kind), `${x.title} `, html("small", {}, x.shape.join("×"))),
      html("p", {}, describe(x)),
    ]),
  );
}

showHeading();
showFilters();
showGraph();
showTimeline();
showRoofline();
showTable();
views.push(showDetails);
update({ selected: groups.reduce((a, b) => (b.ms > a.ms ? b : a)) }, "table");
