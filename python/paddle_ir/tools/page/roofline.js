// Each instruction that multiplies, by its speed and its arithmetic for each byte moved.

function showRoofline() {
  const plot = $("#roofline svg");
  const MARGIN = { left: 44, right: 26, top: 24, bottom: 34 };
  // Beyond the last decade is all that stays in a thread's scratch, or nearly.
  const [LEAST_INTENSITY, MOST_INTENSITY] = [0.1, 1e4];
  const points = instructions.filter((x) => x.gflops > 0).sort((a, b) => b.ms - a.ms);
  let circles = [];

  function draw() {
    const { width, height } = plot.getBoundingClientRect();
    plot.replaceChildren();
    if (!machine || points.length === 0) {
      const text = "Only compiled convolutions and products on the CPU are counted.";
      return plot.append(svg("text", { x: 12, y: 24 }, text));
    }
    const top =
      1.5 *
      Math.max(
        machine.gflops,
        largest(points, (x) => x.gflops),
      );
    const notable = points.filter((x) => x.ms > totalMs / 1000);
    const slowest = notable.reduce((least, x) => Math.min(least, x.gflops), top / 30);
    const bottom = Math.max(top / 1000, slowest / 1.5);
    const scale = (low, high, start, end) => (value) =>
      start + ((end - start) * Math.log(clamp(value, low, high) / low)) / Math.log(high / low);
    const across = scale(LEAST_INTENSITY, MOST_INTENSITY, MARGIN.left, width - MARGIN.right);
    const up = scale(bottom, top, height - MARGIN.bottom, MARGIN.top);
    const label = (x, y, anchor, text) =>
      plot.append(svg("text", { x, y, "text-anchor": anchor }, text));

    for (let power = -1; power <= 4; power++) {
      const x = across(10 ** power);
      plot.append(svg("path", { class: "grid", d: `M${x} ${up(top)}V${up(bottom)}` }));
      label(x, up(bottom) + 14, "middle", (power === 4 ? "≥" : "") + 10 ** power);
    }
    for (let power = Math.floor(Math.log10(bottom)); 10 ** power < top; power++) {
      for (const tick of [+`1e${power}`, +`3e${power}`].filter((x) => bottom <= x && x <= top)) {
        plot.append(
          svg("path", { class: "grid", d: `M${across(0)} ${up(tick)}H${across(Infinity)}` }),
        );
        label(MARGIN.left - 5, up(tick) + 4, "end", `${tick}`);
      }
    }
    label((width + MARGIN.left) / 2, height - 5, "middle", "FLOP per byte moved");
    label(4, 10, "start", "GFLOP/s");

    for (const [name, gbs, style] of [
      ["cache", machine.cache_gbs, "roof"],
      ["memory", machine.memory_gbs, "roof lower"],
    ]) {
      const start = Math.max(LEAST_INTENSITY, bottom / gbs);
      const [x0, y0, x1, y1] = [
        across(start),
        up(start * gbs),
        across(machine.gflops / gbs),
        up(machine.gflops),
      ];
      plot.append(svg("path", { class: style, d: `M${x0} ${y0}L${x1} ${y1}H${across(Infinity)}` }));
      const [x, y] = [across(Infinity) - 30, up(bottom) - (name === "cache" ? 26 : 10)];
      plot.append(svg("path", { class: style, d: `M${x + 6} ${y - 4}h20` }));
      label(x, y, "end", `${gbs.toFixed(0)} GB/s from ${name}`);
    }
    label(
      across(machine.gflops / machine.cache_gbs),
      up(machine.gflops) - 6,
      "middle",
      `${machine.gflops.toFixed(0)} GFLOP/s`,
    );

    circles = points
      .filter((x) => x.gflops >= bottom)
      .map((x) => {
        const r = 2 + 9 * Math.sqrt(x.ms / points[0].ms);
        const circle = svg("circle", {
          cx: across(x.flops / x.bytes),
          cy: up(x.gflops),
          r,
          style: kindStyle(x.kind),
        });
        circle.instruction = x;
        return plot.appendChild(circle);
      });
    markCircles();
  }

  function markCircles() {
    for (const circle of circles) {
      mark(circle, circle.instruction.group === state.selected, circle.instruction.isShown);
    }
  }

  plot.onpointermove = plot.onpointerleave = (event) => showTip(event, event.target.instruction);
  plot.onclick = (event) =>
    update({ selected: event.target.instruction?.group ?? null }, "roofline");
  onChange(plot.parentNode, draw);
  views.push(markCircles);
}
