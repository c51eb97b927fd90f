// Changing a position by hand.

import { button, h } from "../dom.js";

/** @typedef {Pick<Row, "length" | "component" | "spice">} Shape */
/** @typedef {Game["components"]} Components */

const NEW_LENGTH = "3";

/** The notation for some rows. The library sorts them. @type {(rows: Shape[], components: Components) => string} */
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
 * The controls that edit a position. Clicks can come faster than it is drawn again, so each builds on the last.
 * @param {Game} game
 * @param {number[]} order in which its rows are shown
 * @param {(position: string, rows: Shape[]) => void} onEdit gets the rows in the order shown
 */
export function editor(game, order, onEdit) {
  /** Emptied rows stay, so that the others keep their places. @type {Shape[]} */
  const rows = order.map((index) => ({ ...game.rows[index] }));
  const components = game.components.map((component) => ({ ...component }));
  /** @param {() => void} change */
  const editing = (change) => () => {
    change();
    const left = rows.filter(({ length }) => length !== "0");
    onEdit(spell(left, components), left);
  };
  /** @type {(component: number, spice: number | null) => void} */
  const addRow = (component, spice) => rows.push({ length: NEW_LENGTH, component, spice });

  /** @type {(index: number, name: string) => Node} */
  function rowTools(index, name) {
    const place = order.indexOf(index);
    /** @type {(sign: string, by: bigint, verb: string) => Node} */
    const tool = (sign, by, verb) => {
      const resize = () => {
        const length = BigInt(rows[place].length) + by;
        if (length >= 0n) rows[place].length = `${length}`;
      };
      return button(sign, editing(resize), {
        "aria-label": `${verb} the ${name}`,
        "data-key": `${verb} ${place}`,
      });
    };
    return h("div", { class: "tools" }, tool("−", -1n, "Shorten"), tool("+", 1n, "Lengthen"));
  }

  /** @param {number} at */
  function componentTools(at) {
    const component = components[at];
    const spices = Array.from({ length: component.spices }, (_, spice) => spice);
    const isSimple = spices.length === 1;
    /** @type {(label: string, change: () => void, key?: string) => Node} */
    const tool = (label, change, key = label) =>
      button(label, editing(change), { "data-key": `${key} ${at}` });
    /** @param {number} spice */
    const heatTool = (spice) => {
      const label = `Make ${isSimple ? "it" : `spice ${spice + 1}`} ${component.hot === spice ? "cold" : "hot"}`;
      const toggle = () => {
        component.hot = component.hot === spice ? null : spice;
      };
      return tool(label, toggle, `heat ${spice}`);
    };
    return h(
      "div",
      { class: "actions edits" },
      tool("Add a bland row", () => addRow(at, null)),
      ...spices.map((spice) =>
        tool(isSimple ? "Add a spicy row" : `Add a row of spice ${spice + 1}`, () => addRow(at, spice)),
      ),
      ...spices.map(heatTool),
      tool("Add a spice", () => addRow(at, component.spices++)),
    );
  }

  const addComponent = () => addRow(components.push({ spices: 1, hot: null }) - 1, null);
  return { rowTools, componentTools, addComponent: editing(addComponent) };
}
