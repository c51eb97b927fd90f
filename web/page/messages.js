// Every message of the page. Failures and progress stand at the foot of the screen, wherever it is scrolled to.

import { button, byId, fill, h } from "./dom.js";
import { sentence, withCode } from "./words.js";

/** @typedef {"view" | "aside"} Lane each has its own place, so that neither hides the other's "Try again" */

const working = byId("working");
const bar = /** @type {HTMLProgressElement} */ (working.querySelector("progress"));

/** @param {Lane} lane */
const noticeOf = (lane) => byId(`${lane}-notice`);

/** @param {Lane} lane */
export const clearNotice = (lane) => noticeOf(lane).replaceChildren();

/** @type {(lane: Lane, again: () => void) => void} */
export const tellStopped = (lane, again) =>
  fill(noticeOf(lane), h("div", { class: "stopped" }, h("p", {}, "Stopped."), button("Try again", again)));

/** @type {(lane: Lane, message: string, again: () => void) => void} */
export function tellProblem(lane, message, again) {
  const [first, text, caret] = message.split("\n");
  const words = h("div", {}, h("p", {}, ...withCode(sentence(first))), caret && excerpt(text, caret));
  fill(noticeOf(lane), h("div", { class: "problem" }, words, button("Try again", again)));
}

/**
 * The library puts a caret under a fault. A mark in the text stays with it when the line wraps.
 * @type {(text: string, caret: string) => HTMLElement}
 */
function excerpt(text, caret) {
  const signs = [...text];
  const at = caret.indexOf("^");
  const fault = h("mark", {}, signs[at]?.trim() || "\u00a0");
  const before = signs.slice(0, at).join("").trimStart();
  return h("pre", { "aria-hidden": "true" }, before, fault, signs.slice(at + 1).join(""));
}

/** What is amiss, though there is an answer. @type {(warning: string, again: () => void) => void} */
export const warn = (warning, again) =>
  fill(byId("warning"), warning && h("p", {}, ...withCode(warning)), warning && button("Try again", again));

/** @type {(label: string, done?: number) => void} */
export function showProgress(label, done) {
  byId("working-label").textContent = label;
  if (done === undefined) bar.removeAttribute("value");
  else bar.value = done;
  working.hidden = false;
}

export function hideProgress() {
  working.hidden = true;
}

/** Listens for Cancel and Escape, while progress is shown. @param {() => void} cancel */
export function onCancel(cancel) {
  byId("cancel").addEventListener("click", cancel);
  addEventListener("keydown", ({ key }) => key === "Escape" && !working.hidden && cancel());
}
