// Results to take away: a file for each, and the command that gives the same.

import { button, h } from "./dom.js";

/** Long enough for a browser that first asks where to save. */
const KEPT_MS = 60_000;

/** @type {(name: string, file: Blob) => void} */
export function save(name, file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/**
 * Cells are numbers, names of variables and positions, so none has a quote or begins as a formula does.
 * @param {(string | number | bigint | null)[][]} records the headings first
 */
export function csv(records) {
  /** @param {string | number | bigint | null} value */
  const cell = (value) => (`${value}`.includes(",") ? `"${value}"` : `${value ?? ""}`);
  return new Blob(
    records.map((record) => `${record.map(cell).join(",")}\n`),
    { type: "text/csv" },
  );
}

/**
 * @param {Record<string, () => void>} savers by label
 * @param {string} command
 */
export function takeAway(savers, command) {
  const buttons = Object.entries(savers).map(([label, action]) => button(label, action));
  return h(
    "section",
    { class: "take-away" },
    h("h2", {}, "Take it away"),
    h("div", { class: "actions" }, ...buttons),
    h("p", { class: "aside" }, "With the program installed, this gives the same:"),
    // A line would otherwise break between the dashes of a flag.
    h(
      "pre",
      { class: "command" },
      ...command.split(/(--\S+)/).map((piece, at) => (at % 2 ? h("span", {}, piece) : piece)),
    ),
  );
}
