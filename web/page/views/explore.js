// Any position: who wins, why, how fast, and the outcome of every move.

import { go, playedOf, rulesOf } from "../address.js";
import { board } from "../board.js";
import { button, fill, h, reveal } from "../dom.js";
import { field, form, ruleFields, submitButton } from "../forms.js";
import { Task } from "../task.js";
import { mark, notation } from "../words.js";
import { explanation, lineOfPlay, moveLists, verdictOf } from "./analysis.js";
import { editor, steadyOrder } from "./edit.js";
import { FIRST_POSITION, heading, link, linkButton } from "./view.js";

/** @import { Shape } from "./edit.js" */
/** @import { View } from "./view.js" */

/** What is known of a position so far. @typedef {{ analysis?: Analysis, hasMoves?: boolean, strategy?: Strategy }} Findings */

const NOTATIONS = [
  ["(2,8;6,1)H", "Hot: a spicy move has just been made, so the next must be bland."],
  [
    "(1,2;4,3|5)",
    "Several spices, split by |. No spice may be played twice running. H2 would make the second hot.",
  ],
  [
    "3*,4*,5",
    "No-repeat rows, marked by *. Each may not be played twice running, so it is a spice of its own.",
  ],
  ["(2,3;4) + (1,5;2)H", "A sum. A move is made in one component, and each keeps its own heat."],
  ["(1,1000003;600000,400000)", "Rows of any length, where a theorem reaches."],
];

function examples() {
  const items = NOTATIONS.map(([position, meaning]) =>
    h("li", {}, link({ position }, notation(position)), h("span", { class: "aside" }, meaning)),
  );
  return h("section", { class: "examples" }, h("h2", {}, "Other kinds of position"), h("ul", {}, ...items));
}

/** @returns {View} */
export function explore() {
  const search = form(
    "Position and rules",
    { submit: go, change: go },
    field("Position", "position", { required: true, placeholder: "(2,9;6,4)" }),
    ...ruleFields(),
    submitButton("Solve"),
  );
  const sticks = h("div", { class: "card" });
  const actions = h("div", { class: "actions" });
  const verdict = h("div", { class: "verdict", role: "status" });
  const lists = h("div");
  const legend = h(
    "p",
    { class: "aside legend" },
    "Taking a stick and those after it: ",
    h("span", {}, mark("P"), " wins ", mark("N"), " loses"),
  );
  const position = h("div", { class: "position judged" }, sticks, legend, actions);
  const results = h("div", { class: "columns analysis empty" }, verdict, position, lists, examples());
  /** The rows as they were last shown, or as an edit has just left them. @type {Shape[]} */
  let shownRows = [];
  /** Whether the next position comes with the view or from its sticks, so that the page must not scroll. */
  let staysPut = true;

  /** @type {(rules: Query, game: Game) => (findings: Findings) => void} */
  function drawer(rules, game) {
    const order = steadyOrder(game.rows, shownRows);
    /** @type {(position: string, rows: Shape[]) => void} */
    const turnTo = (position, rows) => {
      shownRows = rows;
      staysPut = true;
      go({ position, ...rules });
    };
    const { rowTools, componentTools, addComponent } = editor(game, order, turnTo);
    /** @param {Take} take */
    const onTake = (take) =>
      Task.beside(async (task) => {
        const next = await task.ask("game", { position: game.position, ...rules, played: playedOf([take]) });
        turnTo(
          next.position,
          order.map((index) => next.rows[index]).filter(({ length }) => length !== "0"),
        );
      });
    let isRevealed = staysPut;
    staysPut = false;
    return ({ analysis, hasMoves, strategy }) => {
      shownRows = order.map((index) => game.rows[index]);
      results.classList.remove("empty");
      verdict.dataset.outcome = analysis?.outcome ?? "";
      fill(verdict, ...verdictOf(analysis));
      fill(sticks, board(game, { onTake, moves: analysis?.moves, order, rowTools, componentTools }));
      fill(
        actions,
        linkButton("Play from here", { view: "play", position: game.position, ...rules }),
        button("Add a component", addComponent),
      );
      fill(
        lists,
        analysis && explanation(analysis),
        ...(analysis && hasMoves ? moveLists(rules, analysis, strategy) : []),
        analysis && strategy && lineOfPlay(rules, analysis, strategy),
      );
      if (!isRevealed) reveal(results);
      isRevealed = true;
    };
  }

  const lead = "Write the bland rows, a semicolon, then the spicy rows. Add H if the position is hot.";
  return {
    title: "Explore",
    element: h("div", {}, heading("Explore", lead), search.element, results),
    async show(state, task) {
      const rules = rulesOf(state);
      const question = { position: state.position ?? FIRST_POSITION, ...rules };
      search.show(question);
      task.otherwise(() => results.classList.add("empty"));
      const game = await task.ask("game", question);
      const draw = drawer(rules, game);
      task.meanwhile(() => draw({}));
      task.label = "Solving";
      const brief = await task.ask("position", { ...question, brief: "true" });
      // Its moves may yet settle a position that is unknown by itself.
      task.meanwhile(() => draw(brief.outcome === "unknown" ? {} : { analysis: brief }));
      task.label = "Judging the moves";
      const analysis = await task.ask("position", question);
      task.otherwise(() => {});
      draw({ analysis, hasMoves: true });
      if (analysis.outcome === "unknown") return;
      task.label = "Finding best play";
      draw({ analysis, hasMoves: true, strategy: await task.ask("strategy", question) });
    },
  };
}
