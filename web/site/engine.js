// The static site's engine: the library as WebAssembly, in a worker. It takes the place of page/engine.js.

/** How long an unwanted question may go on. Ending the worker is the only way to stop it, and loses its caches. */
const GRACE_MS = 250;

/** @type {Worker | undefined} */
let worker;
/** The worker takes one question at a time. @type {Promise<unknown>} */
let idle = Promise.resolve();

/**
 * @param {string} question `TOPIC?QUERY`
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} onFetched told how much of the table has been fetched for this question
 * @returns {Promise<Reply>}
 */
export function ask(question, signal, onFetched) {
  const reply = idle.then(() => {
    signal.throwIfAborted();
    return put(question, signal, onFetched);
  });
  idle = reply.catch(() => {});
  // The caller need not wait out the grace.
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    reply.then(resolve, reject);
  });
}

/** @type {typeof ask} */
function put(question, signal, onFetched) {
  worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const working = worker;
  return new Promise((resolve, reject) => {
    let isOver = false;
    /** @param {unknown} reason */
    const scrap = (reason) => {
      if (isOver) return;
      isOver = true;
      working.terminate();
      worker = undefined;
      reject(reason);
    };
    signal.addEventListener("abort", () => setTimeout(scrap, GRACE_MS, signal.reason));
    working.onerror = () =>
      scrap(new Error("the solver cannot be loaded: worker.js is missing or was refused"));
    working.onmessage = ({ data }) => {
      if (isOver) return;
      if ("fetched" in data) onFetched(data.fetched);
      else if ("crash" in data) scrap(new Error(data.crash));
      else {
        isOver = true;
        resolve(data);
      }
    };
    working.postMessage(question);
  });
}
