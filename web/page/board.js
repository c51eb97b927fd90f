// The sticks. It draws what the library says of a game, and reports clicks; it knows nothing of what is legal.

import { h } from "./dom.js";
import { grouped, MOVE_KINDS, mark, notation } from "./words.js";

/** A longer row is shown as a number. */
const LONGEST_DRAWN = 40;
/** The style sheet has this many looks for spices. More are told apart by their names. */
const SPICE_LOOKS = 4;

/**
 * @typedef {object} Options
 * @property {(take: Take) => void} [onTake] without it, the sticks cannot be taken
 * @property {JudgedStep[]} [moves] to mark by their outcomes
 * @property {Take | null} [hint] sticks to point out
 * @property {Take} [last] the move that led here
 * @property {number[]} [order] the rows' indexes, in the order to show them
 * @property {(index: number, name: string) => Node} [rowTools] for the end of each row
 * @property {(component: number) => Node} [componentTools] for the end of each component
 */

/**
 * @param {Game} game
 * @param {Options} options
 */
export function board(game, options) {
  const order = options.order ?? game.rows.map((_, index) => index);
  const isSum = game.components.length > 1;
  const components = game.components.map((_, component) => {
    const name = isSum && `Component ${component + 1}`;
    const indexes = order.filter((index) => game.rows[index].component === component);
    return h(
      "div",
      { role: isSum && "group", "aria-label": name },
      name && h("p", { class: "component" }, name),
      h("div", {}, ...indexes.map((index) => row(game, index, options))),
      indexes.length === 0 && h("p", { class: "aside" }, "There are no sticks."),
      options.componentTools?.(component),
    );
  });
  return h(
    "div",
    { class: "board", role: "group", "aria-label": `The position ${game.position}`, keydown: step },
    h("div", { class: "board-head" }, notation(game.position), heat(game)),
    ...components,
  );
}

/** @param {Game} game */
function heat({ rows, components }) {
  const isHot = components.some(({ hot }) => hot !== null);
  if (!isHot && rows.every(({ spice }) => spice === null)) return null;
  const isSimple = components.length === 1 && components[0].spices === 1;
  const hotRule = isSimple ? "the next move must be bland" : "not the same spice again";
  return h(
    "span",
    { class: `heat ${isHot ? "hot" : "cold"}` },
    h("strong", {}, isHot ? "Hot" : "Cold"),
    isHot ? ` ${hotRule}` : " any row may be played",
  );
}

/**
 * @param {Game} game
 * @param {Row} row
 */
function kindOf(game, { spice, component }) {
  if (spice === null) return game.rows.some((other) => other.spice !== null) ? "Bland" : "Row";
  return game.components[component].spices > 1 ? `Spice ${spice + 1}` : "Spicy";
}

/**
 * @param {Game} game
 * @param {number} index
 * @param {Options} options
 */
function row(game, index, options) {
  const state = game.rows[index];
  const kind = kindOf(game, state);
  const name = `${kind === "Row" ? "" : `${kind.toLowerCase()} `}row of ${state.length}`;
  const isLong = Number(state.length) > LONGEST_DRAWN;
  const classes = [
    "row",
    state.spice === null ? "bland" : `spicy spice-${state.spice % SPICE_LOOKS}`,
    state.hot && "hot",
  ];
  return h(
    "div",
    {
      class: classes.filter(Boolean).join(" "),
      role: "group",
      "aria-label": state.hot ? `${name}, too hot` : name,
    },
    h(
      "div",
      { class: "row-name", "aria-hidden": "true" },
      state.hot && kind !== "Spicy" && h("span", {}, kind),
      h("span", {}, state.hot ? "Too hot" : kind),
      !isLong && h("b", {}, state.length),
    ),
    isLong ? longRow(state, index, name, options) : sticks(game, index, name, options),
    options.rowTools?.(index, name),
  );
}

/**
 * @param {Game} game
 * @param {number} index
 * @param {string} name
 * @param {Options} options
 */
