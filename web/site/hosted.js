// The files of the table beside the page. The library reads as it computes, so every request is synchronous,
// which only a worker may be. It also tests every checksum: nothing that is fetched here is trusted.

/** The library reads the same list of frames for each frame on it. */
const MOST_KEPT_BYTES = 16 << 20;

/** A file that is not there, or ends before the range. The library has words for both. */
export const MISSING = -1;
export const CUT_SHORT = -2;

/** @typedef {{ size: number, bytes: Uint8Array }} Piece `size` is that of the whole file */

/** @type {Map<string, Piece>} */
const kept = new Map();
let keptBytes = 0;
/** A fault of the host's that every ranged request would meet again, each time with a whole part. */
let lastingFault = "";

/** Drops what was fetched, so that a table that has been mended is seen. */
export function forget() {
  kept.clear();
  keptBytes = 0;
}

/**
 * A range of a file, or with `length` 0 all of it. Throws, in words for a visitor, if the host fails.
 * @param {string} name
 * @param {number} offset
 * @param {number} length
 * @param {(bytes: number) => void} onFetched
 * @returns {Piece | typeof MISSING | typeof CUT_SHORT}
 */
export function read(name, offset, length, onFetched) {
  const range = length > 0 ? `bytes=${offset}-${offset + length - 1}` : "";
  const known = kept.get(name + range);
  if (known) return known;
  const request = send(name, range);
  if (request.status === 404) return MISSING;
  if (request.status === 416) return CUT_SHORT;
  if (request.status >= 300)
    throw new Error(`the host answers with status ${request.status} for table/${name}`);
  const bytes = new Uint8Array(request.response);
  onFetched(bytes.length);
  if (!range) return { size: bytes.length, bytes };

  const piece = { size: sizeOfFile(request, name, offset), bytes };
  if (keptBytes > MOST_KEPT_BYTES) forget();
  kept.set(name + range, piece);
  keptBytes += bytes.length;
  return piece;
}

/**
 * @param {string} name
 * @param {string} range
 */
function send(name, range) {
  if (range && lastingFault) throw new Error(lastingFault);
  const request = new XMLHttpRequest();
  request.open("GET", new URL(`table/${name}`, import.meta.url), false);
  request.responseType = "arraybuffer";
  // The browser's cache could mix the files of two tables, and would hide a host that ignores ranges.
  request.setRequestHeader("Cache-Control", "no-cache");
  if (range) request.setRequestHeader("Range", range);
  try {
    request.send();
  } catch {
    // Chromium drops a compressed reply to a range request, and does not say that this is why.
    const other = range ? ", or the host compresses its replies to range requests" : "";
    throw new Error(`table/${name} cannot be fetched: the network is down${other}`);
  }
  return request;
}

/**
 * @param {XMLHttpRequest} request
 * @param {string} name
 * @param {number} offset
 */
function sizeOfFile(request, name, offset) {
  const [, first, size] =
    /^bytes (\d+)-\d+\/(\d+)$/.exec(request.getResponseHeader("Content-Range") ?? "") ?? [];
  const encoding = request.getResponseHeader("Content-Encoding") ?? "identity";
  if (request.status === 206 && Number(first) === offset && encoding === "identity") return Number(size);
  // Some hosts answer for a missing file with a page of their own.
  if (request.getResponseHeader("Content-Type")?.startsWith("text/html")) {
    throw new Error(`table/${name} is missing: the host sends a page in its place`);
  }
  const fault =
    encoding === "identity" ? "ignores HTTP range requests" : "compresses its replies to range requests";
  lastingFault = `this site's host ${fault}, so the table cannot be read a piece at a time`;
  throw new Error(lastingFault);
}
