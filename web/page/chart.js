// Drawing a chart on a canvas, for the screen and for a file alike.

/**
 * Values along one axis, drawn as dots, or over a square, drawn as a heat map.
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} [note] that it is partial, or the like
 * @property {string} across the name of the first variable
 * @property {string} [up] that of the second, in a heat map
 * @property {string} value the name of what is plotted
 * @property {number} first the least value of each variable
 * @property {number} count how many values each has
 * @property {(number | null)[]} values up each column in turn, with null for what is unknown
 */

/** @typedef {{ column: number, row: number, span: number }} Window the first cell that is shown, and how many each way */
/** @typedef {{ left: number, top: number, width: number, height: number }} Box */
/** @typedef {{ text: string, edge: string, dot: string }} Inks */
/** @typedef {{ least: number, most: number, cell: number }} Axis with room for half a `cell` at each end */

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
const NUMBERS = "12px system-ui, sans-serif";
const NAMES = "italic 16px Charter, Georgia, serif";
/** In pixels: above the area for the key, below it for numbers and a name, and right of it for half a number. */
const MARGIN = { top: 30, bottom: 40, right: 12 };
const KEY_WIDTH = 96;

/** A file is drawn on white at this size, and at twice the resolution. */
const FILE = { width: 800, mapHeight: 810, dotsHeight: 480, heading: 52, border: 16, scale: 2 };
const FILE_INKS = { text: "#222", edge: "#888", dot: "#b5321e" };

/** @type {(axis: Axis, value: number) => number} */
const along = ({ least, most, cell }, value) => (value - least + cell / 2) / (most - least + cell);
/** @param {number} value */
const written = (value) => `${value}`.replace("-", "−");

/** @param {(number | null)[]} values */
function extent(values) {
  const known = values.filter((value) => value !== null);
  const first = known[0] ?? 0;
  return {
    least: known.reduce((a, b) => Math.min(a, b), first),
    most: known.reduce((a, b) => Math.max(a, b), first),
  };
}

/** Round values, about so many at most. @type {(axis: Axis, count: number) => number[]} */
function ticks(axis, count) {
  const least = axis.least - axis.cell / 2;
  const most = axis.most + axis.cell / 2;
  const rough = Math.max((most - least) / Math.max(count, 1), 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(least / gap);
  return Array.from({ length: Math.floor(most / gap) - first + 1 }, (_, at) => (first + at) * gap);
}

/** @param {number} share */
function colour(share) {
  const at = share * (RAMP.length - 1);
  const below = Math.min(Math.floor(at), RAMP.length - 2);
  return RAMP[below].map((low, channel) => low + (RAMP[below + 1][channel] - low) * (at - below));
}

/** The values that a window shows, up each column in turn. @type {(chart: Chart, window: Window) => (number | null)[]} */
function within({ values, count, up }, { column, row, span }) {
  if (!up) return values.slice(column, column + span);
  const starts = Array.from({ length: span }, (_, across) => (column + across) * count + row);
  return starts.flatMap((start) => values.slice(start, start + span));
}

/**
 * Draws a window of a chart, with its axes and key. Gives the area between the axes, and how far up it a value is.
 * @param {CanvasRenderingContext2D} pen
 * @param {Chart} chart
 * @param {Window} window
 * @param {{ width: number, height: number }} size
 * @param {Inks} inks
 */
export function draw(pen, chart, window, size, inks) {
  const values = within(chart, window);
  const range = extent(values);
  /** @param {number} cell */
  const axisFrom = (cell) => ({
    least: chart.first + cell,
    most: chart.first + cell + window.span - 1,
    cell: 1,
  });
  const across = axisFrom(window.column);
  const up = chart.up ? axisFrom(window.row) : { ...range, cell: (range.most - range.least) / 8 || 1 };

  pen.font = NUMBERS;
  const upTicks = ticks(up, 7);
  const left = 8 + Math.ceil(Math.max(0, ...upTicks.map((tick) => pen.measureText(written(tick)).width)));
  const area = {
    left,
    top: MARGIN.top,
    width: size.width - left - MARGIN.right,
    height: size.height - MARGIN.top - MARGIN.bottom,
  };
  const x = (/** @type {number} */ value) => area.left + area.width * along(across, value);
  const y = (/** @type {number} */ value) => area.top + area.height * (1 - along(up, value));
  const bottom = area.top + area.height;

  pen.fillStyle = inks.text;
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const tick of upTicks) pen.fillText(written(tick), left - 6, y(tick));
  pen.textAlign = "center";
  const room = area.width / (pen.measureText(`${across.most}`).width + 24);
  for (const tick of ticks(across, Math.min(room, 7))) pen.fillText(written(tick), x(tick), bottom + 12);
  pen.font = NAMES;
  pen.textAlign = "right";
  pen.fillText(chart.across, left + area.width, bottom + 30);
  pen.textAlign = "left";
  pen.fillText(chart.up ?? chart.value, 1, 12);

  pen.strokeStyle = inks.edge;
  pen.stroke(new Path2D(`M${left - 0.5} ${area.top}V${bottom + 0.5}h${area.width}`));
  if (chart.up) {
    drawKey(pen, chart.value, range, left + area.width);
    drawCells(pen, values, range, window.span, area);
  } else {
    pen.fillStyle = inks.dot;
    const radius = Math.max(1.25, Math.min(area.width / values.length, 3));
    values.forEach((value, at) => {
      if (value === null) return;
      pen.beginPath();
      pen.arc(x(across.least + at), y(value), radius, 0, 2 * Math.PI);
      pen.fill();
    });
  }
  return { area, heightOf: (/** @type {number} */ value) => along(up, value) };
}

