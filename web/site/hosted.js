// The files of the table beside the page. The library reads as it computes, so its requests are synchronous,
// which only a worker's may be. It also tests every checksum: nothing that is fetched here is trusted.

/** The library reads the same list of frames for each frame on it. */
const MOST_KEPT_BYTES = 16 << 20;
/** For one request. A piece is some kilobytes. */
const PATIENCE_MS = 8000;

/** A file that is not there, or ends before the range. The library has words for both. */
export const MISSING = -1;
export const CUT_SHORT = -2;

const IGNORES_RANGES = "this site's host ignores HTTP range requests";

/** @typedef {{ size?: number, bytes: Uint8Array }} Piece `size` is that of the whole file, if the host tells it */
/** @typedef {typeof MISSING | typeof CUT_SHORT} Absent */
/** @typedef {(bytes: number) => void} OnFetched */

/** By file and range. @type {Map<string, Piece>} */
const kept = new Map();
let keptBytes = 0;
/** The text of each file that is read whole, such as the manifest, as it last was. @type {Map<string, string>} */
const texts = new Map();
/**
 * A file that the host sent whole in the place of a range. It is used, which is enough to open the table and read
 * its census, but no other is asked for: each could be many megabytes.
 * @type {{ name: string, bytes: Uint8Array } | undefined}
 */
let unranged;

/** Drops what was fetched, so that a table that has been mended or replaced is seen. */
export function forget() {
  kept.clear();
  keptBytes = 0;
  unranged = undefined;
}

/** Tells whether the host still ignores ranges, if it has. Unlike a synchronous request, this reads no body. */
export async function checkRanges() {
  if (!unranged) return;
  const response = await fetch(addressOf(unranged.name), {
    headers: { Range: "bytes=0-0" },
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => undefined);
  response?.body?.cancel();
  if (response?.status === 206) unranged = undefined;
}

export const warning = () =>
  unranged && `The table is only partly in use: ${IGNORES_RANGES}. Theorems and the solver answer the rest.`;

/**
 * A whole file as it is now. This and the two below throw, in words for a visitor, if the host fails.
 * @type {(name: string, onFetched: OnFetched) => Uint8Array | Absent}
 */
export function readWhole(name, onFetched) {
  const reply = send(name, "", onFetched);
  if (typeof reply === "number") return reply;
  const text = new TextDecoder().decode(reply.bytes);
  if ((texts.get(name) ?? text) !== text) forget();
  texts.set(name, text);
  return reply.bytes;
}

/** @type {(name: string, offset: number, length: number, onFetched: OnFetched) => Piece | Absent} */
export function readRange(name, offset, length, onFetched) {
  const range = `bytes=${offset}-${offset + length - 1}`;
  const known = kept.get(name + range);
  if (known) return known;
  if (!unranged) {
    const reply = send(name, range, onFetched);
    if (typeof reply === "number") return reply;
    if (reply.request.status === 206) return keep(name + range, pieceOf(reply, name, offset));
    unranged = { name, bytes: reply.bytes };
  }
  if (unranged.name !== name) throw new Error(IGNORES_RANGES);
  return { size: unranged.bytes.length, bytes: unranged.bytes.subarray(offset, offset + length) };
}

/** @type {(name: string, onFetched: OnFetched) => number} */
export function sizeOf(name, onFetched) {
  const first = readRange(name, 0, 1, onFetched);
  if (typeof first === "number") return first;
  if (first.size !== undefined) return first.size;
  // A host may answer `bytes 0-0/*`. The size is then the first offset that has no byte.
  /** @param {number} offset */
  const hasByte = (offset) => {
    const piece = readRange(name, offset, 1, onFetched);
    return typeof piece !== "number" && piece.bytes.length > 0;
  };
  let last = 0;
  for (let step = 2 ** 31; step >= 1; step /= 2) if (hasByte(last + step)) last += step;
  return last + 1;
}

/** @type {(key: string, piece: Piece) => Piece} */
function keep(key, piece) {
  if (keptBytes > MOST_KEPT_BYTES) forget();
  kept.set(key, piece);
  keptBytes += piece.bytes.length;
  return piece;
}

/** @param {string} name */
const addressOf = (name) => new URL(`table/${name}`, import.meta.url);

/** @typedef {{ request: XMLHttpRequest, bytes: Uint8Array }} Sent */

/** @type {(name: string, range: string, onFetched: OnFetched) => Sent | Absent} */
function send(name, range, onFetched) {
  const request = new XMLHttpRequest();
  request.open("GET", addressOf(name), false);
  request.responseType = "arraybuffer";
  request.timeout = PATIENCE_MS;
  // The browser's cache could mix the files of two tables, and would hide a host that ignores ranges.
  request.setRequestHeader("Cache-Control", "no-cache");
  if (range) request.setRequestHeader("Range", range);
  try {
    request.send();
  } catch (error) {
    if (/** @type {Error} */ (error).name === "TimeoutError")
      throw new Error(`the host does not send table/${name} in time`);
    // Chromium drops a compressed reply to a range request, and does not say that this is why.
    const other = range ? ", or the host compresses its replies to range requests" : "";
    throw new Error(`table/${name} cannot be fetched: the connection is lost${other}`);
  }
  if (request.status === 404) return MISSING;
  if (request.status === 416) return CUT_SHORT;
  if (request.status >= 300)
    throw new Error(`the host answers with status ${request.status} for table/${name}`);
  // Some hosts answer for a missing file with a page of their own.
  if (request.getResponseHeader("Content-Type")?.startsWith("text/html"))
    throw new Error(`table/${name} is missing: the host sends a page in its place`);
  const bytes = new Uint8Array(request.response);
  onFetched(bytes.length);
  return { request, bytes };
}

/** @type {(reply: Sent, name: string, offset: number) => Piece} */
function pieceOf({ request, bytes }, name, offset) {
  if ((request.getResponseHeader("Content-Encoding") ?? "identity") !== "identity")
    throw new Error("this site's host compresses its replies to range requests");
  const [, first, size] =
    /^bytes (\d+)-\d+\/(\d+|\*)$/.exec(request.getResponseHeader("Content-Range") ?? "") ?? [];
  if (Number(first) !== offset)
    throw new Error(`the host sends another range of table/${name} than it is asked for`);
  return { size: size === "*" ? undefined : Number(size), bytes };
}
