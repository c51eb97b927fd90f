// Forms whose fields are parameters of the URL.

import { addressOf, stateOf } from "./address.js";
import { h } from "./dom.js";

/** @import { State } from "./address.js" */
/** @import { Attributes, Child } from "./dom.js" */

const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

/**
 * @param {string} label
 * @param {string} name
 * @param {Attributes} attributes
 * @param {"input" | "textarea"} tag
 */
export function field(label, name, attributes = {}, tag = "input") {
  return h(
    "label",
    { class: `field ${name}` },
    h("span", {}, label),
    h(tag, { name, ...VERBATIM, ...attributes }),
  );
}

/**
 * One of a few options, side by side. The first is the default, and its value is empty.
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string>} options their labels, by value
 */
export function choice(label, name, options) {
  const radios = Object.entries(options).map(([value, text]) =>
    h("label", {}, h("input", { type: "radio", name, value }), h("span", {}, text)),
  );
  return h("fieldset", { class: "choice" }, h("legend", {}, label), h("div", {}, ...radios));
}

export const ruleFields = () => [
  field("Takes", "take", { placeholder: "any, or 1-3", size: 9 }),
  choice("With no move, you", "misere", { "": "lose", true: "win (misère)" }),
];

/** @param {string} label */
export const submitButton = (label) => h("button", { class: "button primary" }, label);

/**
 * A form, and the ways to read it and to make it show a state.
 * @param {string} name for a screen reader
 * @param {Record<"submit" | "change", (values: State) => void>} on `change` is for a rule or a choice, which must
 *   never stand beside an answer that does not use it
 * @param {...Child} children
 */
export function form(name, on, ...children) {
  const values = () => stateOf(addressOf(Object.fromEntries(/** @type {any} */ (new FormData(element)))));
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    on.submit(values());
  };
  /** @param {{ target: HTMLInputElement }} event */
  const change = ({ target }) => {
    if ((target.type === "radio" || target.name === "take") && element.reportValidity()) on.change(values());
  };
  const element = h("form", { class: "form", "aria-label": name, submit, change }, ...children);
  /** @param {State} state */
  const show = (state) => {
    for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (element.querySelectorAll("[name]"))) {
      const value = state[input.name] ?? "";
      if (input.type !== "radio") input.value = value;
      else if (input.value === "" || input.value === value) input.checked = true;
    }
  };
  return { element, values, show };
}
