// Changing the rows of a position by hand.

import { button, h } from "../dom.js";

/** @typedef {Pick<Row, "length" | "component" | "spice">} Shape */

const NEW_LENGTH = "3";

/** The notation for some rows. The library sorts them, and drops the empty ones. @type {(rows: Shape[], components: Game["components"]) => string} */
function spell(rows, components) {
  const spelt = components.map(({ spices, hot }, component) => {
    /** @param {number | null} spice */
    const lengths = (spice) =>
      rows.filter((row) => row.component === component && row.spice === spice).map((row) => row.length);
    const spicy = Array.from({ length: spices }, (_, spice) => lengths(spice)).join("|");
    return `(${lengths(null)};${spicy})${hot === null ? "" : `H${spices > 1 ? hot + 1 : ""}`}`;
  });
  return spelt.join(" + ");
}

/**
 * The order in which to show some rows so that those shown before keep their places, though one has changed.
 * Otherwise a row would jump from under the pointer as it outgrew another.
 * @param {Row[]} rows
 * @param {Shape[]} before
 */
export function steadyOrder(rows, before) {
  const sorted = rows.map((_, index) => index);
  const left = new Set(sorted);
  /** @type {(old: Shape, fits: (row: Row) => boolean) => number | undefined} */
  const claim = (old, fits) => {
    const isAlike = (/** @type {Row} */ row) => row.component === old.component && row.spice === old.spice;
    const found = [...left].find((index) => isAlike(rows[index]) && fits(rows[index]));
    if (found !== undefined) left.delete(found);
    return found;
  };
  const same = before.map((old) => claim(old, (row) => row.length === old.length));
  if (left.size > 1 || same.filter((index) => index === undefined).length > 1) return sorted;
  const kept = same.map((index, place) => index ?? claim(before[place], () => true));
  // A new row goes last among those of its kind.
  const kind = (/** @type {number} */ index) => rows[index].spice ?? -1;
  return [...kept.filter((index) => index !== undefined), ...left].sort((a, b) => kind(a) - kind(b));
}

/**
 * The controls that edit a position.
 * @param {Game} game
 * @param {number[]} order in which its rows are shown
 * @param {(position: string, rows: Shape[]) => void} onEdit gets the rows in the order shown
 */
export function editor({ rows, components }, order, onEdit) {
  const shown = order.map((index) => rows[index]);
  /** @type {(edited: Shape[], heats?: Game["components"]) => void} */
  const change = (edited, heats = components) => {
    const left = edited.filter(({ length }) => length !== "0");
    onEdit(spell(left, heats), left);
  };
  /** @type {(index: number, name: string) => Node} */
  const tools = (index, name) => {
    const place = order.indexOf(index);
    const resized = (/** @type {bigint} */ by) => ({
      ...rows[index],
      length: `${BigInt(rows[index].length) + by}`,
    });
    /** @type {(sign: string, by: bigint, verb: string) => Node} */
    const tool = (sign, by, verb) =>
      button(sign, () => change(shown.with(place, resized(by))), {
        "aria-label": `${verb} the ${name}`,
        "data-key": `${verb} ${place}`,
      });
    return h("div", { class: "tools" }, tool("−", -1n, "Shorten"), tool("+", 1n, "Lengthen"));
  };
  /** @param {number | null} spice */
  const add = (spice) => () => change([...shown, { length: NEW_LENGTH, component: 0, spice }]);
  const isHot = components[0].hot !== null;
  const toggleHeat = () => change(shown, components.with(0, { ...components[0], hot: isHot ? null : 0 }));
  const buttons = [
    button("Add a bland row", add(null)),
    button("Add a spicy row", add(0)),
    button(isHot ? "Make it cold" : "Make it hot", toggleHeat, { "data-key": "heat" }),
  ];
  return { tools, buttons };
}
