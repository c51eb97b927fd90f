// Runs the WebAssembly module. src/explore/worker.rs is the other side of each import and export.

import { checkRanges, forget, readRange, readWhole, sizeOf, warning } from "./hosted.js";
import { hasTable } from "./settings.js";

const HOST_FAILED = -3;

/** @type {{ memory: WebAssembly.Memory, ask(): void, use_table(): void }} */
let library;
/** @type {Uint8Array} */
let inbox = new Uint8Array();
/** What the question under way has come to. @type {{ fetched: number, hostFault?: string, reply?: Reply }} */
let call = { fetched: 0 };

/** @type {(at: number, length: number) => Uint8Array} */
const memory = (at, length) => new Uint8Array(library.memory.buffer, at >>> 0, length >>> 0);
/** @type {(at: number, length: number) => string} */
const text = (at, length) => new TextDecoder().decode(memory(at, length));

/** @param {number} bytes */
function onFetched(bytes) {
  call.fetched += bytes;
  postMessage({ fetched: call.fetched });
}

/** Once the host has failed, the rest of the question does not wait for it. @param {() => number} request */
function unlessFailed(request) {
  try {
    if (!call.hostFault) return request();
  } catch (error) {
    call.hostFault = /** @type {Error} */ (error).message;
  }
  return HOST_FAILED;
}

const imports = {
  inbox_len: () => inbox.length,
  /** @type {(to: number) => void} */
  copy_inbox: (to) => memory(to, inbox.length).set(inbox),
  /** @type {(status: number, json: number, length: number) => void} */
  respond(status, json, length) {
    call.reply = { status, json: text(json, length) };
  },
  /** @type {(name: number, nameLength: number) => number} */
  size: (name, nameLength) => unlessFailed(() => sizeOf(text(name, nameLength), onFetched)),
  /** @type {(name: number, nameLength: number, offset: number, length: number) => number} */
  fetch: (name, nameLength, offset, length) =>
    unlessFailed(() => {
      const file = text(name, nameLength);
      const read = length > 0 ? readRange(file, offset, length, onFetched) : readWhole(file, onFetched);
      if (typeof read === "number") return read;
      inbox = "bytes" in read ? read.bytes : read;
      return 0;
    }),
};

/** @param {Blob} module */
async function start(module) {
  const { instance } = await WebAssembly.instantiate(await module.arrayBuffer(), { worker: imports });
  library = /** @type {typeof library} */ (instance.exports);
  if (hasTable) library.use_table();
}

/** @type {(question: string) => Reply | undefined} */
function replyTo(question) {
  call = { fetched: 0 };
  inbox = new TextEncoder().encode(question);
  library.ask();
  const { reply, hostFault } = call;
  if (reply?.status !== 500) return reply && { ...reply, warning: warning() };
  if (hostFault) return { status: 500, json: JSON.stringify({ error: hostFault, table: true }) };
  forget();
  return reply;
}

addEventListener("message", async ({ data: { question, module } }) => {
  postMessage({ fetched: 0 });
  try {
    if (!library) await start(module);
    await checkRanges();
    postMessage(replyTo(question));
  } catch {
    const crash = library
      ? "the solver has stopped: it may have run out of memory"
      : "the solver cannot be loaded: spicy-nim.wasm arrived cut short or changed, or this browser cannot run it";
    postMessage({ crash });
  }
});
