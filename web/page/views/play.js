// A game against perfect play, or between two people.

import { amend, go, playedOf, rulesOf } from "../address.js";
import { board } from "../board.js";
import { button, fill, h, reveal } from "../dom.js";
import { Task } from "../task.js";
import { counted, notation, sentence } from "../words.js";
import { COMPUTER, does, player, YOU } from "./players.js";
import { setup } from "./setup.js";
import { FIRST_POSITION, linkButton } from "./view.js";

/** @import { State } from "../address.js" */
/** @import { View } from "./view.js" */

/** Long enough to see one's own move before the reply. */
const THINKING_MS = 600;

/** @type {(state: State, game: Game) => string} */
function turnInWords(state, { winner, steps }) {
  const name = player(state, winner ?? steps.length);
  if (winner !== null) return `${does(name, "win")}${name === COMPUTER ? "." : "!"}`;
  return { [YOU]: "Your move", [COMPUTER]: "The computer’s move" }[name] ?? `${name} to move`;
}

/** @type {(state: State, game: Game) => string} */
function lastInWords(state, { winner, steps, rules }) {
  const last = steps.at(-1);
  const stuck = winner === null ? "" : " No move is left.";
  if (!last) return sentence(rules) + stuck;
  return `${player(state, steps.length - 1)} ${last.move.replace("take", "took")}.${stuck}`;
}

/** @type {(start: Analysis, game: Game) => string} */
function puzzleInWords({ moves, remoteness }, { steps: [first] }) {
  const wins = moves.filter(({ outcome }) => outcome === "P");
  if (wins.length !== 1 || remoteness === null) return "";
  if (!first)
    return `Puzzle: one of ${counted(moves.length, "move")} wins, in a game of ${remoteness}. Find it.`;
  return first.position === wins[0].position
    ? "Puzzle: you found the one winning move. Now see the win through."
    : "Puzzle: your first move loses. Undo it to try another.";
}

/** The question about a state's game, after these moves or else its own. @type {(state: State, takes?: Take[]) => Query} */
const about = (state, takes) => ({
  position: state.position,
  ...rulesOf(state),
  played: takes ? playedOf(takes) : state.played,
});

/** @returns {View} */
export function play() {
  const status = h("div", { class: "status", role: "status" });
  const sticks = h("div", { class: "card" });
  const actions = h("div", { class: "actions" });
  const hintLine = h("p", { class: "hint", role: "status" });
  const table = h("div", { hidden: true }, status, sticks, actions, hintLine);
  const record = h("div");
  const settings = setup();

  /** @type {(state: State, game: Game, puzzle?: Analysis, hint?: Take | null) => void} */
  function draw(state, game, puzzle, hint) {
    const { steps } = game;
    const mayMove = game.winner === null && player(state, steps.length) !== COMPUTER;
    /** @param {Take} take */
    const onTake = (take) =>
      Task.beside(async (task) => {
        // The library refuses an illegal move, and says why.
        await task.ask("game", about(state, [...steps, take]));
        go({ ...state, played: playedOf([...steps, take]) });
      });
    const giveHint = () =>
      Task.run(async (task) => {
        const { best, wins } = await advice(task, state);
        draw(state, game, puzzle, wins ? best : null);
        fill(hintLine, wins ? `To win, ${best.move}.` : "Every move loses against perfect play.");
        hintLine.scrollIntoView({ block: "nearest" });
      });
    const undone = steps.findLastIndex((_, moves) => player(state, moves) !== COMPUTER);
    const sides = { opponent: state.opponent, first: state.first };

    table.hidden = false;
    settings.draw(state, game);
    status.classList.toggle("over", game.winner !== null);
    fill(
      status,
      h("h1", {}, turnInWords(state, game)),
      h("p", {}, lastInWords(state, game)),
      puzzle && h("p", { class: "goal" }, puzzleInWords(puzzle, game)),
    );
    fill(sticks, board(game, { onTake: mayMove ? onTake : undefined, hint, last: steps.at(-1) }));
    fill(hintLine);
    fill(
      actions,
      button("Undo", undone >= 0 && (() => go({ ...state, played: playedOf(steps.slice(0, undone)) }))),
      button("Hint", mayMove && giveHint),
      linkButton("Explore this position", { position: game.position, ...rulesOf(state) }),
      steps.length > 0 && linkButton("Review this game", { view: "review", ...about(state), ...sides }),
    );
    const lines = steps.map(({ position }, moves) =>
      h("li", {}, h("span", {}, player(state, moves).replace(COMPUTER, "Computer")), notation(position)),
    );
    fill(
      record,
      steps.length > 0 && h("section", {}, h("h2", {}, "Moves"), h("ol", { class: "record" }, ...lines)),
    );
  }

  /** That of the game last shown. @type {string | undefined} */
  let start;
  const side = h("div", { class: "side" }, settings.element, record);
  return {
    title: "Play",
    element: h("div", {}, settings.games, h("div", { class: "columns" }, h("div", {}, table), side)),
    async show(given, task) {
      let state = /** @type {State} */ ({ ...given, position: given.position ?? FIRST_POSITION });
      settings.show(state);
      task.otherwise(() => {
        table.hidden = true;
        fill(record);
      });
      const game = await task.ask("game", about(state));
      const puzzle = state.puzzle ? await task.recall("position", about(state, [])) : undefined;
      task.otherwise(() => {});
      draw(state, game, puzzle);
      if (start !== undefined && (game.start !== start || game.winner !== null)) reveal(table);
      start = game.start;
      if (game.winner !== null || player(state, game.steps.length) !== COMPUTER) return;

      await task.pause(THINKING_MS);
      const { best } = await advice(task, state);
      state = { ...state, played: playedOf([...game.steps, best]) };
      const next = await task.ask("game", about(state));
      // The reply belongs to the same step of the history, so that going back returns to one's own turn.
      amend(state);
      draw(state, next, puzzle);
      if (next.winner !== null) reveal(table);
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
