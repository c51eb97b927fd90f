// Any position: who wins, why, and the outcome of every move.

import { addressOf, go, playedOf, rulesOf } from "../address.js";
import { board } from "../board.js";
import { fill, h } from "../dom.js";
import { field, form, ruleFields, submitButton } from "../forms.js";
import { Task } from "../task.js";
import { grouped, mark, notation, outOfReach, sentence } from "../words.js";
import { editor, steadyOrder } from "./edit.js";
import { FIRST_POSITION, heading, linkButton, noticeArea } from "./view.js";

/** @import { State } from "../address.js" */
/** @import { Shape } from "./edit.js" */
/** @import { View } from "./view.js" */

const VERDICTS = {
  P: ["Null", "The player to move loses."],
  N: ["Non-null", "The player to move wins."],
  unknown: ["Unknown", "Nothing at hand settles it."],
};

/** @param {Analysis} [analysis] */
function verdictOf(analysis) {
  if (!analysis) return [h("h2", {}, "No answer yet")];
  const { outcome, source } = analysis;
  const [name, meaning] = VERDICTS[outcome];
  return [
    h("h2", {}, name, source && h("span", { class: "tag" }, `by ${source}`)),
    h("p", { class: "meaning" }, meaning),
  ];
}

/** On a phone this stands below the sticks, which would jump as its length changed. @param {Analysis} analysis */
function explanation({ outcome, reason, beyond }) {
  return h(
    "div",
    { class: "why" },
    reason && h("p", { class: "aside" }, sentence(reason)),
    outOfReach(beyond, outcome === "unknown" ? undefined : "Some moves are out of reach"),
  );
}

/** @type {(state: State, analysis: Analysis) => (HTMLElement | false)[]} */
function moveLists(state, { moves, all_moves }) {
  /** @param {JudgedStep} step */
  const item = ({ position, outcome, move }) => {
    const href = addressOf({ position, ...rulesOf(state) });
    return h(
      "li",
      {},
      h("a", { href }, mark(outcome), h("span", {}, sentence(move).slice(0, -1)), notation(position)),
    );
  };
  /** @type {(outcome: Outcome, kind: string) => HTMLElement | false} */
  const list = (outcome, kind) => {
    const items = moves.filter((move) => move.outcome === outcome).map(item);
    const title = `${all_moves ? grouped(items.length) : "A"} ${kind} move${items.length > 1 ? "s" : ""}`;
    const open = outcome === "P" || items.length === moves.length;
    return (
      items.length > 0 &&
      h("details", { open }, h("summary", {}, title), h("ul", { class: "moves" }, ...items))
    );
  };
  const note = all_moves
    ? moves.length === 0 && "There is no move."
    : "There are too many moves to list them all.";
  return [
    list("P", "winning"),
    list("unknown", "unsettled"),
    list("N", "losing"),
    note && h("p", { class: "aside" }, note),
  ];
}

/** @returns {View} */
export function explore() {
  const notice = noticeArea();
  const search = form(
    "Position and rules",
    go,
    field("Position", "position", { required: true, placeholder: "(2,9;6,4)" }),
    ...ruleFields(),
    submitButton("Solve"),
  );
  const [sticks, actions] = [h("div", { class: "card" }), h("div", { class: "actions" })];
  const [verdict, lists] = [h("div", { class: "verdict", role: "status" }), h("div")];
  const legend = h(
    "p",
    { class: "aside legend" },
    "Taking a stick and those after it: ",
    h("span", {}, mark("P"), " wins ", mark("N"), " loses"),
  );
  const results = h(
    "div",
    { class: "columns analysis", hidden: true },
    verdict,
    h("div", { class: "position" }, sticks, legend, actions),
    lists,
  );
  /** The rows as they were last shown, or as an edit has just left them. @type {Shape[]} */
  let shownRows = [];

  /** @type {(state: State, game: Game, analysis?: Analysis, hasMoves?: boolean) => void} */
  function draw(state, game, analysis, hasMoves) {
    const rules = rulesOf(state);
    const order = steadyOrder(game.rows, shownRows);
    shownRows = order.map((index) => game.rows[index]);
    const { tools, buttons } = editor(game, order, (position, rows) => {
      shownRows = rows;
      go({ position, ...rules });
    });
    /** @param {Take} take */
    const onTake = (take) =>
      Task.run(notice, async (task) => {
        const next = await task.ask("game", { position: game.position, ...rules, played: playedOf([take]) });
        shownRows = order.map((index) => next.rows[index]).filter(({ length }) => length !== "0");
        go({ position: next.position, ...rules });
      });
    results.hidden = false;
    verdict.dataset.outcome = analysis?.outcome ?? "";
    fill(verdict, ...verdictOf(analysis));
    fill(sticks, board(game, { onTake, moves: analysis?.moves, order, tools }));
    fill(
      actions,
      ...buttons,
      linkButton("Play from here", { view: "play", position: game.position, ...rules }),
    );
    fill(
      lists,
      analysis && explanation(analysis),
      ...(analysis && hasMoves ? moveLists(state, analysis) : []),
    );
  }

  const lead = "Write the bland rows, a semicolon, then the spicy rows. Add H if the position is hot.";
  return {
    title: "Explore",
    notice,
    element: h("div", {}, heading("Explore", lead), search.element, notice, results),
    async show(state, task) {
      const question = { position: state.position ?? FIRST_POSITION, ...rulesOf(state) };
      search.show(question);
      task.otherwise(() => {
        results.hidden = true;
      });
      const game = await task.ask("game", question);
      task.meanwhile(() => draw(state, game));
      task.label = "Solving";
      const brief = await task.ask("position", { ...question, brief: "true" });
      task.meanwhile(() => draw(state, game, brief));
      task.label = "Judging the moves";
      draw(state, game, await task.ask("position", question), true);
    },
  };
}
