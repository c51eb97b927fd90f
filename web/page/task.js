// One task runs at a time, and a new one ends the last. So a late answer can never replace a newer one.

import { queryOf } from "./address.js";
import { button, byId, fill, h } from "./dom.js";
import { ask } from "./engine.js";
import { sentence, withCode } from "./words.js";

/** Work that is over sooner than this shows nothing in between, which would only flicker. */
const INTERIM_MS = 150;
const PROGRESS_MS = 400;

const working = byId("working");
const bar = /** @type {HTMLProgressElement} */ (working.querySelector("progress"));

/** @type {Task | undefined} */
let running;
/** A screen reader would repeat a warning that was written again. @type {string | undefined} */
let warned;

export class Task {
  #controller = new AbortController();
  #began = performance.now();
  #interimTimer = 0;
  #fallback = () => {};
  #wasCancelled = false;
  /** What the progress bar says. */
  label = "Working";
  /** How much is done, from 0 to 1, where that is known. @type {number | undefined} */
  done;

  /**
   * Runs a job. Its failure, or its being cancelled, is told in `notice`.
   * @param {HTMLElement} notice
   * @param {(task: Task) => Promise<void>} job
   */
  static async run(notice, job) {
    if (running) running.#end();
    const task = new Task();
    running = task;
    fill(notice);
    byId("main").setAttribute("aria-busy", "true");
    try {
      await job(task);
    } catch (error) {
      if (running !== task) return;
      task.#fallback();
      const again = button("Try again", () => Task.run(notice, job));
      fill(notice, task.#wasCancelled ? h("p", { class: "stopped" }, "Stopped.", again) : problem(error));
    }
    if (running !== task) return;
    task.#end();
    running = undefined;
    byId("main").setAttribute("aria-busy", "false");
  }

  static cancel() {
    if (!running || working.hidden) return;
    running.#wasCancelled = true;
    running.#controller.abort();
  }

  #end() {
    this.#controller.abort();
    clearTimeout(this.#interimTimer);
    working.hidden = true;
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
    const reply = await ask(`${topic}?${queryOf(query)}`, signal, (bytes) => {
      fetched = bytes;
    }).finally(() => clearInterval(ticker));
    signal.throwIfAborted();
    if (reply.warning !== warned) fill(byId("warning"), ...withCode(reply.warning ?? ""));
    warned = reply.warning;
    const answer = JSON.parse(reply.json);
    if (reply.status !== 200) throw new Error(answer.error);
    return answer;
  }

  /** @param {number} fetched */
  #showProgress(fetched) {
    const elapsed = performance.now() - this.#began;
    if (elapsed < PROGRESS_MS) return;
    const table = fetched > 0 ? `, ${Math.ceil(fetched / 1000)} kB of the table` : "";
    byId("working-label").textContent = `${this.label}… ${Math.floor(elapsed / 1000)} s${table}`;
    if (this.done === undefined) bar.removeAttribute("value");
    else bar.value = this.done;
    working.hidden = false;
  }

  /** Waits, and starts the clock of the progress bar afresh. @param {number} milliseconds */
  async pause(milliseconds) {
    working.hidden = true;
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

/** A message may go on with the faulty text, and a caret under it. @param {unknown} error */
function problem(error) {
  const [first, ...excerpt] = (error instanceof Error ? error.message : `${error}`).split("\n");
  const lines = excerpt.length > 0 && h("pre", { "aria-hidden": "true" }, excerpt.join("\n"));
  return h("div", { class: "problem" }, h("p", {}, ...withCode(sentence(first))), lines);
}

byId("cancel").addEventListener("click", Task.cancel);
addEventListener("keydown", (event) => event.key === "Escape" && Task.cancel());
