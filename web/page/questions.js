// Putting a question to the engine, and getting past a fault: by asking again, and then by doing without the table.

import { queryOf } from "./address.js";
import { ask } from "./engine.js";

/** A failure that comes sooner than this is tried again, after the pause. One that comes later was a wait in vain. */
const QUICK_MS = 3000;
const PAUSE_MS = 200;
/** How long a table that was waited for in vain is left alone. */
const REST_MS = 60_000;
/** The topics that theorems and the solver can answer in the table's place. */
const SOLVABLE = ["position", "strategy", "advice", "review", "random", "puzzle", "family"];

/** What was asked is at fault, so asking again would not help. */
export class Refusal extends Error {}
class TableFault extends Error {}

let rest = { until: 0, warning: "" };

/** Lets the next question try the table, even if it has just been waited for in vain. */
export function endRest() {
  rest.until = 0;
}

/** @typedef {{ answer: any, warning?: string }} Answered */
/** @typedef {(topic: string, query: Query, signal: AbortSignal, onFetched: (bytes: number) => void) => Promise<Answered>} Asker */

/** @type {Asker} */
export async function answerTo(topic, query, signal, onFetched) {
  if (!SOLVABLE.includes(topic)) return { answer: (await askTwice(topic, query, signal, onFetched)).answer };
  const began = performance.now();
  if (began >= rest.until) {
    try {
      return await askTwice(topic, query, signal, onFetched);
    } catch (error) {
      if (!(error instanceof TableFault)) throw error;
      const now = performance.now();
      const warning = `The table is not in use: ${error.message}. Theorems and the solver still answer.`;
      rest = { until: now - began < QUICK_MS ? 0 : now + REST_MS, warning };
    }
  }
  const { answer } = await askTwice(topic, { ...query, table: "false" }, signal, onFetched);
  return { answer, warning: rest.warning };
}

/** @type {Asker} */
async function askTwice(topic, query, signal, onFetched) {
  const began = performance.now();
  try {
    return await askOnce(topic, query, signal, onFetched);
  } catch (error) {
    if (error instanceof Refusal || signal.aborted || performance.now() - began > QUICK_MS) throw error;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return askOnce(topic, query, signal, onFetched);
  }
}

/** @type {Asker} */
async function askOnce(topic, query, signal, onFetched) {
  const { status, json, warning = "" } = await ask(`${topic}?${queryOf(query)}`, signal, onFetched);
  const answer = read(json, status);
  if (status === 200) return { answer, warning };
  if (typeof answer?.error !== "string") throw unreadable(status);
  if (answer.table) throw new TableFault(answer.error);
  throw status === 400 ? new Refusal(answer.error) : new Error(answer.error);
}

/** @type {(json: string, status: number) => any} */
function read(json, status) {
  try {
    return JSON.parse(json);
  } catch {
    throw unreadable(status);
  }
}

/** Something between the page and the server has answered in its place. @param {number} status */
function unreadable(status) {
  if (status === 414 || status === 431) return new Refusal("that is too long for a question");
  if (status === 200) return new Error("the answer was cut short or changed on its way");
  return new Error(`the server cannot be reached just now (status ${status})`);
}