function sticks(game, index, name, { onTake, moves, hint, last }) {
  const state = game.rows[index];
  const [length, start, row] = [Number(state.length), Number(state.start), index + 1];
  // The library lists the moves of equal rows once, under the first.
  const isTwin = (/** @type {Row} */ other) =>
    other.length === state.length && other.spice === state.spice && other.component === state.component;
  const listedAs = game.rows.findIndex(isTwin) + 1;
  const outcomes = new Map(
    moves?.filter((move) => move.row === listedAs).map((move) => [move.taken, move.outcome]),
  );

  const standing = Array.from({ length }, (_, place) => {
    const taken = `${length - place}`;
    const outcome = outcomes.get(taken);
    const isHinted = hint?.row === row && length - place <= Number(hint.taken);
    const attributes = {
      type: "button",
      class: isHinted ? "stick hinted" : "stick",
      tabindex: place === length - 1 ? 0 : -1,
      "aria-label": `Take ${taken} from the ${name}${outcome ? `: ${MOVE_KINDS[outcome].name}` : ""}`,
      "aria-disabled": !onTake && "true",
      "data-key": `stick ${row} ${place}`,
      "data-group": row,
      click: () => onTake?.({ row, taken }),
    };
    return h("button", attributes, h("i"), outcome && mark(outcome));
  });
  const justTaken = last?.row === row ? Number(last.taken) : 0;
  const gone = Array.from({ length: start > LONGEST_DRAWN ? 0 : start - length }, (_, place) =>
    h("span", { class: place < justTaken ? "gone last" : "gone" }, h("i")),
  );
  return h("div", { class: "sticks" }, ...standing, ...gone);
}

/**
 * @param {Row} state
 * @param {number} index
 * @param {string} name
 * @param {Options} options
 */
function longRow(state, index, name, { onTake, hint }) {
  const row = index + 1;
  const amount = h("input", {
    inputmode: "numeric",
    required: true,
    pattern: " *[0-9][0-9, ]*",
    placeholder: "how many",
    title: "A whole number of sticks",
    value: hint?.row === row && hint.taken,
    "aria-label": `Sticks to take from the ${name}`,
    // What is typed stays until the row changes, or a hint replaces it.
    "data-key": `amount ${row} ${state.length} ${hint?.taken}`,
    "data-group": row,
    tabindex: 0,
    name: "amount",
    autocomplete: "off",
  });
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    const typed = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("amount");
    onTake?.({ row, taken: `${typed}`.replace(/[, ]/g, "") });
  };
  return h(
    "form",
    { class: "long-row", submit },
    h("span", { class: "bundle", "aria-hidden": "true" }, h("i"), h("i"), h("i")),
    h("b", {}, grouped(state.length)),
    onTake &&
      h(
        "span",
        { class: "joined" },
        amount,
        h("button", { class: "button", "data-key": `take ${row}` }, "Take"),
      ),
  );
}

/** Tab stops once in each row, and the arrows go from stick to stick. @param {KeyboardEvent} event */
function step(event) {
  const from = /** @type {HTMLElement} */ (event.target);
  if (!from.matches(".stick") || event.altKey || event.ctrlKey || event.metaKey) return;
  const lines = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll(".sticks")];
  const rows = lines.map((line) => [...line.querySelectorAll("button")]).filter((row) => row.length > 0);
  const row = rows.findIndex((row) => row.some((stick) => stick === from));
  const place = rows[row].indexOf(/** @type {HTMLButtonElement} */ (from));
  /** @type {Record<string, [number, number] | undefined>} */
  const targets = {
    ArrowLeft: [row, place - 1],
    ArrowRight: [row, place + 1],
    ArrowUp: [row - 1, place],
    ArrowDown: [row + 1, place],
    Home: [row, 0],
    End: [row, LONGEST_DRAWN],
  };
  const target = targets[event.key];
  if (!target) return;
  event.preventDefault();
  const sticks = rows[target[0]] ?? [];
  const to = sticks[Math.min(target[1], sticks.length - 1)];
  if (!to) return;
  for (const stick of sticks) stick.tabIndex = stick === to ? 0 : -1;
  to.focus();
}
