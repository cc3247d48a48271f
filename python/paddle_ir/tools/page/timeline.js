// One run, with a lane for each thread. Spans narrower than a pixel are stacked in its column, each
// kind as high as its share of that time.

function showTimeline() {
  const canvas = $("#timeline canvas");
  const AXIS = 20;
  const lanes = profile.threads_spans.map((packed) => {
    const spans = [];
    for (let i = 0, time = 0; i < packed.length; i += 3) {
      const start = (time += packed[i + 1]) / 1e5;
      spans.push({ x: instructions[packed[i]], start, end: (time += packed[i + 2]) / 1e5 });
    }
    return spans;
  });
  const laneHeight = clamp(Math.floor(140 / lanes.length), 8, 38);
  const length = largest(lanes, (spans) => spans.at(-1)?.end ?? 0) || 1;
  let [from, to] = [0, length]; // In milliseconds.
  canvas.style.height = `${AXIS + lanes.length * laneHeight}px`;

  // The first span that ends after that time.
  function indexAt(spans, time) {
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = spans[middle].end <= time ? [middle + 1, high] : [low, middle];
    }
    return low;
  }

  function drawAxis(context, width) {
    const rough = ((to - from) * 90) / width;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
      const x = Math.round(((tick * step - from) / (to - from)) * width);
      context.fillStyle = colour("line");
      context.fillRect(x, 2, 1, canvas.clientHeight);
      context.fillStyle = colour("faint");
      context.fillText(`${Math.abs(tick * step).toFixed(digits)} ms`, x + 4, 9);
    }
  }

  function drawLane(context, width, spans, top) {
    const height = laneHeight - 3;
    const colours = KINDS.map((kind) => colour(kind.name));
    const shades = 2 * KINDS.length; // Each kind, and each kind dimmed.
    const paint = (shade) => {
      context.fillStyle = colours[shade % KINDS.length];
      context.globalAlpha = shade < KINDS.length ? 1 : 0.2;
    };
    const columns = new Float32Array((width + 3) * shades);
    const pixel = (time) => clamp(((time - from) / (to - from)) * width, 0, width);
    for (let i = indexAt(spans, from); i < spans.length && spans[i].start < to; i++) {
      const { x, start, end } = spans[i];
      const [left, right] = [pixel(start), pixel(end)];
      const shade = KINDS.indexOf(x.kind) + (x.isShown ? 0 : KINDS.length);
      if (right - left < 2) {
        for (let column = Math.floor(left); column < right; column++) {
          columns[column * shades + shade] += Math.min(right, column + 1) - Math.max(left, column);
        }
      } else {
        paint(shade);
        context.fillRect(left, top, right - left - 0.5, height);
        if (
          height > 12 &&
          right - left > 40 &&
          context.measureText(x.title).width < right - left - 8
        ) {
          context.fillStyle = "white";
          context.fillText(x.title, left + 4, top + height / 2);
        }
      }
    }
    for (let column = 0; column < width; column++) {
      for (let shade = 0, y = top + height; shade < shades; shade++) {
        const part = columns[column * shades + shade] * height;
        if (!part) continue;
        paint(shade);
        context.fillRect(column, (y -= part), 1, part);
      }
    }
    context.globalAlpha = 1;
    context.fillStyle = colour("text");
    for (const { x, start, end } of spans) {
      if (x.group !== state.selected || end < from || start > to) continue;
      context.fillRect(pixel(start), top + height, Math.max(1, pixel(end) - pixel(start)), 3);
    }
  }

  function draw() {
    const context = contextOf(canvas);
    context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    context.textBaseline = "middle";
    drawAxis(context, canvas.clientWidth);
    lanes.forEach((spans, i) =>
      drawLane(context, canvas.clientWidth, spans, AXIS + i * laneHeight),
    );
  }

  function look(start, extent) {
    extent = clamp(extent, Math.min(1e-3, length), length);
    from = clamp(start, 0, length - extent);
    to = from + extent;
    draw();
  }

  const timeAt = (event) => from + (event.offsetX / canvas.clientWidth) * (to - from);
  function instructionAt(event) {
    const spans = lanes[Math.floor((event.offsetY - AXIS) / laneHeight)] ?? [];
    const span = spans[indexAt(spans, timeAt(event))];
    return span?.start < timeAt(event) + (to - from) / canvas.clientWidth ? span.x : null;
  }

  canvas.onwheel = (event) => {
    event.preventDefault();
    const extent = clamp((to - from) * Math.exp(event.deltaY / 300), 1e-3, length);
    look(timeAt(event) - ((event.offsetX - event.deltaX) / canvas.clientWidth) * extent, extent);
  };
  canvas.onpointermove = (event) => showTip(event, instructionAt(event));
  canvas.onpointerleave = (event) => showTip(event, null);
  $("#whole-run").onclick = () => look(0, length);
  onDrag(
    canvas,
    (dx) => look(from - (dx / canvas.clientWidth) * (to - from), to - from),
    (event) => update({ selected: instructionAt(event)?.group ?? null }, "timeline"),
  );
  onChange(canvas, draw);

  // A zoomed view follows the selection.
  views.push((origin, isNewSelection) => {
    const follows = isNewSelection && origin !== "timeline";
    const span =
      follows &&
      lanes.map((spans) => spans.find((s) => s.x.group === state.selected)).find(Boolean);
    look(
      span && (span.start < from || span.start > to) ? span.start - (to - from) / 3 : from,
      to - from,
    );
  });
}
