// A game, move by move, with the moves that threw away a win.

import { amend, go, playedOf, rulesOf } from "../address.js";
import { board } from "../board.js";
import { button, fill, h } from "../dom.js";
import { field, form, ruleFields, submitButton } from "../forms.js";
import { Task } from "../task.js";
import { notation, OUTCOME_NAMES, outOfReach, sentence } from "../words.js";
import { heading, linkButton, MADORES_GAME, noticeArea } from "./view.js";

/** @import { State } from "../address.js" */
/** @import { View } from "./view.js" */

/** Who makes the move of this number. @param {number} number */
const player = (number) => (number % 2 === 1 ? "The first player" : "The second player");

/** The number of the last mistake, which the opponent never gave back; or 0. @param {Review} review */
const lastMistake = ({ steps }) => steps.findLastIndex(({ mistake }) => mistake) + 1;

/** @param {Review} review */
function summary(review) {
  const [number, count] = [lastMistake(review), review.steps.filter(({ mistake }) => mistake).length];
  if (review.beyond) return ["Partly unknown", "Some positions of this game are out of reach."];
  if (count === 0)
    return ["No mistakes", `${player(review.outcome === "P" ? 1 : 2)} never had a winning move.`];
  return [
    count === 1 ? "One mistake" : `${count} mistakes`,
    `${player(number)} lost the game at move ${number}.`,
  ];
}

/** @type {(review: Review, number: number) => string} */
function comment({ outcome, steps }, number) {
  const after = steps[number - 1]?.outcome ?? outcome;
  const prospect =
    after === "unknown" ? "" : ` ${player(number + (after === "N" ? 1 : 0))} wins with best play.`;
  if (number === 0) return `The start is ${OUTCOME_NAMES[outcome]}.${prospect}`;
  const { move, mistake, better } = steps[number - 1];
  const played = `Move ${number}: ${player(number).toLowerCase()} ${move.replace("take", "takes")}`;
  if (!mistake) return `${played}.${prospect}`;
  return `${played}, and throws away the win.${better ? ` To keep it, ${better.move}.` : ""}`;
}

/** @returns {View} */
export function review() {
  const notice = noticeArea();
  const paste = form(
    "Game to review",
    (values) => go({ view: "review", ...values }),
    field("Positions, one on each line", "game", { required: true, rows: 7 }, "textarea"),
    ...ruleFields(),
    submitButton("Find the mistakes"),
  );
  const [verdict, sticks] = [h("div", { class: "verdict", role: "status" }), h("div", { class: "card" })];
  const [actions, list] = [h("div", { class: "actions" }), h("ol", { class: "moves steps" })];
  const commentary = h("p", { class: "commentary", role: "status" });
  const results = h(
    "div",
    { class: "columns analysis", hidden: true },
    verdict,
    h("div", { class: "position" }, sticks, actions, commentary),
    list,
  );

  /** Shows the board after a move, which takes no more solving. @type {(task: Task, state: State, report: Review, number: number) => Promise<void>} */
  async function showStep(task, state, report, number) {
    const { start, outcome, steps } = report;
    const rules = rulesOf(state);
    const game = await task.ask("game", {
      position: start,
      ...rules,
      played: playedOf(steps.slice(0, number)),
    });
    /** @param {number} step */
    const turnTo = (step) => () => {
      amend({ ...state, step });
      Task.run(notice, (task) => showStep(task, state, report, step));
    };
    const lines = [{ position: start, outcome, move: "the start", mistake: false }, ...steps].map(
      (step, at) => {
        const attributes = {
          type: "button",
          class: step.mistake && "mistake",
          "aria-current": at === number && "step",
          "data-key": `step ${at}`,
          click: turnTo(at),
        };
        const line = h(
          "button",
          attributes,
          h("span", { class: "number" }, at > 0 && `${at}`),
          h(
            "span",
            {},
            sentence(step.move).slice(0, -1),
            step.mistake && h("span", { class: "tag refuted" }, "Mistake"),
          ),
          h(
            "span",
            { class: "result" },
            notation(step.position),
            h("small", {}, OUTCOME_NAMES[step.outcome]),
          ),
        );
        return h("li", {}, line);
      },
    );
    results.hidden = false;
    fill(sticks, board(game, { last: game.steps.at(-1) }));
    fill(commentary, comment(report, number));
    fill(list, ...lines);
    fill(
      actions,
      button("Previous", number > 0 && turnTo(number - 1)),
      button("Next", number < steps.length && turnTo(number + 1)),
      linkButton("Explore this position", { position: game.position, ...rules }),
    );
  }

  const lead = "A mistake is a move that throws away a win. Step through this game, or paste your own below.";
  const own = h("section", { class: "paste" }, h("h2", {}, "Paste a game"), notice, paste.element);
  return {
    title: "Review",
    notice,
    element: h("div", {}, heading("Review", lead), results, own),
    async show(given, task) {
      const state = /** @type {State} */ ({ ...given, game: given.game ?? MADORES_GAME });
      paste.show(state);
      task.otherwise(() => {
        results.hidden = true;
      });
      task.label = "Reviewing";
      const report = await task.ask("review", { game: state.game, ...rulesOf(state) });
      const asked = Number.parseInt(state.step ?? "", 10);
      await showStep(
        task,
        state,
        report,
        asked >= 0 ? Math.min(asked, report.steps.length) : lastMistake(report),
      );
      const [title, meaning] = summary(report);
      const source = state.game === MADORES_GAME && h("span", { class: "tag" }, "Madore’s sample game");
      fill(
        verdict,
        h("h2", {}, title, source),
        h("p", { class: "meaning" }, meaning),
        outOfReach(report.beyond),
      );
      if (verdict.getBoundingClientRect().top < 0) scrollTo(0, 0);
    },
  };
}
