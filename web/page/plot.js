// A chart that can be pointed at, stepped over and magnified, with a mouse, a finger or the keys.

import { draw } from "./chart.js";
import { button, fill, h } from "./dom.js";

/** @import { Chart, Window } from "./chart.js" */
/** @import { Child } from "./dom.js" */

/**
 * What a plot does for the cell or the dot that is pointed at, by its index among the chart's values.
 * @typedef {object} Pointing
 * @property {(index: number) => Child[]} describe
 * @property {(index: number) => void} [open]
 */

const ZOOM = 4;
/** The fewest values each way. On a phone a cell is then as wide as a finger. */
const LEAST_SPAN = 8;
/** By the name of its key: a step's sign, and how far it goes across and up. @type {Record<string, [string, number, number]>} */
const STEPS = { Left: ["←", -1, 0], Right: ["→", 1, 0], Down: ["↓", 0, -1], Up: ["↑", 0, 1] };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export class Plot {
  /** @type {Chart} */
  #chart = { title: "", across: "", value: "", first: 0, count: 0, values: [] };
  /** @type {Pointing} */
  #pointing = { describe: () => [] };
  /** @type {Window} */
  #window = { column: 0, row: 0, span: 0 };
  /** The cell that is pointed at, if one is. @type {{ column: number, row: number } | undefined} */
  #cell;
  /** How far up the area a value is, as it was last drawn. @type {(value: number) => number} */
  #heightOf = () => 0;
  #isTouch = false;

  #canvas = h("canvas");
  #cursor = h("span", { class: "cursor", hidden: true });
  #readout = h("p", { class: "readout", role: "status" });
  #tools = h("div", { class: "plot-tools" });
  #area = h(
    "div",
    {
      class: "plot-area",
      tabindex: 0,
      role: "application",
      pointermove: (event) => this.#follow(event),
      pointerdown: (event) => this.#follow(event),
      focus: () => this.#step(0, 0),
      // A finger hides the cell that it is on, so it only points; the readout has the link.
      click: () => this.#isTouch || this.#open(),
      keydown: (event) => this.#press(event),
    },
    this.#cursor,
  );
  element = h(
    "figure",
    { class: "plot" },
    h("div", { class: "plot-bar" }, this.#readout, this.#tools),
    h("div", { class: "plot-frame" }, this.#canvas, this.#area),
  );

  constructor() {
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    // The inks come from the style sheet, which gives the canvas a transition to tell when they change.
    this.#canvas.ontransitionend = () => this.#draw();
  }

  /** The magnification and the cell stay, if the axes do. @type {(chart: Chart, pointing: Pointing) => void} */
  show(chart, pointing) {
    const { first, count, up } = this.#chart;
    if (chart.first !== first || chart.count !== count || chart.up !== up) {
      this.#window = { column: 0, row: 0, span: chart.count };
      this.#cell = undefined;
    }
    this.#chart = chart;
    this.#pointing = pointing;
    this.element.classList.toggle("square", Boolean(chart.up));
    const opens = pointing.open ? ", and Enter opens a position" : "";
    this.#area.ariaLabel = `${chart.title}. The arrow keys move over it, + and - magnify it${opens}.`;
    this.#draw();
  }

  #draw() {
    const canvas = this.#canvas;
    const size = { width: canvas.clientWidth, height: canvas.clientHeight };
    if (size.width === 0 || this.#chart.count === 0) return;
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const [text, edge, dot] = ["--soft", "--edge", "--spice"].map((name) => style.getPropertyValue(name));
    const { area, heightOf } = draw(pen, this.#chart, this.#window, size, { text, edge, dot });
    for (const [side, pixels] of Object.entries(area)) this.#area.style.setProperty(side, `${pixels}px`);
    this.#heightOf = heightOf;
    this.#drawTools();
    this.#drawCursor();
  }

  #drawTools() {
    const { span } = this.#window;
    const steps = Object.entries(STEPS)
      .filter(([, [, across]]) => across || this.#chart.up)
      .map(([name, [sign, across, up]]) =>
        button(sign, () => this.#step(across, up), { "aria-label": `Step ${name.toLowerCase()}` }),
      );
    fill(
      this.#tools,
      ...steps,
      button("−", span < this.#chart.count && (() => this.#zoom(ZOOM)), { "aria-label": "Zoom out" }),
      button("+", span > LEAST_SPAN && (() => this.#zoom(1 / ZOOM)), { "aria-label": "Zoom in" }),
    );
  }

  #drawCursor() {
    this.#cursor.hidden = !this.#cell;
    if (!this.#cell) {
      const purpose = this.#pointing.open ? "name a position, and open it" : "read it";
      return fill(this.#readout, `Point at the plot to ${purpose}.`);
    }
    const { column, row } = this.#cell;
    const { first, up, values } = this.#chart;
    const height = up ? first + row : values[column];
    this.#cursor.style.left = `${(100 * (column - this.#window.column + 0.5)) / this.#window.span}%`;
    this.#cursor.style.bottom = `${height === null ? 0 : 100 * this.#heightOf(height)}%`;
    fill(this.#readout, ...this.#pointing.describe(this.#indexOf(this.#cell)));
  }

  /** @param {{ column: number, row: number }} cell */
  #indexOf({ column, row }) {
    return this.#chart.up ? column * this.#chart.count + row : column;
  }

  #open() {
    if (this.#cell) this.#pointing.open?.(this.#indexOf(this.#cell));
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const box = this.#area.getBoundingClientRect();
    const { column, row, span } = this.#window;
    const cellsIn = (/** @type {number} */ share) => clamp(Math.floor(share * span), 0, span - 1);
    this.#isTouch = event.pointerType === "touch";
    this.#cell = {
      column: column + cellsIn((event.clientX - box.left) / box.width),
      row: this.#chart.up ? row + cellsIn((box.bottom - event.clientY) / box.height) : 0,
    };
    this.#drawCursor();
  }

  /** The window follows the cell. @type {(across: number, up: number) => void} */
  #step(across, up) {
    const from = this.#cell ?? this.#window;
    const last = this.#chart.count - 1;
    const column = clamp(from.column + across, 0, last);
    const row = this.#chart.up ? clamp(from.row + up, 0, last) : 0;
    const old = this.#window;
    this.#cell = { column, row };
    this.#window = {
      column: clamp(old.column, column - old.span + 1, column),
      row: clamp(old.row, row - old.span + 1, row),
      span: old.span,
    };
    if (this.#window.column === old.column && this.#window.row === old.row) this.#drawCursor();
    else this.#draw();
  }

  /** About the cell, or else the corner. @param {number} factor by which the span grows */
  #zoom(factor) {
    const { count } = this.#chart;
    const centre = this.#cell ?? this.#window;
    const span = Math.min(Math.max(Math.ceil(this.#window.span * factor), LEAST_SPAN), count);
    const around = (/** @type {number} */ cell) => clamp(cell - (span >> 1), 0, count - span);
    this.#window = { column: around(centre.column), row: around(centre.row), span };
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") this.#open();
    if (event.key === "+") this.#zoom(1 / ZOOM);
    if (event.key === "-") this.#zoom(ZOOM);
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const [, across, up] = STEPS[event.key.replace("Arrow", "")];
    const length = event.shiftKey ? 10 : 1;
    this.#step(length * across, length * up);
  }
}
