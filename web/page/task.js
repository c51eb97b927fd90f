// A view has one task at a time, and a new one ends the last. So a late answer can never replace a newer one.

import { refresh } from "./address.js";
import { byId } from "./dom.js";
import * as messages from "./messages.js";
import { answerTo, endRest, Refusal } from "./questions.js";

/** @import { Lane } from "./messages.js" */
/** @typedef {(task: Task) => Promise<void>} Job */

/** Work that is over sooner than this shows nothing in between, which would only flicker. */
const INTERIM_MS = 150;
const PROGRESS_MS = 400;
/** Enough for the steps of a few plots, at up to 2 MB each. */
const MOST_RECALLED = 24;

/** @type {Map<Lane, Task>} */
const running = new Map();
/** By question, the latest last. @type {Map<string, any>} */
const recalled = new Map();

export class Task {
  #controller = new AbortController();
  #began = performance.now();
  #interimTimer = 0;
  #fallback = () => {};
  /** About the table: empty if it served well, and undefined if it was not needed. @type {string | undefined} */
  #warning;
  /** What the progress bar says. */
  label = "Working";
  /** How much is done, from 0 to 1, where that is known. @type {number | undefined} */
  done;

  /** Runs the job that draws the view, in the place of every other. @param {Job} job */
  static run(job) {
    Task.#clear("aside");
    Task.#start("view", job);
  }

  /** Runs a job that may come to nothing, such as checking a move. The view's goes on. @param {Job} job */
  static beside(job) {
    Task.#start("aside", job);
  }

  /** @type {(lane: Lane, job: Job) => Promise<void>} */
  static async #start(lane, job) {
    Task.#clear(lane);
    const task = new Task();
    running.set(lane, task);
    byId("main").ariaBusy = "true";
    const again = () => {
      endRest();
      Task.#start(lane, job);
    };
    try {
      await job(task);
    } catch (error) {
      if (running.get(lane) !== task) return;
      task.#fallback();
      const message = error instanceof Error ? error.message : `${error}`;
      if (task.#controller.signal.aborted) messages.tellStopped(lane, again);
      else messages.tellProblem(lane, message, error instanceof Refusal ? () => correct(lane) : again);
    }
    if (running.get(lane) !== task) return;
    if (task.#warning !== undefined) messages.warn(task.#warning, Task.afresh);
    Task.#end(lane);
  }

  /** Draws the view again, from new answers. */
  static afresh() {
    endRest();
    recalled.clear();
    refresh();
  }

  static cancel() {
    for (const task of running.values()) task.#controller.abort();
  }

  /** @param {Lane} lane */
  static #clear(lane) {
    Task.#end(lane);
    messages.clearNotice(lane);
  }

  /** @param {Lane} lane */
  static #end(lane) {
    const task = running.get(lane);
    if (!task) return;
    task.#controller.abort();
    clearTimeout(task.#interimTimer);
    running.delete(lane);
    if (running.size > 0) return;
    messages.hideProgress();
    byId("main").ariaBusy = "false";
  }

  /**
   * Asks the library. It never returns once the task has been ended or cancelled.
   * @template {keyof Answers} Topic
   * @param {Topic} topic
   * @param {Query} query
   * @returns {Promise<Answers[Topic]>}
   */
  async ask(topic, query) {
    const { signal } = this.#controller;
    let fetched = 0;
    const ticker = setInterval(() => signal.aborted || this.#showProgress(fetched), 100);
    const { answer, warning } = await answerTo(topic, query, signal, (bytes) => {
      fetched = bytes;
    }).finally(() => clearInterval(ticker));
    signal.throwIfAborted();
    this.#warning = this.#warning || (warning ?? this.#warning);
    return answer;
  }

  /**
   * The same, but a question that was recently answered is not asked again.
   * @template {keyof Answers} Topic
   * @param {Topic} topic
   * @param {Query} query
   * @returns {Promise<Answers[Topic]>}
   */
  async recall(topic, query) {
    const question = JSON.stringify([topic, query]);
    const answer = recalled.get(question) ?? (await this.ask(topic, query));
    recalled.delete(question);
    recalled.set(question, answer);
    if (recalled.size > MOST_RECALLED) recalled.delete([...recalled.keys()][0]);
    return answer;
  }

  /** @param {number} fetched */
  #showProgress(fetched) {
    const elapsed = performance.now() - this.#began;
    if (elapsed < PROGRESS_MS || (running.get("view") ?? this) !== this) return;
    const table = fetched > 0 ? `, ${Math.ceil(fetched / 1000)} kB of the table` : "";
    messages.showProgress(`${this.label}… ${Math.floor(elapsed / 1000)} s${table}`, this.done);
  }

  /** Waits, and starts the clock of the progress bar afresh. @param {number} milliseconds */
  async pause(milliseconds) {
    messages.hideProgress();
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.#controller.signal.throwIfAborted();
    this.#began = performance.now();
  }

  /** Says what to show if the task now fails or is cancelled. @param {() => void} draw */
  otherwise(draw) {
    clearTimeout(this.#interimTimer);
    this.#fallback = draw;
  }

  /** The same, and also if its next step is slow. @param {() => void} draw */
  meanwhile(draw) {
    this.otherwise(draw);
    this.#interimTimer = window.setTimeout(draw, INTERIM_MS);
  }
}

/** After a refusal, trying again is for the visitor: on the sticks, or in the form. @param {Lane} lane */
function correct(lane) {
  messages.clearNotice(lane);
  const place = lane === "aside" ? '.board [tabindex="0"]' : ".field > [name]";
  /** @type {HTMLElement | null} */ (byId("main").querySelector(place))?.focus();
}

messages.onCancel(Task.cancel);
