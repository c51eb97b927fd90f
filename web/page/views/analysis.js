// What Explore says of a position: the verdict, the reason, the moves and best play.

import { addressOf } from "../address.js";
import { h } from "../dom.js";
import { counted, grouped, mark, notation, outOfReach, sentence, termsIn } from "../words.js";

/** @import { Child } from "../dom.js" */

const NAMES = { P: "Null", N: "Non-null", unknown: "Unknown" };

/** @type {(analysis?: Analysis) => Child[]} */
export function verdictOf(analysis) {
  if (!analysis) return [h("h2", {}, "No answer yet"), h("p", { class: "meaning" })];
  const { outcome, source, remoteness } = analysis;
  const speed = remoteness ? ` in ${counted(remoteness, "move")}` : "";
  const meaning = `The player to move ${outcome === "P" ? "loses" : "wins"}${speed}.`;
  return [
    h("h2", {}, NAMES[outcome], source && h("span", { class: "tag" }, `by ${source}`)),
    h("p", { class: "meaning" }, outcome === "unknown" ? "Nothing at hand settles it." : meaning),
  ];
}

/** The move behind a win: the fastest, where that is known. @param {Analysis["moves"]} moves */
function witness(moves) {
  const wins = moves.filter(({ outcome }) => outcome === "P");
  const [win] = wins.sort((one, other) => (one.remoteness ?? 0) - (other.remoteness ?? 0));
  return (
    win &&
    h(
      "p",
      { class: "reason" },
      `To win, ${win.move}. That leaves `,
      notation(win.position),
      ", which is null.",
    )
  );
}

/** On a phone this stands below the sticks, which would jump as its length changed. @param {Analysis} analysis */
export function explanation({ outcome, reason, beyond, remoteness, moves }) {
  const speed =
    remoteness === null
      ? outcome !== "unknown" && "How long best play lasts is not quick to find."
      : `Its remoteness is ${grouped(remoteness)}: the moves left, of both players, when the winner hurries and the loser stalls.`;
  return h(
    "div",
    { class: "why" },
    reason && h("p", { class: "reason" }, sentence(reason)),
    witness(moves),
    ...termsIn(reason ?? ""),
    speed && h("p", { class: "aside" }, speed),
    outOfReach(beyond, outcome === "unknown" ? undefined : "Some moves are out of reach"),
  );
}

/** @type {(rules: Query, sign: Child, step: Step, remoteness?: Child, reply?: Child) => HTMLElement} */
function item(rules, sign, { position, move }, remoteness, reply) {
  const words = h("span", {}, sentence(move).slice(0, -1), reply);
  const result = h("span", { class: "result" }, notation(position), remoteness);
  return h("li", {}, h("a", { href: addressOf({ position, ...rules }) }, sign, words, result));
}

/** Each position has lists of its own, folded afresh. @type {(key: string, title: string, open: boolean, ...children: Child[]) => HTMLElement} */
const folded = (key, title, open, ...children) =>
  h("details", { open, "data-key": key }, h("summary", {}, title), ...children);

/** @type {(rules: Query, analysis: Analysis, strategy?: Strategy) => Child[]} */
export function moveLists(rules, { position, moves, all_moves }, strategy) {
  const replies = new Map(strategy?.replies.map(({ after, reply }) => [after, reply]));
  /** @param {Analysis["moves"][0]} step */
  const judged = (step) => {
    const reply = replies.get(step.position);
    const remoteness = step.remoteness !== null && h("small", {}, `remoteness ${grouped(step.remoteness)}`);
    const answered = reply && h("small", { class: "reply" }, "answered by ", notation(reply.position));
    return item(rules, mark(step.outcome), step, remoteness, answered);
  };
  /** @type {(outcome: Outcome, kind: string) => Child} */
  const list = (outcome, kind) => {
    const items = moves.filter((move) => move.outcome === outcome).map(judged);
    const title = all_moves ? counted(items.length, `${kind} move`) : `A ${kind} move`;
    const open = outcome === "P" || items.length === moves.length;
    return (
      items.length > 0 && folded(`${position} ${kind}`, title, open, h("ul", { class: "moves" }, ...items))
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

/** Without the remoteness, the winner's moves win but may not be the fastest. @type {(rules: Query, analysis: Analysis, strategy: Strategy) => Child} */
export function lineOfPlay(rules, { position, remoteness }, { line, ends }) {
  const steps = line.map((step, at) => item(rules, h("span", { class: "number" }, `${at + 1}`), step));
  return (
    line.length > 0 &&
    folded(
      `${position} line`,
      remoteness === null ? "A winning line" : "Best play",
      true,
      h("ol", { class: "moves line" }, ...steps),
      !ends && h("p", { class: "aside" }, "Play goes on. The last position leads to more of it."),
    )
  );
}
