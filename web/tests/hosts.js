// The ways to run the page, each on a free port of this machine.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { pathOf } from "./browser.js";

/** @typedef {{ url: string, stop: () => void }} Host */

/** @param {string} name */
export function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`$${name} is not set; scripts/check-page.sh sets it`);
  return value;
}

/**
 * `spicy-nim serve`.
 * @param {string} program
 * @param {string[]} flags
 * @param {string} [cwd]
 */
export async function serve(program, flags, cwd) {
  const child = spawn(program, ["serve", "--port", "0", ...flags], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  for await (const line of createInterface(child.stdout)) {
    return { url: line.slice(line.indexOf("http://")), stop: () => void child.kill(), pid: child.pid };
  }
  throw new Error("the server did not start");
}

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const BASE = "/some/where/";

/**
 * A static host, with the site under a path. It compresses whole files, and notes what it sends.
 * @param {string} dir
 * @param {object} faults they may be changed while it runs
 * @param {"ignored" | "compressed" | "unsized"} [faults.ranges]
 * @param {(name: string, bytes: Buffer) => Buffer | null} [faults.alter]
 * @param {(name: string, request: any, response: any) => unknown} [faults.intercept] true if it has taken the request
 */
export async function hostFiles(dir, faults = {}) {
  /** @type {{ name: string, bytes: number, isRange: boolean }[]} */
  const sent = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.slice(BASE.length) || "index.html";
    if (faults.intercept?.(name, request, response)) return;
    const range =
      faults.ranges === "ignored" ? null : /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    const file = pathname.startsWith(BASE) && (await open(join(dir, name)).catch(() => null));
    if (!file) return response.writeHead(404).end();
    const { size } = await file.stat();
    const [first, last] = range ? [Number(range[1]), Math.min(Number(range[2]), size - 1)] : [0, size - 1];
    const { buffer } = await file.read({
      buffer: Buffer.alloc(Math.max(last + 1 - first, 0)),
      position: first,
    });
    await file.close();
    const bytes = faults.alter ? faults.alter(name, buffer) : buffer;
    if (!bytes || first > last) return response.writeHead(bytes ? 416 : 404).end();

    const isCompressed = range
      ? faults.ranges === "compressed"
      : /gzip/.test(request.headers["accept-encoding"] ?? "");
    const body = isCompressed ? gzipSync(bytes) : bytes;
    response.setHeader("Content-Type", MEDIA_TYPES[extname(name)] ?? "application/octet-stream");
    if (isCompressed) response.setHeader("Content-Encoding", "gzip");
    if (range)
      response.setHeader(
        "Content-Range",
        `bytes ${first}-${last}/${faults.ranges === "unsized" ? "*" : size}`,
      );
    sent.push({ name, bytes: body.length, isRange: Boolean(range) });
    return response.writeHead(range ? 206 : 200).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}${BASE}`, stop, sent };
}

/** A real nginx, with the site under a path, and with gzip on for every kind of file. @param {string} dir */
export async function nginx(dir) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const work = mkdtempSync(`${setting("FIXTURES")}/nginx-`);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${work}/${use};`,
  );
  const types = Object.entries(MEDIA_TYPES).map(([ending, type]) => `${type} ${ending.slice(1)};`);
  writeFileSync(
    `${work}/nginx.conf`,
    `daemon off; master_process off; pid ${work}/pid; events {}
    http {
      ${temporary.join(" ")}
      types { ${types.join(" ")} }
      default_type application/octet-stream;
      gzip on; gzip_types *; gzip_comp_level 6;
      log_format sent '$uri $status $body_bytes_sent';
      access_log ${work}/sent sent;
      server { listen 127.0.0.1:${port}; location ${BASE} { alias ${dir}/; } }
    }`,
  );
  const child = spawn(pathOf("nginx"), ["-e", "stderr", "-c", `${work}/nginx.conf`], { stdio: "inherit" });
  const url = `http://127.0.0.1:${port}${BASE}`;
  while (!(await fetch(url, { method: "HEAD" }).catch(() => null))) {
    if (child.exitCode !== null) throw new Error("nginx did not start");
    await sleep(20);
  }
  const sent = () =>
    readFileSync(`${work}/sent`, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(" "))
      .map(([name, status, bytes]) => ({ name, status: Number(status), bytes: Number(bytes) }));
  return { url, stop: () => void child.kill(), sent };
}
