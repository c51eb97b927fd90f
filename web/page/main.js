// Shows the view that the URL names.

import { currentState, go } from "./address.js";
import { byId, fill } from "./dom.js";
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
  if (shown?.name !== name) {
    const [main, isFirst] = [byId("main"), !shown];
    shown = { name, view: (VIEWS.get(name) ?? learn)() };
    fill(main, shown.view.element);
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === `?view=${name}` ? "page" : null;
    }
    if (!isFirst) {
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  }
  const { view } = shown;
  document.title = [state.position ?? state.pattern, view.title, "Spicy nim"].filter(Boolean).join(" · ");
  // A view may amend the URL as it goes, and a second try starts from there.
  Task.run(view.notice, (task) => view.show(currentState(), task));
}

addEventListener("popstate", show);
addEventListener("click", (event) => {
  const target =
    event.target instanceof Element && event.target.closest('a[href^="?"]')?.getAttribute("href");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(Object.fromEntries(new URLSearchParams(target)));
});
show();
