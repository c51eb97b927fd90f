// Wording and small marks that several views share.

import { h } from "./dom.js";

/** A remoteness comes as a JSON number, which is rounded past 2^53. @param {string | number | bigint} number */
export function grouped(number) {
  const isRounded = typeof number === "number" && !Number.isSafeInteger(number);
  return isRounded ? `about ${number.toPrecision(3)}` : BigInt(number).toLocaleString("en");
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The library's messages start in lower case, and end without a stop. @param {string} text */
export function sentence(text) {
  const capital = /^\S*[/_]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return /[.?^]$/.test(capital) ? capital : `${capital}.`;
}

/** A long one breaks between its rows, not within a number. @param {string} position */
export function notation(position) {
  const pieces = position.split(/(?<=[,;|])/).flatMap((piece) => [h("wbr"), piece]);
  return h("span", { class: "notation" }, ...pieces.slice(1));
}

export const OUTCOME_NAMES = { P: "null", N: "non-null", unknown: "unknown" };

/** What a move is, by the outcome that it leads to. */
export const MOVE_KINDS = {
  P: { name: "wins", sign: "✓" },
  N: { name: "loses", sign: "×" },
  unknown: { name: "unknown", sign: "?" },
};

/** The sign of a move. Its meaning must be given in words beside it. @param {Outcome} outcome */
export function mark(outcome) {
  const { name, sign } = MOVE_KINDS[outcome];
  return h("span", { class: `mark ${name}`, "aria-hidden": "true" }, sign);
}

/** The library's messages put commands between backquotes. @param {string} text */
export const withCode = (text) =>
  text.split(/`([^`]+)`/).map((piece, at) => (at % 2 === 1 ? h("code", {}, piece) : piece));

const TERMS = {
  XOR: "adds numbers in binary without carrying: 3 XOR 5 is 011 XOR 101, which is 110, or 6.",
  "Grundy value":
    "is the length of the one nim row that a position is worth: the least number that no move leads to. Null means 0.",
};

/** What the terms in a text mean. @param {string} text */
export const termsIn = (text) =>
  Object.entries(TERMS)
    .filter(([term]) => text.includes(term))
    .map(([term, meaning]) => h("p", { class: "aside term" }, h("dfn", {}, term), ` ${meaning}`));

/** @param {string | null} beyond why an answer is unknown, if one is */
export const outOfReach = (beyond, lead = "Out of reach") =>
  beyond && h("p", { class: "aside" }, ...withCode(`${lead}: ${beyond}.`));
