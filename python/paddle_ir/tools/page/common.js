// The data, the state that the views share, and small helpers. Text from the model reaches the
// document only as text nodes.

const $ = (selector) => document.querySelector(selector);
const profile = JSON.parse($("#data").textContent);
const { instructions, groups, machine } = profile;

// The first pattern that an instruction's name matches gives its colour.
const KINDS = [
  { name: "plain", title: "Plain kernel", pattern: /^(CPU )?\w+\.\w/ },
  { name: "winograd", title: "Winograd", pattern: /winograd/ },
  { name: "depthwise", title: "Depthwise", pattern: /depthwise/ },
  { name: "conv", title: "Convolution", pattern: /conv/ },
  { name: "matmul", title: "Matrix product", pattern: /matmul/ },
  { name: "reduction", title: "Reduction", pattern: /reduce|pool/ },
  { name: "elementwise", title: "Elementwise", pattern: /./ },
];

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((best, item) => Math.max(best, value(item)), 0);
const clamp = (x, low, high) => Math.max(low, Math.min(high, x));
const totalMs = sum(instructions, (x) => x.ms) || 1;

instructions.forEach((x, index) => {
  x.index = index;
  x.title = x.name.replace("->", "→");
  x.kind = KINDS.find((kind) => kind.pattern.test(x.name));
  x.gflops = x.ms && x.flops / x.ms / 1e6;
  x.gbs = x.ms && x.bytes / x.ms / 1e6;
  x.ops = x.sources.map((label) => label.replace("pd_op.", ""));
});
for (const group of groups) {
  group.instructions = group.instructions.map((index) => instructions[index]);
  group.ms = sum(group.instructions, (x) => x.ms);
  group.main = group.instructions.toSorted((a, b) => b.ms - a.ms)[0];
  for (const x of group.instructions) Object.assign(x, { group, ops: group.ops });
}
// An instruction that names no op is a group that the graph does not show.
for (const x of instructions) x.group ??= { ops: [], ms: x.ms, main: x, instructions: [x] };

// Each view adds a function to `views`, which is called with the view that made the change.
const state = { selected: null, query: "", kind: null };
const views = [];
function update(changes, origin) {
  Object.assign(state, changes);
  for (const x of instructions) x.isShown = matches([x.name, ...x.ops], [x]);
  for (const view of views) view(origin, "selected" in changes);
}
function matches(words, members) {
  return (
    (!state.kind || members.some((x) => x.kind === state.kind)) &&
    words.join(" ").toLowerCase().includes(state.query)
  );
}
function mark(node, isSelected, isShown) {
  node.classList.toggle("selected", isSelected);
  node.classList.toggle("dimmed", !isShown);
}

const figure = (x) => (x >= 100 ? x.toFixed(0) : x >= 0.01 ? x.toPrecision(3) : x ? "<0.01" : "0");
const duration = (ms) => (ms >= 1 ? `${figure(ms)} ms` : `${figure(ms * 1e3)} µs`);
const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const kindStyle = (kind) => `--kind: var(--${kind.name});`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const dot = (kind) => html("i", { class: "dot", style: kindStyle(kind) });

function describe(x) {
  return [
    duration(x.ms) + (x.calls > 1 ? ` in ${x.calls} calls` : ""),
    x.flops && `${figure(x.gflops)} GFLOP/s`,
    x.bytes && `${figure(x.gbs)} GB/s`,
    x.peak_share && `${percent(x.peak_share)} of peak`,
  ]
    .filter(Boolean)
    .join(" · ");
}

// Shows the instruction beside the pointer, or with none hides the tip.
function showTip(event, x) {
  const tip = $("#tooltip");
  tip.hidden = !x;
  if (!x) return;
  tip.textContent = `${x.title}\n${describe(x)}`;
  tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${event.clientY + 16}px`;
}

// Calls `move(dx, dy)` while the node is dragged, and `click(event)` if it was only pressed.
function onDrag(node, move, click) {
  let travel = null;
  node.addEventListener("pointerdown", (event) => (travel = event.button === 0 ? 0 : null));
  addEventListener("pointermove", (event) => {
    if (travel === null || !event.buttons) return;
    travel += Math.abs(event.movementX) + Math.abs(event.movementY);
    move(event.movementX, event.movementY);
  });
  addEventListener("pointerup", (event) => {
    if (travel !== null && travel < 4) click(event);
    travel = null;
  });
}

// A cleared context, in CSS pixels.
function contextOf(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

// Calls `draw` when the node has a new size, or the page new colours.
function onChange(node, draw) {
  new ResizeObserver(() => draw()).observe(node);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw());
}
