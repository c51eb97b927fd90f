// The first screen: the sticks, the rule, and what is known.

import { addressOf, go, playedOf } from "../address.js";
import { board } from "../board.js";
import { fill, h } from "../dom.js";
import { notation } from "../words.js";
import { FIRST_POSITION, link, linkButton, MADORES_GAME } from "./view.js";

/** @import { View } from "./view.js" */

const MYSTERIES = [
  { bland: [2, 9], spicy: [6, 4] },
  { bland: [3, 8], spicy: [6, 4] },
  { bland: [1, 2, 8], spicy: [6, 4] },
];

/** As docs/findings.md has them. @type {{ status: string, fact: string, example: string, state: Query }[]} */
const FACTS = [
  {
    status: "Proved",
    fact: "No quick rule tells every null position, unless P = NP. This one is null because 5, 4 and 3 split into 5 and 7.",
    example: "(77,102;95,72,5,4,3)",
    state: { position: "(77,102;95,72,5,4,3)" },
  },
  {
    status: "Proved",
    fact: "In a cold position with more spicy sticks than bland ones, the player to move wins, by eating them one at a time.",
    example: "(2,3;4,2)",
    state: { position: "(2,3;4,2)" },
  },
  {
    status: "Proved",
    fact: "A bland and a spicy row of the same length cancel: the winner is the same without them.",
    example: "(2,7,9;7,6,4)",
    state: { position: "(2,7,9;7,6,4)" },
  },
  {
    status: "Proved",
    fact: "With one spicy row, a cold position is null exactly when it is in ordinary nim.",
    example: "(3,5;6)",
    state: { position: "(3,5;6)" },
  },
  {
    status: "Proved",
    fact: "Beside one short bland row, formulas find the null positions at any size.",
    example: "a million sticks",
    state: { position: "(1,1000001;600000,400000)" },
  },
  {
    status: "Proved",
    fact: "Exactly one more bland row, perhaps empty, makes a cold position null. As another grows, it falls into a period.",
    example: "(x,?;6,4)",
    state: { view: "patterns", pattern: "x,?;6,4", to: 270, plot: "difference" },
  },
  {
    status: "Refuted",
    fact: "“A cold null position has an even number of sticks.” It holds up to ten sticks, and fails at eleven.",
    example: "(2,5;3,1)",
    state: { position: "(2,5;3,1)" },
  },
  {
    status: "Observed",
    fact: "With three bland rows, the null positions follow no simple pattern. Nobody knows a formula.",
    example: "(x,y,?;3,1)",
    state: { view: "patterns", pattern: "x,y,?;3,1", to: 255 },
  },
];

/** @param {{ bland: number[], spicy: number[] }} rows */
function mystery({ bland, spicy }) {
  const position = `(${bland};${spicy})`;
  /** @param {string} kind */
  const drawn = (kind) => (/** @type {number} */ length) =>
    h("span", { class: kind }, ...Array.from({ length }, () => h("i")));
  const sketch = h("span", { class: "sketch" }, ...bland.map(drawn("bland")), ...spicy.map(drawn("spicy")));
  return h("a", { class: "card mystery", href: addressOf({ position }) }, sketch, notation(position));
}

/** @returns {View} */
export function learn() {
  const sticks = h("div", { class: "card opening" });
  const rule = h(
    "div",
    { class: "rule" },
    h("h1", {}, "Never two spicy moves in a row."),
    h(
      "p",
      {},
      "Two players take turns to take any number of sticks from one row, and whoever cannot move loses. After a move in a ",
      h("strong", { class: "spice" }, "spicy"),
      " row the position is hot, and the next move must be in a ",
      h("strong", {}, "bland"),
      " one. Otherwise it is cold.",
    ),
    h("p", { class: "aside" }, "Click a stick to take it and those after it. You can win this one."),
  );
  const madore = h(
    "section",
    { class: "chapter" },
    h(
      "div",
      {},
      h("h2", {}, "Madore’s three mysteries"),
      h(
        "p",
        {},
        "A position is ",
        h("strong", {}, "null"),
        " when the player to move loses against best play. David Madore, who invented the game, asked which positions are null, and singled out these three. Bland rows are written before the semicolon, and spicy rows after it. An H at the end, as in (2,8;6,1)H, means that the position is hot.",
      ),
      linkButton("Step through his sample game", { view: "review", game: MADORES_GAME, step: 0 }),
    ),
    h("div", { class: "mysteries" }, ...MYSTERIES.map(mystery)),
  );
  const facts = FACTS.map(({ status, fact, example, state }) =>
    h(
      "li",
      {},
      h("span", { class: `tag ${status.toLowerCase()}` }, status),
      h("span", {}, fact),
      link(state, example),
    ),
  );
  const known = h("section", {}, h("h2", {}, "What is known"), h("ul", { class: "facts" }, ...facts));
  return {
    title: "",
    element: h("div", { class: "learn" }, h("div", { class: "chapter" }, rule, sticks), madore, known),
    async show(_, task) {
      const game = await task.ask("game", { position: FIRST_POSITION });
      /** @param {Take} take */
      const onTake = (take) => go({ view: "play", position: FIRST_POSITION, played: playedOf([take]) });
      fill(sticks, board(game, { onTake }));
    },
  };
}
