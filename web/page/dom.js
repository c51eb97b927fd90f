// Building the page. Text only ever becomes text nodes, so nothing that a visitor types can be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * An element. An attribute that is a function listens for the event of its name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * Replaces the children of an element, and keeps the keyboard's place among them: at the same `data-key`, else in
 * the same `data-group`, else at the first control.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && parent.contains(focused);
  parent.replaceChildren(...present(children));
  if (!hadFocus) return;
  const { key, group } = focused.dataset;
  const places = [
    `[data-key="${key}"]`,
    `[data-group="${group}"][tabindex="0"]`,
    '[tabindex="0"]',
    "a, button",
  ];
  const next = places.map((place) => parent.querySelector(place)).find(Boolean);
  if (!next) parent.tabIndex = -1;
  /** @type {HTMLElement} */ (next ?? parent).focus({ preventScroll: true });
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A button. Without an action it is shown as unavailable, but keeps the focus if it had it.
 * @param {string} label
 * @param {(() => void) | false} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
  const state = action ? { click: action } : { "aria-disabled": "true" };
  return h("button", { type: "button", class: "button", "data-key": label, ...state, ...attributes }, label);
}
