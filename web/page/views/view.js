// What every view is made of.

import { addressOf } from "../address.js";
import { h } from "../dom.js";

/** @import { State } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Task } from "../task.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(state: State, task: Task) => Promise<void>} show
 */

/** @type {(title: string, lead: string) => HTMLElement} */
export const heading = (title, lead) => h("div", { class: "heading" }, h("h1", {}, title), h("p", {}, lead));

/** @type {(state: Query, ...children: Child[]) => HTMLElement} */
export const link = (state, ...children) => h("a", { href: addressOf(state) }, ...children);

/** @type {(label: string, state: Query) => HTMLElement} */
export const linkButton = (label, state) =>
  h("a", { class: "button", href: addressOf(state), "data-key": label }, label);

/** @type {(label: string, state: Query, isCurrent: boolean) => HTMLElement} */
export const chip = (label, state, isCurrent) =>
  h(
    "a",
    { class: "chip", href: addressOf(state), "aria-current": isCurrent && "true", "data-key": label },
    label,
  );

/** A start that the first player can win, though only by a spicy move. */
export const FIRST_POSITION = "(2,8;6,4)";

export const MADORES_GAME = [
  "(1,2,11;4,4)",
  "(1,2,5;4,4)",
  "(1,2,5;4,2)H",
  "(1,2,3;4,2)",
  "(1,2,3;2,2)H",
  "(1,1,2;2,2)",
  "(1,1,2;2)H",
].join("\n");
