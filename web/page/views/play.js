// A game against perfect play, or between two people.

import { amend, go, playedOf, rulesOf } from "../address.js";
import { board } from "../board.js";
import { button, fill, h } from "../dom.js";
import { choice, field, form, ruleFields, submitButton } from "../forms.js";
import { Task } from "../task.js";
import { notation, sentence } from "../words.js";
import { chip, FIRST_POSITION, linkButton, noticeArea } from "./view.js";

/** @import { State } from "../address.js" */
/** @import { View } from "./view.js" */

/** Long enough to see one's own move before the reply. */
const THINKING_MS = 600;

/** @type {Record<string, State>} */
const GAMES = {
  "Spicy nim": { position: FIRST_POSITION },
  Nim: { position: "(3,4,5;)" },
  "Misère nim": { position: "(3,4,5;)", misere: "true" },
  "Limited takes": { position: "(6,9,11;)", take: "1-3" },
  "Fort Boyard": { position: "(20;)", take: "1-3", misere: "true" },
};

/** Which of `GAMES` a game is most like. @type {(state: State, game: Game) => string} */
function nameOf({ misere, take }, { rows }) {
  if (rows.some(({ spice }) => spice !== null)) return "Spicy nim";
  if (take) return misere && rows.length === 1 ? "Fort Boyard" : "Limited takes";
  return misere ? "Misère nim" : "Nim";
}

/** Who makes the move after so many. @type {(state: State, moves: number) => string} */
function player({ opponent, first }, moves) {
  if (opponent === "person") return `Player ${1 + (moves % 2)}`;
  return (moves % 2 === 0) === (first === "computer") ? "Computer" : "You";
}

/** @type {(state: State, game: Game) => string} */
function turnInWords(state, { winner, steps }) {
  const name = player(state, winner ?? steps.length);
  if (winner !== null) return { You: "You win!", Computer: "The computer wins." }[name] ?? `${name} wins!`;
  return { You: "Your move", Computer: "The computer’s move" }[name] ?? `${name} to move`;
}

/** @type {(state: State, game: Game) => string} */
function lastInWords(state, { winner, steps, rules }) {
  const last = steps.at(-1);
  const stuck = winner === null ? "" : " No move is left.";
  if (!last) return sentence(rules) + stuck;
  return `${player(state, steps.length - 1)} ${last.move.replace("take", "took")}.${stuck}`;
}

/** The question about a state's game, after these moves or else its own. @type {(state: State, takes?: Take[]) => Query} */
const about = (state, takes) => ({
  position: state.position,
  ...rulesOf(state),
  played: takes ? playedOf(takes) : state.played,
});

