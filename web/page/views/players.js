// What the players of a game are called.

/** @import { State } from "../address.js" */

export const YOU = "You";
export const COMPUTER = "The computer";

/** Who makes the move after so many, in a game that was set up in Play. @type {(state: State, moves: number) => string} */
export function player({ opponent, first }, moves) {
  if (opponent === "person") return `Player ${1 + (moves % 2)}`;
  return (moves % 2 === 0) === (first === "computer") ? COMPUTER : YOU;
}

/** A player and a verb that agrees, as in "You win". @type {(name: string, verb: string) => string} */
export const does = (name, verb) => `${name} ${verb}${name === YOU ? "" : "s"}`;
