// Hosts that fail or change: the page tells it in plain words, gives no wrong answer, and recovers with no reload.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { askAll, textOf, visit } from "./browser.js";
import { hostFiles, serve, setting } from "./hosts.js";
import { forEachVisitor } from "./visitor.js";

/** In the table, and settled by no theorem. */
const STORED = "(3,5,8;6,4,1)";
/** What only a programmer, or the table's owner, could use. */
const JARGON = /Unexpected|JSON|TypeError|WebAssembly|spicy-nim [a-z]|generate/;

const generate = (table, total, ...flags) =>
  execFileSync(setting("SPICY_NIM"), ["generate", "--table", table, "--max-total", `${total}`, ...flags], {
    stdio: "pipe",
  });
const isPart = (name) => name.endsWith(".part");

/** A copy of the site, with a table of its own. */
function siteWith(total) {
  const site = mkdtempSync(`${setting("FIXTURES")}/recovery-`);
  cpSync(`${setting("FIXTURES")}/site`, site, {
    recursive: true,
    filter: (path) => !path.endsWith("/table"),
  });
  generate(`${site}/table`, total);
  return site;
}

forEachVisitor((visitor, mode) => {
  const { open, press, shows, sees, enter } = visitor;

  async function openHost(t, starting, query = `position=${STORED}`) {
    const host = await starting;
    t.after(host.stop);
    await visit(visitor.page, `${host.url}?${query}`);
    return host;
  }
  const hostOf = (site) =>
    mode === "served" ? serve(setting("SPICY_NIM"), ["--table", `${site}/table`]) : hostFiles(site);
  const openFaulty = (t, faults, query) =>
    openHost(t, hostFiles(`${setting("FIXTURES")}/site`, faults), query);
  const answersBy = (source) => shows(".verdict", new RegExp(`^Non-null\\s+by ${source}`));
  async function tells(selector, pattern) {
    await shows(selector, pattern);
    assert.doesNotMatch(await textOf(visitor.page, selector), JARGON);
  }

  test("an open page follows a table that is extended, and then replaced", async (t) => {
    const site = siteWith(20);
    await openHost(t, hostOf(site));
    await answersBy("solver");
    generate(`${site}/table`, 30);
    await press("Solve");
    await answersBy("table");
    rmSync(`${site}/table`, { recursive: true });
    generate(`${site}/table`, 28, "--compact");
    await enter("Position", "(3,5,9;6,4,1)");
    await shows(".verdict", /by table/);
    await shows("#warning", /^$/);
    await press("Census");
    await shows(".caption", /to 28 sticks/);
  });

  test("with a damaged part it warns and solves, and takes up the table once that is mended", async (t) => {
    const site = siteWith(28);
    await openHost(t, hostOf(site), "view=census");
    const parts = readdirSync(`${site}/table`)
      .filter(isPart)
      .map((name) => `${site}/table/${name}`);
    const sound = parts.map((path) => readFileSync(path));
    for (const [at, path] of parts.entries()) writeFileSync(path, Buffer.alloc(sound[at].length, 7));
    await press("Explore");
    await enter("Position", STORED);
    await answersBy("solver");
    await tells("#warning", /table is not in use.*damaged/);
    await press("Play from here");
    await press("Hint");
    await shows(".hint", /To win/);
    await press("Explore");
    for (const [at, path] of parts.entries()) writeFileSync(path, sound[at]);
    await press("Try again");
    await answersBy("table");
    await shows("#warning", /^$/);
  });

  if (mode === "served") {
    const FAILURES = {
      "a page of its own": (route) =>
        route.fulfill({ status: 502, contentType: "text/html", body: "<h1>Bad gateway</h1>" }),
      "half an answer": (route) => route.fulfill({ body: '{"best":{"posi' }),
      nothing: (route) => route.abort(),
    };
    test("one request that fails on the computer's turn is sent again", async () => {
      await visitor.page.route("**/api/advice*", FAILURES.nothing, { times: 1 });
      await open({ view: "play", played: "1:1" });
      await shows("h1", /Your move/);
    });
    for (const [what, fail] of Object.entries(FAILURES)) {
      test(`a proxy that goes on sending ${what} gets plain words, and Try again`, async () => {
        await visitor.page.route("**/api/advice*", fail);
        await open({ view: "play", played: "1:1" });
        await tells(".problem", /server|cut short/);
        await sees(".problem");
        await visitor.page.unrouteAll();
        await press("Try again");
        await shows("h1", /Your move/);
      });
    }
    return;
  }

  /** Takes the first request for a file that matches. */
  function once(pattern, act) {
    let isDone = false;
    return (name, request, response) => {
      if (isDone || !pattern.test(name)) return false;
      isDone = true;
      return act(request, response);
    };
  }
  const unavailable = (_, response) => response.writeHead(503).end();
  const PASSING = {
    "one 503 for the manifest": { intercept: once(/manifest/, unavailable) },
    "one 503 for the module": { intercept: once(/wasm/, unavailable) },
    "one whole part for a range": { intercept: once(/part$/, (request) => !delete request.headers.range) },
    "ranges with no size": { ranges: "unsized" },
  };
  for (const [fault, faults] of Object.entries(PASSING)) {
    test(`${fault} goes unnoticed`, async (t) => {
      await openFaulty(t, faults);
      await press("Solve");
      await answersBy("table");
      await shows("#warning", /^$/);
    });
  }

  const LASTING = {
    "compresses ranges": [{ ranges: "compressed" }, /compresses its replies/],
    "lacks the manifest": [
      { alter: (name, bytes) => (name.includes("manifest") ? null : bytes) },
      /manifest is missing/,
    ],
    "lacks the parts": [
      { alter: (name, bytes) => (isPart(name) ? null : bytes) },
      /\.part: damaged: it is missing/,
    ],
    hangs: [{ intercept: isPart }, /does not send .* in time/],
  };
  for (const [fault, [faults, message]] of Object.entries(LASTING)) {
    test(`a host that ${fault} gets a warning, the solver answers, and Try again ends it`, async (t) => {
      const changing = { ...faults };
      await openFaulty(t, changing);
      await tells("#warning", message);
      await answersBy("solver");
      for (const name of Object.keys(changing)) delete changing[name];
      await press("Try again");
      await answersBy("table");
    });
  }

  test("a host that ignores ranges has its census shown, and sends one part at most", async (t) => {
    const site = siteWith(20);
    generate(`${site}/table`, 30);
    const parts = new Set();
    const intercept = (name) => void (isPart(name) && parts.add(name));
    await openHost(t, hostFiles(site, { ranges: "ignored", intercept }), "view=census");
    assert.equal(await visitor.page.locator("tbody tr").count(), 31);
    await press("Explore");
    await enter("Position", STORED);
    await shows(".verdict", /^Non-null/);
    await tells("#warning", /ignores HTTP range requests/);
    assert.equal(parts.size, 1);
  });

  test("a bit that is flipped in any one read never gives a wrong answer", async (t) => {
    let reads = 0;
    let spoilt = -1;
    const alter = (name, bytes) => {
      // A read of one byte is only for the size of its file.
      if (name.startsWith("table/") && bytes.length > 1 && reads++ === spoilt) bytes[bytes.length - 3] ^= 4;
      return bytes;
    };
    const host = await openFaulty(t, { alter }, "");
    const ask = async () =>
      (await askAll(visitor.page, "position", [{ position: STORED, brief: "true" }]))[0];
    assert.equal((await ask()).source, "table");
    const count = reads;
    let refusals = 0;
    for (spoilt = 0; spoilt < count; spoilt++) {
      reads = 0;
      await visit(visitor.page, host.url);
      const { outcome, error } = await ask();
      // The library reads a table again before it calls it damaged, so a passing fault may heal at once.
      assert.ok(outcome === "N" || /damaged/.test(error), `read ${spoilt}: ${error}`);
      refusals += Number(Boolean(error));
      assert.equal((await ask()).outcome, "N");
    }
    assert.ok(refusals > 0);
  });

  const CUT = {
    missing: [() => null, /status 404 for spicy-nim\.wasm/],
    "cut short": [(bytes) => bytes.subarray(0, 5000), /cut short/],
  };
  for (const [fault, [change, message]] of Object.entries(CUT)) {
    test(`a module that is ${fault} gets plain words, and Try again`, async (t) => {
      const faults = { alter: (name, bytes) => (name.endsWith(".wasm") ? change(bytes) : bytes) };
      await openFaulty(t, faults);
      await tells(".problem", message);
      await sees(".problem");
      delete faults.alter;
      await press("Try again");
      await answersBy("table");
    });
  }
});
