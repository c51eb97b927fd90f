// Setting up a game in Play. Only a button or a link that says so ends the game under way.

import { go, rulesOf } from "../address.js";
import { button, fill, h } from "../dom.js";
import { choice, field, form, ruleFields, submitButton } from "../forms.js";
import { Task } from "../task.js";
import { COMPUTER, player } from "./players.js";
import { chip, FIRST_POSITION, linkButton } from "./view.js";

/** @import { State } from "../address.js" */

/** @type {Record<string, State>} */
const GAMES = {
  "Spicy nim": { position: FIRST_POSITION },
  Nim: { position: "(3,4,5;)" },
  "Misère nim": { position: "(3,4,5;)", misere: "true" },
  "Limited takes": { position: "(6,9,11;)", take: "1-3" },
  "Fort Boyard": { position: "(20;)", take: "1-3", misere: "true" },
};
/** What cannot change within a game. Its opponent can. */
const FIXED = ["position", "take", "misere", "first"];

/** The game that was last shown, if it is under way. These two outlast the view. @type {State | undefined} */
let underWay;
/** The last that another took the place of. @type {State | undefined} */
let setAside;

/** Which of `GAMES` a game is most like. @type {(state: State, game: Game) => string} */
function nameOf({ misere, take }, { rows }) {
  if (rows.some(({ spice }) => spice !== null)) return "Spicy nim";
  if (take) return misere && rows.length === 1 ? "Fort Boyard" : "Limited takes";
  return misere ? "Misère nim" : "Nim";
}

/** @type {(one: State, other: State) => boolean} */
const startAlike = (one, other) => FIXED.every((name) => one[name] === other[name]);

/** Whether one is the other, some moves later or earlier. @type {(one: State, other: State) => boolean} */
function isSameGame(one, other) {
  const [shorter, longer] = [one, other]
    .map(({ played }) => `${played ?? ""},`)
    .sort((a, b) => a.length - b.length);
  return startAlike(one, other) && longer.startsWith(shorter);
}

export function setup() {
  /** @type {State} */
  let shown = {};
  /** Whether a person has made a move in it. */
  let hasBegun = false;
  const games = h("div", { class: "chips" });
  const first = choice("First move", "first", { "": "You", computer: "Computer" });
  const pending = h("p", { class: "pending", role: "status" });
  const earlier = h("div");
  const settings = form(
    "New game",
    { submit: (values) => go({ view: "play", ...values }), change },
    choice("Against", "opponent", { "": "Perfect play", person: "A friend" }),
    first,
    field("Start", "position", { required: true }),
    ...ruleFields(),
    h("div", { class: "actions" }, submitButton("New game"), button("Random start", randomStart)),
    // It comes as a field is left, so above the buttons it would move them in the midst of a click.
    pending,
  );

  /** @param {State} values */
  function change(values) {
    const isAlike = startAlike(values, shown);
    first.hidden = values.opponent === "person";
    fill(
      pending,
      !isAlike && hasBegun && "The game on the board goes on as it began. “New game” uses these.",
    );
    if (isAlike && values.opponent !== shown.opponent) go({ ...shown, opponent: values.opponent });
    else if (!isAlike && !hasBegun) go({ view: "play", ...values });
  }

  /** Rows like those of the start that is typed, under the rules that are typed. @param {State} values */
  const likeOf = (values) => ({
    position: values.position,
    ...rulesOf(values),
    seed: Math.floor(Math.random() * 2 ** 32),
  });

  function randomStart() {
    const values = settings.values();
    Task.beside(async (task) => {
      const outcome = player(values, 0) === COMPUTER ? "P" : "N";
      const { position } = await task.ask("random", { ...likeOf(values), outcome });
      go({ view: "play", ...values, position });
    });
  }

  function puzzle() {
    const values = settings.values();
    Task.beside(async (task) => {
      task.label = "Finding a puzzle";
      const { position } = await task.ask("puzzle", likeOf(values));
      go({ view: "play", position, ...rulesOf(values), puzzle: "true" });
    });
  }

  return {
    games,
    element: h("section", {}, h("h2", {}, "Set up"), settings.element, earlier),
    /** Before the library has read it. @param {State} state */
    show(state) {
      // What is set up for the next game stays while this one goes on.
      if (!isSameGame(state, shown) || !pending.hasChildNodes()) {
        settings.show(state);
        first.hidden = state.opponent === "person";
        fill(pending);
      }
      shown = state;
      hasBegun = false;
    },
    /** @type {(state: State, game: Game) => void} */
    draw(state, game) {
      shown = state;
      hasBegun = game.steps.some((_, moves) => player(state, moves) !== COMPUTER);
      if (setAside && isSameGame(setAside, state)) setAside = undefined;
      if (underWay && !isSameGame(underWay, state)) setAside = underWay;
      underWay = hasBegun && game.winner === null ? state : undefined;
      fill(
        earlier,
        setAside && h("div", { class: "actions" }, linkButton("Return to the unfinished game", setAside)),
      );

      const sides = { opponent: state.opponent, first: state.first };
      const chips = Object.entries(GAMES).map(([name, start]) =>
        chip(name, { view: "play", ...start, ...sides }, name === nameOf(state, game)),
      );
      fill(games, ...chips, button("New puzzle", puzzle, { class: "button puzzle" }));
    },
  };
}
