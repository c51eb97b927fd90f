// How many positions of each total the table holds, and how many of them are null.

import { fill, h } from "../dom.js";
import { Plot } from "../plot.js";
import { csv, save, takeAway } from "../save.js";
import { grouped } from "../words.js";
import { heading } from "./view.js";

/** @import { View } from "./view.js" */

/** The percentage of cold positions that are null. @param {Layer} layer */
const share = ({ cold_null, positions }) =>
  positions === "0" ? null : (100 * Number(cold_null)) / Number(positions);
/** @param {Layer} layer */
const shareInWords = (layer) => `${share(layer)?.toFixed(2) ?? 0}%`;

/** The shares of the smallest totals are so large that they would flatten the rest. */
const FIRST_PLOTTED = 10;

/** @type {(plot: Plot, all: Layer[]) => void} */
function showShares(plot, all) {
  const layers = all.length > 2 * FIRST_PLOTTED ? all.slice(FIRST_PLOTTED) : all;
  const chart = {
    title: "The share of null positions by total",
    across: "sticks",
    value: "% of cold positions that are null",
    first: layers[0].total,
    count: layers.length,
    values: layers.map(share),
  };
  /** @param {number} index */
  const describe = (index) => {
    const { total, cold_null, positions } = layers[index];
    return [
      `${total} sticks: ${grouped(cold_null)} null of ${grouped(positions)}, or ${shareInWords(layers[index])}`,
    ];
  };
  plot.show(chart, { describe });
}

/** On a phone a long count breaks at a comma, so that the table needs no scrolling of its own. @param {string} text */
const cell = (text) => h("td", {}, ...text.split(/(?<=,)/).flatMap((group) => [group, h("wbr")]));

/** @param {Layer[]} layers */
function counts(layers) {
  const titles = ["Sticks", "Ways to lay them", "Null when cold", "Share", "Null when hot"];
  const lines = layers.map((layer) => {
    const cells = [
      grouped(layer.positions),
      grouped(layer.cold_null),
      shareInWords(layer),
      grouped(layer.hot_null),
    ];
    return h("tr", {}, h("th", { scope: "row" }, `${layer.total}`), ...cells.map(cell));
  });
  const head = h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title))));
  return h("table", { "aria-label": "The counts" }, head, h("tbody", {}, ...lines));
}

/** @param {Layer[]} layers */
function dataOf(layers) {
  const fields = /** @type {const} */ (["total", "positions", "cold_null", "hot_null"]);
  return csv([[...fields], ...layers.map((layer) => fields.map((name) => layer[name]))]);
}

/** @param {TableSummary} table */
function scope({ space, max_total, positions }) {
  const ways = grouped(BigInt(positions) / 2n);
  return `The table holds ${space}, to ${max_total} sticks. There are ${ways} ways to lay them in bland and spicy rows. Each is one cold position and one hot one, so that is twice as many positions: ${grouped(positions)}.`;
}

/** @returns {View} */
export function census() {
  const caption = h("div", { class: "caption" });
  const plot = new Plot();
  const picture = h("div", { class: "card picture", hidden: true }, caption, plot.element);
  const results = h("div");
  const lead = "How many positions are null, by their number of sticks.";
  return {
    title: "Census",
    element: h("div", {}, heading("Census", lead), picture, results),
    async show(_, task) {
      const census = await task.ask("census", {});
      picture.hidden = false;
      plot.element.hidden = !census;
      if (!census) {
        const why = "A census comes from a table of solved positions. The other views answer without one.";
        fill(caption, h("h2", {}, "There is no table here"), h("p", {}, why));
        return fill(results);
      }
      const { table, layers } = census;
      fill(caption, h("p", {}, scope(table)));
      showShares(plot, layers);
      const command = `spicy-nim generate ${table.flags}\nspicy-nim stats --format csv > census.csv`;
      const savers = { "Save the table as CSV": () => save("census.csv", dataOf(layers)) };
      fill(results, takeAway(savers, command), counts(layers));
    },
  };
}
