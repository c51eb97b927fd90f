// Runs the WebAssembly module. src/explore/worker.rs is the other side of each import and export.

import { forget, read } from "./hosted.js";
import { hasTable } from "./settings.js";

const HOST_FAILED = -3;

/** @type {{ memory: WebAssembly.Memory, ask(): void, open_table(): void }} */
let library;
/** @type {Uint8Array} */
let inbox = new Uint8Array();
/** What the call under way has come to. @type {{ fetched: number, hostFault?: string, reply?: Reply }} */
let call = { fetched: 0 };

/** @type {(at: number, length: number) => Uint8Array} */
const memory = (at, length) => new Uint8Array(library.memory.buffer, at >>> 0, length >>> 0);
/** @type {(at: number, length: number) => string} */
const text = (at, length) => new TextDecoder().decode(memory(at, length));

const imports = {
  inbox_len: () => inbox.length,
  /** @type {(to: number) => void} */
  copy_inbox: (to) => memory(to, inbox.length).set(inbox),
  /** @type {(status: number, json: number, length: number) => void} */
  respond(status, json, length) {
    call.reply = { status, json: text(json, length) };
  },
  /** @type {(name: number, nameLength: number, offset: number, length: number) => number} */
  fetch(name, nameLength, offset, length) {
    if (call.hostFault) return HOST_FAILED;
    try {
      const piece = read(text(name, nameLength), offset, length, (bytes) => {
        call.fetched += bytes;
        postMessage({ fetched: call.fetched });
      });
      if (typeof piece === "number") return piece;
      inbox = piece.bytes;
      return piece.size;
    } catch (error) {
      call.hostFault = /** @type {Error} */ (error).message;
      return HOST_FAILED;
    }
  },
};

/**
 * The reply of an export, if it makes one.
 * @param {() => void} exported
 * @returns {Reply | undefined}
 */
function replyOf(exported) {
  call = { fetched: 0 };
  exported();
  const { reply, hostFault } = call;
  if (reply?.status !== 500) return reply;
  forget();
  return hostFault ? { status: 500, json: JSON.stringify({ error: hostFault }) } : reply;
}

/** Gives a warning if there should be a table, and it does not open. */
async function start() {
  const response = await fetch(new URL("spicy-nim.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the host answers with status ${response.status} for spicy-nim.wasm`);
  // Compiling while it streams would need the host to know the media type.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), { worker: imports });
  library = /** @type {typeof library} */ (instance.exports);
  const failure = hasTable ? replyOf(library.open_table) : undefined;
  if (!failure) return undefined;
  return `The table is not in use: ${JSON.parse(failure.json).error}. Theorems and the solver still answer.`;
}

const started = start();

addEventListener("message", async ({ data: question }) => {
  try {
    const warning = await started;
    inbox = new TextEncoder().encode(question);
    postMessage({ ...replyOf(library.ask), warning });
  } catch (error) {
    const isTrap = error instanceof WebAssembly.RuntimeError;
    const cause = isTrap ? "it may have run out of memory" : /** @type {Error} */ (error).message;
    postMessage({ crash: `the solver has stopped: ${cause}` });
  }
});
