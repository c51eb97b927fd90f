// How many positions of each total the table holds, and how many of them are null.

import { fill, h } from "../dom.js";
import { dotPlot } from "../plot.js";
import { grouped } from "../words.js";
import { heading, noticeArea } from "./view.js";

/** @import { View } from "./view.js" */

/** The percentage of cold positions that are null. @param {Layer} layer */
const share = ({ cold_null, positions }) =>
  positions === "0" ? null : (100 * Number(cold_null)) / Number(positions);
/** @param {Layer} layer */
const shareInWords = (layer) => `${share(layer)?.toFixed(2) ?? 0}%`;

/** The shares of the smallest totals are so large that they would flatten the rest. */
const FIRST_PLOTTED = 10;

/** @param {Layer[]} all */
function chart(all) {
  const layers = all.length > 2 * FIRST_PLOTTED ? all.slice(FIRST_PLOTTED) : all;
  const labels = { across: "sticks", first: layers[0].total, up: "% of cold positions that are null" };
  /** @param {number} index */
  const describe = (index) => {
    const { total, cold_null, positions } = layers[index];
    return [
      `${total} sticks: ${grouped(cold_null)} null of ${grouped(positions)}, or ${shareInWords(layers[index])}`,
    ];
  };
  return dotPlot(layers.map(share), labels, { name: "The share of null positions by total", describe });
}

/** @param {Layer[]} layers */
function counts(layers) {
  const titles = ["Sticks", "Positions", "Null when cold", "Share", "Null when hot"];
  const lines = layers.map((layer) => {
    const cells = [
      grouped(layer.positions),
      grouped(layer.cold_null),
      shareInWords(layer),
      grouped(layer.hot_null),
    ];
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, `${layer.total}`),
      ...cells.map((cell) => h("td", {}, cell)),
    );
  });
  const head = h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title))));
  const table = h("table", {}, head, h("tbody", {}, ...lines));
  return h("div", { class: "counts", tabindex: 0, role: "region", "aria-label": "The counts" }, table);
}

const noTable = () =>
  h(
    "div",
    { class: "card picture" },
    h("h2", {}, "There is no table here"),
    h(
      "p",
      {},
      "Theorems and the solver answer without one. A table reaches further, and has a census. This makes one in seconds:",
    ),
    h("pre", {}, "spicy-nim generate --max-total 64\nspicy-nim serve"),
  );

/** @returns {View} */
export function census() {
  const [results, notice] = [h("div"), noticeArea()];
  return {
    title: "Census",
    notice,
    element: h(
      "div",
      {},
      heading("Census", "How many positions are null, by their number of sticks."),
      notice,
      results,
    ),
    async show(_, task) {
      const [table, layers] = [await task.ask("table", {}), await task.ask("census", {})];
      if (!table || !layers) return fill(results, noTable());
      const holds = `The table holds ${table.space}, to ${table.max_total} sticks: ${grouped(table.positions)} positions, hot and cold.`;
      fill(results, h("div", { class: "card picture" }, h("p", {}, holds), chart(layers)), counts(layers));
    },
  };
}
