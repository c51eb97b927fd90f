// Shows the view that the URL names.

import { currentState, go, stateOf } from "./address.js";
import { byId } from "./dom.js";
import { ignoreEcho } from "./echo.js";
import { Task } from "./task.js";
import { census } from "./views/census.js";
import { explore } from "./views/explore.js";
import { learn } from "./views/learn.js";
import { patterns } from "./views/patterns.js";
import { play } from "./views/play.js";
import { review } from "./views/review.js";

/** @import { View } from "./views/view.js" */

/** @type {Map<string, () => View>} */
const VIEWS = new Map(Object.entries({ learn, play, explore, review, patterns, census }));

/** @type {{ name: string, view: View } | undefined} */
let shown;

function show() {
  const state = currentState();
  const name = state.view && VIEWS.has(state.view) ? state.view : state.position ? "explore" : "learn";
  const view = shown?.name === name ? shown.view : open(name);
  keepPlace();
  document.title = [state.position ?? state.pattern, view.title, "Spicy nim"].filter(Boolean).join(" · ");
  // A view may amend the URL as it goes, and a second try starts from there.
  Task.run((task) => view.show(currentState(), task));
}

/** @param {string} name */
function open(name) {
  const view = (VIEWS.get(name) ?? learn)();
  const main = byId("main");
  main.replaceChildren(view.element);
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("data-view") === name ? "page" : null;
  }
  if (shown) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
    ignoreEcho();
  }
  shown = { name, view };
  return view;
}

/** A view's tab leads back to where that view was left. */
function keepPlace() {
  if (location.search) document.querySelector("nav [aria-current]")?.setAttribute("href", location.search);
}

addEventListener("popstate", show);
addEventListener("amend", keepPlace);
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  ignoreEcho();
  go(stateOf(link.getAttribute("href") ?? ""));
});
show();