/** @typedef {{ least: number, most: number }} Range */

/** @type {(pen: CanvasRenderingContext2D, values: (number | null)[], range: Range, side: number, area: Box) => void} */
function drawCells(pen, values, { least, most }, side, area) {
  const image = new ImageData(side, side);
  values.forEach((value, index) => {
    const pixel = (side - 1 - (index % side)) * side + Math.floor(index / side);
    if (value !== null) image.data.set([...colour((value - least) / (most - least || 1)), 255], 4 * pixel);
  });
  const cells = new OffscreenCanvas(side, side);
  cells.getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(cells, area.left, area.top, area.width, area.height);
}

/** It is drawn from right to left. @type {(pen: CanvasRenderingContext2D, name: string, range: Range, right: number) => void} */
function drawKey(pen, name, { least, most }, right) {
  let edge = right;
  /** @type {(text: string, font: string) => void} */
  const write = (text, font) => {
    pen.font = font;
    pen.fillText(text, edge, 12);
    edge -= pen.measureText(text).width + 7;
  };
  pen.textAlign = "right";
  write(written(most), NUMBERS);
  const rampLeft = edge - KEY_WIDTH;
  edge = rampLeft - 7;
  write(written(least), NUMBERS);
  write(name, NAMES);
  const ramp = pen.createLinearGradient(rampLeft, 0, rampLeft + KEY_WIDTH, 0);
  for (const [at, stop] of RAMP.entries()) ramp.addColorStop(at / (RAMP.length - 1), `rgb(${stop})`);
  pen.fillStyle = ramp;
  pen.fillRect(rampLeft, 7, KEY_WIDTH, 9);
}

/** The whole of a chart under its title, as a PNG. @param {Chart} chart */
export function pictureOf(chart) {
  const { width, heading, border, scale } = FILE;
  const height = chart.up ? FILE.mapHeight : FILE.dotsHeight;
  const canvas = document.createElement("canvas");
  canvas.width = scale * (width + 2 * border);
  canvas.height = scale * (heading + height + 2 * border);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(scale, scale);
  pen.translate(border, border);
  pen.fillStyle = FILE_INKS.text;
  pen.textAlign = "center";
  pen.font = "22px Charter, Georgia, serif";
  pen.fillText(chart.title, width / 2, 20, width);
  pen.font = NUMBERS;
  pen.fillText(chart.note ?? "", width / 2, 42, width);
  pen.translate(0, heading);
  draw(pen, chart, { column: 0, row: 0, span: chart.count }, { width, height }, FILE_INKS);
  return /** @type {Promise<Blob>} */ (
    new Promise((resolve) => canvas.toBlob((file) => file && resolve(file)))
  );
}
