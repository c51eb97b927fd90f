// Plots that can be pointed at, with a mouse, a finger or the arrow keys.

import { fill, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * An axis from `least` to `most`, with room for half a `cell` at each end.
 * @typedef {{ name: string, least: number, most: number, cell: number }} Axis
 */

/** Viridis, whose lightness rises evenly, so that it reads without colour too. */
const RAMP = [
  [68, 1, 84],
  [70, 50, 127],
  [54, 92, 141],
  [39, 127, 142],
  [31, 161, 135],
  [74, 194, 109],
  [159, 218, 58],
  [253, 231, 37],
];

/** @type {(axis: Axis, value: number) => number} */
const along = ({ least, most, cell }, value) => (value - least + cell / 2) / (most - least + cell);
/** @param {number} share */
const percent = (share) => `${100 * share}%`;

/** @param {(number | null)[]} values */
function extent(values) {
  const known = values.filter((value) => value !== null);
  const first = known[0] ?? 0;
  return {
    least: known.reduce((a, b) => Math.min(a, b), first),
    most: known.reduce((a, b) => Math.max(a, b), first),
  };
}

/**
 * @param {Axis} axis
 * @param {"left" | "bottom"} side from which the ticks are placed
 */
function ticks(axis, side) {
  const rough = Math.max((axis.most - axis.least) / (axis.most > 99999 ? 3 : 7), 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const element = h("div", { class: side === "left" ? "ticks across" : "ticks up", "aria-hidden": "true" });
  for (let value = Math.ceil(axis.least / gap) * gap; value <= axis.most; value += gap) {
    const tick = h("span", {}, `${value}`.replace("-", "−"));
    tick.style[side] = percent(along(axis, value));
    element.append(tick);
  }
  const widths = [...element.children].map((tick) => tick.textContent.length);
  element.style.setProperty("--digits", `${Math.max(1, ...widths)}`);
  return element;
}

/**
 * What a plot does for the cell or the dot that is pointed at.
 * @typedef {object} Pointing
 * @property {string} name of the plot, for a screen reader
 * @property {(index: number) => Child[]} describe
 * @property {(index: number) => void} [open]
 */

/**
 * A picture between axes. Its points are numbered up each column in turn, and a column has `height` of them.
 * @param {Element} picture
 * @param {[Axis, Axis]} axes
 * @param {{ height: number, y: (index: number) => number }} layout
 * @param {Pointing} pointing
 */
function frame(picture, [across, up], { height, y }, { name, describe, open }) {
  const width = across.most - across.least + 1;
  const cursor = h("span", { class: "cursor", hidden: true });
  const prompt = open
    ? "Point at the plot to name a position, and click to open it."
    : "Point at the plot to read it.";
  const readout = h("p", { class: "readout", role: "status" }, prompt);
  let [column, row] = [0, 0];
  let isTouch = false;

  /** @type {(toColumn: number, toRow: number) => void} */
  const point = (toColumn, toRow) => {
    column = Math.max(0, Math.min(toColumn, width - 1));
    row = Math.max(0, Math.min(toRow, height - 1));
    cursor.style.left = percent(along(across, across.least + column));
    cursor.style.bottom = percent(along(up, y(column * height + row)));
    cursor.hidden = false;
    fill(readout, ...describe(column * height + row));
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const box = area.getBoundingClientRect();
    isTouch = event.pointerType === "touch";
    point(
      Math.floor(((event.clientX - box.left) / box.width) * width),
      Math.floor(((box.bottom - event.clientY) / box.height) * height),
    );
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (event.key === "Enter") open?.(column * height + row);
    if (!event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    const by = (/** @type {string} */ key) => (event.key === key ? (event.shiftKey ? 10 : 1) : 0);
    point(column + by("ArrowRight") - by("ArrowLeft"), row + by("ArrowUp") - by("ArrowDown"));
  };
  const area = h(
    "div",
    {
      class: "plot-area",
      tabindex: 0,
      role: "application",
      "aria-label": `${name}. The arrow keys move over it${open ? ", and Enter opens a position" : ""}.`,
      pointermove: follow,
      pointerdown: follow,
      focus: () => point(column, row),
      // A finger hides the cell that it is on, so it only points; the readout has the link.
      click: () => isTouch || open?.(column * height + row),
      keydown,
    },
    picture,
    cursor,
  );
  return h(
    "figure",
    { class: "plot" },
    h("span", { class: "axis-name up" }, up.name),
    ticks(up, "bottom"),
    area,
    ticks(across, "left"),
    h("span", { class: "axis-name across" }, across.name),
    readout,
  );
}

/**
 * A dot for each value that is known.
 * @param {(number | null)[]} values
 * @param {{ across: string, first: number, up: string }} labels
 * @param {Pointing} pointing
 */
export function dotPlot(values, labels, pointing) {
  const range = extent(values);
  const across = {
    name: labels.across,
    least: labels.first,
    most: labels.first + values.length - 1,
    cell: 1,
  };
  const up = { name: labels.up, ...range, cell: (range.most - range.least) / 8 || 1 };
  const dots = values.map((value, x) =>
    value === null ? "" : `M${x + 0.5} ${100 - 100 * along(up, value)}h0`,
  );
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", `0 0 ${values.length} 100`);
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", dots.join(""));
  path.setAttribute("stroke-width", values.length > 400 ? "2.5" : "5");
  svg.append(path);
  return frame(svg, [across, up], { height: 1, y: (index) => values[index] ?? up.least }, pointing);
}

/** @param {number} share */
function colour(share) {
  const at = share * (RAMP.length - 1);
  const below = Math.min(Math.floor(at), RAMP.length - 2);
  return RAMP[below].map((low, channel) => low + (RAMP[below + 1][channel] - low) * (at - below));
}

/**
 * A square of cells, coloured by their values, with its key.
 * @param {(number | null)[]} values up each column in turn
 * @param {{ across: string, up: string, first: number, value: string }} labels
 * @param {Pointing} pointing
 */
export function heatMap(values, labels, pointing) {
  const side = Math.round(Math.sqrt(values.length));
  const { least, most } = extent(values);
  const image = new ImageData(side, side);
  values.forEach((value, index) => {
    const pixel = (side - 1 - (index % side)) * side + Math.floor(index / side);
    if (value !== null) image.data.set([...colour((value - least) / (most - least || 1)), 255], 4 * pixel);
  });
  const canvas = h("canvas", { width: side, height: side });
  canvas.getContext("2d")?.putImageData(image, 0, 0);

  /** @param {string} name */
  const axis = (name) => ({ name, least: labels.first, most: labels.first + side - 1, cell: 1 });
  const layout = { height: side, y: (/** @type {number} */ index) => labels.first + (index % side) };
  const figure = frame(canvas, [axis(labels.across), axis(labels.up)], layout, pointing);
  const ramp = h("i");
  ramp.style.background = `linear-gradient(to right, ${RAMP.map((stop) => `rgb(${stop})`)})`;
  figure.classList.add("square");
  figure.append(h("span", { class: "key" }, h("em", {}, labels.value), `${least}`, ramp, `${most}`));
  return figure;
}
