// Building the page. Text only ever becomes text nodes, so nothing that a visitor types can be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/** Those of each element, as properties such as `onclick`. @type {WeakMap<Element, Record<string, unknown>>} */
const listeners = new WeakMap();

/**
 * An element. An attribute that is a function listens for the event of its name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  /** @type {Record<string, unknown>} */
  const own = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") own[`on${name}`] = value;
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  listen(element, own);
  element.append(...nodesOf(children));
  return element;
}

/** @type {(element: Element, wanted: Record<string, unknown>) => void} */
function listen(element, wanted) {
  for (const name of Object.keys(listeners.get(element) ?? {})) Object.assign(element, { [name]: null });
  listeners.set(Object.assign(element, wanted), wanted);
}

/** @type {(children: Child[]) => Node[]} */
const nodesOf = (children) =>
  children.flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));

/**
 * Makes an element's children like these new ones. One that has the same tag and `data-key` as the one in its place
 * is only its model, so an answer that arrives disturbs no click, typing or scrolling. A listener must therefore
 * find its element through its event.
 *
 * If the focused element goes, the focus moves to its `data-key`, else its `data-group`, else the first control.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && parent.contains(focused);
  remodel(parent, nodesOf(children));
  if (!hadFocus || focused.isConnected) return;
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

/** @type {(parent: Element, models: Node[]) => void} */
function remodel(parent, models) {
  const old = [...parent.childNodes];
  models.forEach((model, place) => {
    const there = old[place];
    if (!there) parent.append(model);
    else if (there instanceof HTMLElement && model instanceof HTMLElement && isAlike(there, model))
      copy(model, there);
    else if (!(there instanceof Text && there.isEqualNode(model))) there.replaceWith(model);
  });
  for (const surplus of old.slice(models.length)) surplus.remove();
}

/** @type {(element: HTMLElement, model: HTMLElement) => boolean} */
const isAlike = (element, model) =>
  model.tagName === element.tagName && model.dataset.key === element.dataset.key;

/** @type {(model: HTMLElement, element: HTMLElement) => void} */
function copy(model, element) {
  const names = new Set([...element.getAttributeNames(), ...model.getAttributeNames()]);
  // Whether a list is folded is the visitor's choice.
  names.delete("open");
  for (const name of names) {
    const value = model.getAttribute(name);
    if (value === null) element.removeAttribute(name);
    else if (value !== element.getAttribute(name)) element.setAttribute(name, value);
  }
  listen(element, listeners.get(model) ?? {});
  remodel(element, [...model.childNodes]);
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

/** Scrolls to the top of an element, unless its first lines can be seen. @param {HTMLElement} element */
export function reveal(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > 0.8 * innerHeight) element.scrollIntoView();
}