/** @returns {View} */
export function play() {
  const [games, status] = [h("div", { class: "chips" }), h("div", { class: "status", role: "status" })];
  const [sticks, actions, record] = [h("div", { class: "card" }), h("div", { class: "actions" }), h("div")];
  const [hintLine, notice] = [h("p", { class: "hint", role: "status" }), noticeArea()];
  const table = h("div", { hidden: true }, status, sticks, actions, hintLine);
  const first = choice("First move", "first", { "": "You", computer: "Computer" });
  /** @type {State} */
  let shown = {};
  const setup = form(
    "New game",
    (values) => {
      // A change of opponent alone need not end the game.
      const isSame = ["position", "take", "misere", "first"].every(
        (name) => values[name] === (shown[name] ?? ""),
      );
      const goesOn = isSame && values.opponent !== (shown.opponent ?? "");
      go({ view: "play", ...values, played: goesOn ? shown.played : undefined });
    },
    choice("Against", "opponent", { "": "Perfect play", person: "A friend" }),
    first,
    field("Start", "position", { required: true }),
    ...ruleFields(),
    h("div", { class: "actions" }, submitButton("New game"), button("Random start", randomStart)),
  );

  function randomStart() {
    Task.run(notice, async (task) => {
      const outcome = player(shown, 0) === "Computer" ? "P" : "N";
      const seed = Math.floor(Math.random() * 2 ** 32);
      const { position } = await task.ask("random", { ...about(shown, []), outcome, seed });
      go({ ...shown, position, played: undefined });
    });
  }

  /** @type {(state: State, game: Game, hint?: Take | null) => void} */
  function draw(state, game, hint) {
    const { steps } = game;
    const mayMove = game.winner === null && player(state, steps.length) !== "Computer";
    /** @param {Take} take */
    const onTake = (take) =>
      Task.run(notice, async (task) => {
        // The library refuses an illegal move, and says why.
        await task.ask("game", about(state, [...steps, take]));
        go({ ...state, played: playedOf([...steps, take]) });
      });
    const giveHint = () =>
      Task.run(notice, async (task) => {
        const { best, wins } = await advice(task, state);
        draw(state, game, wins ? best : null);
        fill(hintLine, wins ? `To win, ${best.move}.` : "Every move loses against perfect play.");
      });
    const undone = steps.findLastIndex((_, moves) => player(state, moves) !== "Computer");
    const positions = [game.start, ...steps.map(({ position }) => position)];

    table.hidden = false;
    const sides = { opponent: state.opponent, first: state.first };
    const chips = Object.entries(GAMES).map(([name, start]) =>
      chip(name, { view: "play", ...start, ...sides }, name === nameOf(state, game)),
    );
    fill(games, ...chips);
    status.classList.toggle("over", game.winner !== null);
    fill(status, h("h1", {}, turnInWords(state, game)), h("p", {}, lastInWords(state, game)));
    fill(sticks, board(game, { onTake: mayMove ? onTake : undefined, hint, last: steps.at(-1) }));
    fill(hintLine);
    fill(
      actions,
      button("Undo", undone >= 0 && (() => go({ ...state, played: playedOf(steps.slice(0, undone)) }))),
      button("Hint", mayMove && giveHint),
      linkButton("Explore this position", { position: game.position, ...rulesOf(state) }),
      steps.length > 0 &&
        linkButton("Review this game", { view: "review", game: positions.join("\n"), ...rulesOf(state) }),
    );
    const lines = steps.map(({ position }, moves) =>
      h("li", {}, h("span", {}, player(state, moves)), notation(position)),
    );
    fill(
      record,
      steps.length > 0 && h("section", {}, h("h2", {}, "Moves"), h("ol", { class: "record" }, ...lines)),
    );
  }

  const side = h("div", { class: "side" }, h("section", {}, h("h2", {}, "Set up"), setup.element), record);
  return {
    title: "Play",
    notice,
    element: h("div", {}, games, h("div", { class: "columns" }, h("div", {}, table, notice), side)),
    async show(given, task) {
      let state = /** @type {State} */ ({ ...given, position: given.position ?? FIRST_POSITION });
      shown = state;
      setup.show(state);
      first.hidden = state.opponent === "person";
      task.otherwise(() => {
        table.hidden = true;
        fill(record);
      });
      const game = await task.ask("game", about(state));
      task.otherwise(() => {});
      draw(state, game);
      if (game.winner !== null || player(state, game.steps.length) !== "Computer") return;

      await task.pause(THINKING_MS);
      const { best } = await advice(task, state);
      state = { ...state, played: playedOf([...game.steps, best]) };
      const next = await task.ask("game", about(state));
      // The reply belongs to the same step of the history, so that going back returns to one's own turn.
      amend(state);
      shown = state;
      draw(state, next);
    },
  };
}

/** The best move of a game that is not over. @type {(task: Task, state: State) => Promise<{ best: Step, wins: boolean }>} */
async function advice(task, state) {
  task.label = "Finding the best move";
  const { best, wins, beyond } = await task.ask("advice", about(state));
  if (!best) throw new Error(`perfect play is out of reach here: ${beyond}`);
  return { best, wins };
}
