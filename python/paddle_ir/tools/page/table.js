// A row for each instruction. A click on a title sorts by it.

function showTable() {
  const slowest = largest(instructions, (x) => x.ms) || 1;
  const rate = (value) => (value ? figure(value) : "");
  const columns = [
    { title: "#", key: (x) => x.index + 1, rises: true },
    { title: "Instruction", key: (x) => x.title, rises: true },
    { title: "Source ops", key: (x) => x.ops.join(" "), rises: true },
    { title: "ms", key: (x) => x.ms, text: (ms) => ms.toFixed(3) },
    { title: "Share", key: (x) => x.ms / totalMs, text: percent },
    { title: "Calls", key: (x) => x.calls },
    { title: "GFLOP/s", key: (x) => x.gflops, text: rate },
    { title: "GB/s", key: (x) => x.gbs, text: rate },
    {
      title: "Of peak",
      key: (x) => x.peak_share ?? 0,
      text: (share) => (share ? percent(share) : ""),
    },
  ];
  const body = $("#table tbody");
  const rows = instructions.map((x) => {
    const cells = columns.map(({ key, text = String }) => html("td", {}, text(key(x))));
    cells[1].prepend(dot(x.kind));
    const row = html(
      "tr",
      { style: `${kindStyle(x.kind)} --share: ${(100 * x.ms) / slowest}%` },
      ...cells,
    );
    row.instruction = x;
    return row;
  });

  const titles = columns.map(({ title, key, rises }) => {
    const cell = html("th", {}, title);
    cell.onclick = () => {
      const ascending = cell.ariaSort ? cell.ariaSort === "descending" : rises;
      for (const other of titles) other.ariaSort = null;
      cell.ariaSort = ascending ? "ascending" : "descending";
      const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0) * (ascending ? 1 : -1);
      rows.sort((a, b) => order(key(a.instruction), key(b.instruction)));
      body.replaceChildren();
      for (const row of rows) body.append(row);
    };
    return cell;
  });
  $("#table thead").append(html("tr", {}, ...titles));
  titles[3].click();

  body.onclick = (event) =>
    update({ selected: event.target.closest("tr")?.instruction.group }, "table");
  views.push((origin, isNewSelection) => {
    for (const row of rows)
      mark(row, row.instruction.group === state.selected, row.instruction.isShown);
    const selected = body.querySelector(".selected:not(.dimmed)");
    if (!selected || !isNewSelection || origin === "table") return;
    const view = $("#table .body");
    view.scrollTop = selected.offsetTop - view.clientHeight / 2;
  });
}
