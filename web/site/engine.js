// The static site's engine: the library as WebAssembly, in workers. It takes the place of page/engine.js.

/** How long an unwanted question may go on. Ending the worker is the only way to stop it, and loses its caches. */
const GRACE_MS = 250;
/** How long the host may send nothing of the module, or of a worker's scripts. */
const PATIENCE_MS = 15_000;

/** Fetched once for all workers, and again after a failure. @type {Promise<Blob> | undefined} */
let module;

async function fetchModule() {
  const stalled = new AbortController();
  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), PATIENCE_MS);
  };
  const lost = () => {
    const cause = stalled.signal.aborted ? "the host does not answer" : "the connection to the host is lost";
    throw new Error(`the solver cannot be loaded: ${cause}`);
  };
  wait();
  const { signal } = stalled;
  const response = await fetch(new URL("spicy-nim.wasm", import.meta.url), { signal }).catch(lost);
  if (!response.ok)
    throw new Error(
      `the solver cannot be loaded: the host answers with status ${response.status} for spicy-nim.wasm`,
    );
  const watched = new TransformStream({
    transform(bytes, out) {
      wait();
      out.enqueue(bytes);
    },
  });
  return new Response(response.body?.pipeThrough(watched)).blob().catch(lost);
}

/** A worker, which takes one question at a time, and is replaced when it fails or is not wanted. */
class Solver {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #idle = Promise.resolve();

  /** @type {typeof ask} */
  ask(question, signal, onFetched) {
    const reply = this.#idle.then(async () => {
      module ??= fetchModule();
      const bytes = await module.catch((error) => {
        module = undefined;
        throw error;
      });
      signal.throwIfAborted();
      return this.#put({ question, module: bytes }, signal, onFetched);
    });
    this.#idle = reply.catch(() => {});
    // The caller need not wait out the grace.
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      reply.then(resolve, reject);
    });
  }

  /** @type {(message: object, signal: AbortSignal, onFetched: (bytes: number) => void) => Promise<Reply>} */
  #put(message, signal, onFetched) {
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      let isOver = false;
      /** @param {unknown} reason */
      const scrap = (reason) => {
        if (isOver) return;
        isOver = true;
        worker.terminate();
        this.#worker = undefined;
        reject(reason);
      };
      const unloaded = () =>
        scrap(new Error("the solver cannot be loaded: the host does not send worker.js"));
      const unheard = setTimeout(unloaded, PATIENCE_MS);
      signal.addEventListener("abort", () => setTimeout(scrap, GRACE_MS, signal.reason));
      worker.onerror = unloaded;
      worker.onmessage = ({ data }) => {
        clearTimeout(unheard);
        if (isOver) return;
        if ("fetched" in data) onFetched(data.fetched);
        else if ("crash" in data) {
          module = undefined;
          scrap(new Error(data.crash));
        } else {
          isOver = true;
          resolve(data);
        }
      };
      worker.postMessage(message);
    });
  }
}

/** What the rules alone say has a worker of its own, so that a move is checked while a position is being solved. */
const referee = new Solver();
const solver = new Solver();

/**
 * @param {string} question `TOPIC?QUERY`
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} onFetched told how much of the table has been fetched for this question
 * @returns {Promise<Reply>}
 */
export function ask(question, signal, onFetched) {
  return (question.startsWith("game?") ? referee : solver).ask(question, signal, onFetched);
}
