// A game, move by move, with the moves that threw away a win.

import { go, playedOf, replace, rulesOf } from "../address.js";
import { board } from "../board.js";
import { button, fill, h, reveal } from "../dom.js";
import { field, form, ruleFields, submitButton } from "../forms.js";
import { notation, OUTCOME_NAMES, outOfReach, sentence } from "../words.js";
import { does, player } from "./players.js";
import { heading, linkButton, MADORES_GAME } from "./view.js";

/** @import { State } from "../address.js" */
/** @import { View } from "./view.js" */

/** Who makes the move of this number. A game from Play keeps its names. @type {(state: State, number: number) => string} */
function mover(state, number) {
  if (state.played) return player(state, number + 1);
  return number % 2 === 1 ? "The first player" : "The second player";
}

/** The number of the last mistake, which the opponent never gave back; or 0. @param {Review} review */
const lastMistake = ({ steps }) => steps.findLastIndex(({ mistake }) => mistake) + 1;

/** @type {(state: State, review: Review) => [string, string]} */
function summary(state, review) {
  if (review.beyond) return ["Partly unknown", "Some positions of this game are out of reach."];
  const count = review.steps.filter(({ mistake }) => mistake).length;
  const unfinished = review.over ? "" : " The game is not over.";
  if (count === 0) {
    const loser = mover(state, review.outcome === "P" ? 1 : 2);
    return ["No mistakes", `${loser} never had a winning move.${unfinished}`];
  }
  const number = lastMistake(review);
  const harm = review.over ? "lost the game" : "threw away the win";
  return [
    count === 1 ? "One mistake" : `${count} mistakes`,
    `${mover(state, number)} ${harm} at move ${number}.${unfinished}`,
  ];
}

/** @type {(state: State, review: Review, number: number) => string} */
function comment(state, { outcome, steps }, number) {
  const after = steps[number - 1]?.outcome ?? outcome;
  const winner = mover(state, number + (after === "N" ? 1 : 0));
  const prospect = after === "unknown" ? "" : ` ${does(winner, "win")} with best play.`;
  if (number === 0) return `The start is ${OUTCOME_NAMES[outcome]}.${prospect}`;
  const { move, mistake, better } = steps[number - 1];
  const played = `Move ${number}: ${move.replace("take", does(mover(state, number), "take").toLowerCase())}`;
  if (!mistake) return `${played}.${prospect}`;
  return `${played}, which throws away the win.${better ? ` To keep it, ${better.move}.` : ""}`;
}

/** @type {(review: Review, current: number, turnTo: (number: number) => void) => HTMLElement[]} */
function lines({ start, outcome, steps }, current, turnTo) {
  return [{ position: start, outcome, move: "the start", mistake: false }, ...steps].map((step, number) => {
    const attributes = {
      type: "button",
      class: step.mistake && "mistake",
      "aria-current": number === current && "step",
      "data-key": `step ${number}`,
      click: () => turnTo(number),
    };
    const tag = step.mistake && h("span", { class: "tag refuted" }, "Mistake");
    const line = h(
      "button",
      attributes,
      h("span", { class: "number" }, number > 0 && `${number}`),
      h("span", {}, sentence(step.move).slice(0, -1), tag),
      h("span", { class: "result" }, notation(step.position), h("small", {}, OUTCOME_NAMES[step.outcome])),
    );
    return h("li", {}, line);
  });
}

/** Scrolls a list, and not the page, until its current line can be seen. @param {HTMLElement} list */
function scrollToCurrent(list) {
  const line = list.querySelector("[aria-current]")?.getBoundingClientRect();
  const box = list.getBoundingClientRect();
  const bottom = Math.min(box.bottom, Math.max(innerHeight, box.top + box.height / 2));
  if (line && (line.top < box.top || line.bottom > bottom))
    list.scrollTop += line.top - box.top - line.height;
}

/** @returns {View} */
export function review() {
  const paste = form(
    "Game to review",
    {
      submit: (values) => go({ view: "review", ...values }),
      change: (values) => go({ view: "review", ...values }),
    },
    field("Positions, one on each line", "game", { required: true, rows: 7 }, "textarea"),
    ...ruleFields(),
    submitButton("Find the mistakes"),
  );
  const verdict = h("div", { class: "verdict", role: "status" });
  const sticks = h("div", { class: "card" });
  const actions = h("div", { class: "actions" });
  const list = h("ol", { class: "moves steps" });
  const commentary = h("p", { class: "commentary", role: "status" });
  const results = h(
    "div",
    { class: "columns analysis", hidden: true },
    verdict,
    h("div", { class: "position" }, sticks, actions, commentary),
    list,
  );
  let isFirst = true;

  const lead = "A mistake is a move that throws away a win. Step through this game, or paste your own below.";
  const own = h("section", { class: "paste" }, h("h2", {}, "Paste a game"), paste.element);
  return {
    title: "Review",
    element: h("div", {}, heading("Review", lead), results, own),
    async show(state, task) {
      const rules = rulesOf(state);
      // Positions do not say which of two equal rows was played, so a game from Play comes as its moves.
      const given = state.played
        ? { position: state.position, played: state.played }
        : { game: state.game ?? MADORES_GAME };
      if (given.game) paste.show({ game: given.game, ...rules });
      task.otherwise(() => {
        results.hidden = true;
      });
      task.label = "Reviewing";
      const report = await task.recall("review", { ...given, ...rules });
      const { start, steps } = report;
      if (!given.game)
        paste.show({ game: [start, ...steps.map((step) => step.position)].join("\n"), ...rules });
      const asked = Number.parseInt(state.step ?? "", 10);
      const number = asked >= 0 ? Math.min(asked, steps.length) : lastMistake(report);
      const game = await task.ask("game", {
        position: start,
        ...rules,
        played: playedOf(steps.slice(0, number)),
      });

      const turnTo = (/** @type {number} */ step) => replace({ ...state, step });
      const [title, meaning] = summary(state, report);
      const source = given.game === MADORES_GAME && h("span", { class: "tag" }, "Madore’s sample game");
      results.hidden = false;
      fill(
        verdict,
        h("h2", {}, title, source),
        h("p", { class: "meaning" }, meaning),
        outOfReach(report.beyond),
      );
      fill(sticks, board(game, { last: game.steps.at(-1) }));
      fill(commentary, comment(state, report, number));
      fill(list, ...lines(report, number, turnTo));
      fill(
        actions,
        button("Previous", number > 0 && (() => turnTo(number - 1))),
        button("Next", number < steps.length && (() => turnTo(number + 1))),
        linkButton("Explore this position", { position: game.position, ...rules }),
      );
      // Previous and Next stay under the pointer.
      if (!isFirst && !actions.contains(document.activeElement)) reveal(results);
      isFirst = false;
      scrollToCurrent(list);
    },
  };
}
