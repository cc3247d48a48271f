// The graph of fused groups, and beside it a map of where the time is.

function showGraph() {
  const viewport = $("#viewport");
  const sheet = $("#sheet");
  const minimap = $("#minimap");
  const layout = layOut(groups.map((group) => group.inputs));
  const slowest = largest(groups, (group) => group.ms) || 1;
  let scale = 1;

  // Through the layer of `from`, if that is a trunk's place, and on to `to`.
  function segment(from, to) {
    const [top, bottom] = [from.y + BOX.height / 2, to.y - BOX.height / 2];
    const middle = (top + bottom) / 2;
    const start =
      from.width === BOX.trunk ? `M${from.x} ${top - BOX.height}V${top}` : `M${from.x} ${top}`;
    return `${start}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${bottom}`;
  }
  const edgesFrom = (i) =>
    layout.trunks[i].flatMap((p) => p.below.map((q) => segment(p, q))).join("");
  function edgeBetween(i, k) {
    const places = [
      ...layout.trunks[i].filter((p) => p.layer < layout.nodes[k].layer),
      layout.nodes[k],
    ];
    return places
      .slice(1)
      .map((to, step) => segment(places[step], to))
      .join("");
  }
  const highlight = svg("path", { class: "selected" });
  groups.forEach((_, i) => $("#edges").append(svg("path", { d: edgesFrom(i) })));
  $("#edges").append(highlight);

  const boxes = groups.map((group, i) => {
    const { x, y } = layout.nodes[i];
    const kinds = group.ops
      .map((label) => label.split(":")[0])
      .filter((kind) => kind !== "legacy_align");
    const calls = group.main?.calls > 1 ? `×${group.main.calls} · ` : "";
    const title = group.main?.title.replace(/^winograd \w+ (.*) F\d+x\d+/, "winograd $1");
    const box = html(
      "div",
      {
        class: group.role ? "group port" : "group",
        style: `left: ${x - BOX.width / 2}px; top: ${y - BOX.height / 2}px; width: ${BOX.width}px;
        height: ${BOX.height}px; --share: ${(45 * group.ms) / slowest}%;
        ${group.main ? kindStyle(group.main.kind) : ""}`,
      },
      html("b", {}, group.role ? group.tensor : (title ?? kinds.at(-1))),
      html("span", {}, group.main ? duration(group.ms) : ""),
      html(
        "small",
        {},
        group.role
          ? `${group.role} · ${group.shape.replace(/x(?=[\d?])/g, "×")}`
          : calls + kinds.join(" · "),
      ),
    );
    box.group = group;
    sheet.append(box);
    return box;
  });
  Object.assign(sheet.style, { width: `${layout.width}px`, height: `${layout.height}px` });

  function centreOn(x, y) {
    viewport.scrollTo(x * scale - viewport.clientWidth / 2, y * scale - viewport.clientHeight / 2);
  }
  function zoom(factor) {
    const spare = Math.max(0, viewport.clientWidth - layout.width * scale) / 2;
    const x = (viewport.scrollLeft - spare + viewport.clientWidth / 2) / scale;
    const y = (viewport.scrollTop + viewport.clientHeight / 2) / scale;
    scale = clamp(scale * factor, 0.1, 2);
    sheet.style.transform = `scale(${scale})`;
    Object.assign($("#extent").style, {
      width: `${layout.width * scale}px`,
      height: `${layout.height * scale}px`,
    });
    centreOn(x, y);
    drawMinimap();
  }

  function drawMinimap() {
    const context = contextOf(minimap);
    const { clientWidth: width, clientHeight: height } = minimap;
    const ratio = height / layout.height;
    const colours = new Map(KINDS.map((kind) => [kind, colour(kind.name)]));
    groups.forEach((group, i) => {
      if (!group.main || boxes[i].classList.contains("dimmed")) return;
      context.fillStyle = colours.get(group.main.kind);
      const thickness = clamp(BOX.height * ratio, 1, 6);
      context.fillRect(
        2,
        layout.nodes[i].y * ratio - thickness / 2,
        1 + ((width - 6) * group.ms) / slowest,
        thickness,
      );
    });
    context.fillStyle = colour("accent");
    context.globalAlpha = 0.18;
    context.fillRect(
      0,
      (viewport.scrollTop / scale) * ratio,
      width,
      Math.max(3, (viewport.clientHeight / scale) * ratio),
    );
  }

  function goTo(event) {
    if (!event.buttons) return;
    const y = (event.offsetY / minimap.clientHeight) * layout.height;
    const nearest = layout.nodes.reduce((a, b) => (Math.abs(b.y - y) < Math.abs(a.y - y) ? b : a));
    centreOn(nearest.x, y);
  }
  minimap.onpointerdown = minimap.onpointermove = goTo;
  viewport.onscroll = drawMinimap;
  viewport.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 300));
  };
  $("#zoom-in").onclick = () => zoom(1.25);
  $("#zoom-out").onclick = () => zoom(0.8);
  onDrag(
    sheet,
    (dx, dy) => viewport.scrollBy(-dx, -dy),
    (event) => update({ selected: event.target.closest(".group")?.group ?? null }, "graph"),
  );
  onChange(minimap, drawMinimap);
  zoom(clamp(viewport.clientWidth / layout.width, 0.8, 1));

  views.push((origin, isNewSelection) => {
    groups.forEach((group, i) => {
      const words = [group.tensor, ...group.ops, ...group.instructions.map((x) => x.name)];
      mark(boxes[i], group === state.selected, matches(words, group.instructions));
    });
    const i = groups.indexOf(state.selected);
    const edges = i < 0 ? [] : [edgesFrom(i), ...groups[i].inputs.map((k) => edgeBetween(k, i))];
    highlight.setAttribute("d", edges.join(""));
    if (i >= 0 && isNewSelection && origin !== "graph")
      centreOn(layout.nodes[i].x, layout.nodes[i].y);
    drawMinimap();
  });
}
