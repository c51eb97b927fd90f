// Measures the explorer. It needs Chromium, and `npm ci` in this folder.
//
// Usage: node web/benchmark.js PROGRAM TABLE [HOSTED]
// TABLE reaches total 70, and is served. HOSTED, meant to be of total 100, is read by the static site.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { Agent, get } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { askAll, launch, visit } from "./tests/browser.js";
import { hostFiles, serve } from "./tests/hosts.js";

const [program, table, hosted] = process.argv.slice(2);
if (!table) throw new Error("usage: node web/benchmark.js PROGRAM TABLE [HOSTED]");

let seed = 1;
/** From 0 to `count` − 1, by Park and Miller's generator. @param {number} count */
function random(count) {
  seed = (seed * 48271) % 2147483647;
  return seed % count;
}

/** A cold position with 3 to 7 bland rows, 2 to 5 spicy ones, and 25 to 50% spicy sticks. @param {number} total */
function position(total) {
  /** @type {(sticks: number, rows: number) => number[]} */
  const cut = (sticks, rows) => {
    const ends = [0, sticks, ...Array.from({ length: rows - 1 }, () => 1 + random(sticks - 1))].sort(
      (a, b) => a - b,
    );
    return ends.slice(1).map((end, row) => end - ends[row]);
  };
  const spicy = Math.floor(total / 4) + random(Math.floor(total / 4));
  return `(${cut(total - spicy, 3 + random(5))};${cut(spicy, 2 + random(4))})`;
}

/** @type {(values: number[], unit: string) => string} */
function spread(values, unit) {
  const sorted = values.toSorted((a, b) => a - b);
  return `median ${sorted[values.length >> 1].toFixed(1)} ${unit}, worst ${sorted.at(-1)?.toFixed(1)} of ${values.length}`;
}

/** @type {(count: number, work: () => Promise<unknown>) => Promise<string>} */
async function time(count, work) {
  const times = [];
  while (times.length < count) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return spread(times, "ms");
}

/** @param {{ bytes: number }[]} sent */
const kilobytes = (sent) => sent.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;

async function measureServer() {
  const server = await serve(program, ["--table", table]);
  const agent = new Agent({ keepAlive: true });
  /** @param {number} total */
  const ask = (total) =>
    new Promise((done, fail) => {
      get(`${server.url}api/position?position=${position(total)}`, { agent }, (response) => {
        if (response.statusCode === 200) response.resume().on("end", done);
        else fail(new Error(`status ${response.statusCode}`));
      }).on("error", fail);
    });
  try {
    console.log(`served, total 60 with all moves: ${await time(500, () => ask(60))}`);
    for (const round of [1, 2, 3]) {
      const [seconds, clients] = [4, 8];
      const end = performance.now() + 1000 * seconds;
      let answered = 0;
      const client = async () => {
        for (; performance.now() < end; answered++) await ask(70);
      };
      await Promise.all(Array.from({ length: clients }, client));
      const memory =
        Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) >> 10;
      console.log(
        `served, total 70, round ${round}: ${Math.round(answered / seconds)} requests a second, in ${memory} MiB`,
      );
    }
  } finally {
    server.stop();
  }
}

/** @param {string} site */
async function measureSite(site) {
  const build = (/** @type {string[]} */ ...more) =>
    execFileSync(fileURLToPath(new URL("../scripts/build-site.sh", import.meta.url)), [site, ...more]);
  build();
  const [browser, host] = [await launch(), await hostFiles(site)];
  const page = await browser.newPage();
  /** @type {(total: number, brief: string) => Promise<Analysis>} */
  const ask = async (total, brief) => {
    const [answer] = await askAll(page, "position", [{ position: position(total), brief }]);
    if (!["P", "N"].includes(answer.outcome)) throw new Error(JSON.stringify(answer));
    return answer;
  };
  try {
    await visit(page, host.url);
    console.log(`static, first load with gzip: ${kilobytes(host.sent).toFixed(0)} kB`);
    console.log(`static with no table, total 60 with all moves: ${await time(100, () => ask(60, ""))}`);
    if (!hosted) return;

    symlinkSync(resolve(hosted), join(site, "table"));
    build(hosted);
    const { max_total } = JSON.parse(readFileSync(join(hosted, "spicy-nim-manifest.json"), "utf8")).table;
    for (const [brief, what] of [
      ["true", "lookup"],
      ["", "position with all moves"],
    ]) {
      const [sizes, counts] = /** @type {number[][]} */ ([[], []]);
      while (sizes.length < (brief ? 15 : 5)) {
        host.sent.length = 0;
        await visit(page, host.url);
        if ((await ask(max_total, brief)).source !== "table") continue;
        // This counts the manifest too, which the visit has fetched.
        const fetched = host.sent.filter(({ name }) => name.startsWith("table/"));
        sizes.push(kilobytes(fetched));
        counts.push(fetched.length);
      }
      console.log(
        `hosted, total ${max_total}, first cold ${what}: ${spread(sizes, "kB")}; ${spread(counts, "requests")}`,
      );
    }
  } finally {
    host.stop();
    await browser.close();
  }
}

await measureServer();
const work = mkdtempSync(join(tmpdir(), "spicy-nim-"));
await measureSite(join(work, "site")).finally(() => rmSync(work, { recursive: true }));
