// What only the static site has: the library as WebAssembly, and a table that is read over HTTP.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { askAll, launch, press, textOf, visit } from "./browser.js";
import { hostFiles, serve, setting } from "./hosts.js";

/** @import { Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

/** In the table, and settled by no theorem. */
const STORED = "(3,5,8;6,4,1)";

/** @type {Page} */
let page;
before(async () => {
  page = await (await launch()).newPage();
});
after(() => page.context().browser()?.close());

/** @type {(t: TestContext, site: string, query?: string, faults?: Parameters<typeof hostFiles>[1]) => ReturnType<typeof hostFiles>} */
async function openSite(t, site, query = "", faults = {}) {
  const host = await hostFiles(`${setting("FIXTURES")}/${site}`, faults);
  t.after(host.stop);
  await visit(page, `${host.url}?${query}`);
  return host;
}

/** The cells of each record. No cell of these files has a quote in it. @param {string} name */
function expected(name) {
  const text = readFileSync(new URL(`../../data/expected/${name}.csv`, import.meta.url), "utf8");
  const cells = (/** @type {string} */ line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
  return text
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => cells(line).map((cell) => cell.replaceAll('"', "")));
}

/** @type {(name: string, misere: string, maxTotal: number) => Record<string, string>[]} */
const expectedOutcomes = (name, misere, maxTotal) =>
  expected(name)
    .filter(([total]) => Number(total) <= maxTotal)
    .flatMap(([, position, cold, hot]) => [
      { position, misere, outcome: cold },
      { position: `${position}H`, misere, outcome: hot },
    ]);

/** Gives the answers. @param {Record<string, string>[]} cases */
async function checkOutcomes(cases) {
  assert.ok(cases.length > 50);
  const answers = await askAll(
    page,
    "position",
    cases.map(({ outcome, ...query }) => ({ ...query, brief: "true" })),
  );
  assert.deepEqual(
    cases.filter(({ outcome }, at) => answers[at].outcome !== outcome),
    [],
  );
  return answers;
}

test("with no table, WebAssembly gives the expected outcomes", async (t) => {
  await openSite(t, "bare");
  await checkOutcomes(
    ["positions", "positions-rows-3-2", "positions-rows-4-3", "positions-longest-5-3"].flatMap((name) =>
      expectedOutcomes(name, "", 80),
    ),
  );
  await checkOutcomes(expectedOutcomes("positions-misere", "true", 80));
  await checkOutcomes(
    expected("variants").flatMap(([position, take, , normal, misere]) => [
      { position, take, misere: "", outcome: normal },
      { position, take, misere: "true", outcome: misere },
    ]),
  );
  await press(page, "Census");
  assert.match(await textOf(page, "main"), /There is no table here/);
});

test("with no table, WebAssembly gives the expected completing rows", async (t) => {
  await openSite(t, "bare");
  const cases = expected("completions");
  // A variable that stays at 0 adds no row.
  const queries = cases.map(([pattern]) => ({ pattern: `x,${pattern}`, from: "0", to: "0" }));
  const answers = await askAll(page, "family", queries);
  assert.deepEqual(
    answers.map(({ rows }) => `${rows}`),
    cases.map(([, row]) => row),
  );
});

test("WebAssembly, with its 32-bit sizes, answers for huge rows as the program does", async (t) => {
  const server = await serve(setting("SPICY_NIM"), [], setting("FIXTURES"));
  t.after(server.stop);
  const shapes = [
    "N",
    "N,7",
    "1,N;N,2",
    "2,5,N;3,1",
    "4,N;6,4",
    "N,N,9;5,3",
    "3,4;N,2H",
    "5,6;3|N",
    "N + 3,4;2,2",
  ];
  const lengths = [2n ** 31n + 3n, 2n ** 32n, 2n ** 32n + 5n, 2n ** 64n - 1n];
  const positions = shapes.flatMap((shape) => lengths.map((length) => shape.replaceAll("N", `${length}`)));
  const rules = [
    { take: "", misere: "" },
    { take: "", misere: "true" },
    { take: "2,3,7", misere: "" },
  ];
  const queries = rules.flatMap((rule) =>
    positions.map((position) => ({ position, ...rule, brief: "true" })),
  );
  await visit(page, server.url);
  const native = await askAll(page, "position", queries);
  await openSite(t, "bare");
  assert.deepEqual(await askAll(page, "position", queries), native);
  assert.deepEqual(new Set(native.map(({ outcome }) => outcome)), new Set(["P", "N", "unknown"]));
});

test("the provers answer in WebAssembly as they do in the program", async (t) => {
  const server = await serve(setting("SPICY_NIM"), [], setting("FIXTURES"));
  t.after(server.stop);
  const proved = [
    ["4294967301,4294967306;6,4", /period 48/],
    ["4294967301,4294967306;6,4H", /period 48/],
    ["3,4294967304;4294967000,300,7", /automaton/],
    ["1,2,4294967310;4294967000,300,7", /automaton/],
    ["77,102;95,72,5,4,3", /subset sum/i],
    ["78,101;95,72,5,4,3", /subset sum/i],
  ];
  const queries = proved.map(([position]) => ({ position, brief: "true" }));
  await visit(page, server.url);
  const native = await askAll(page, "position", queries);
  await openSite(t, "bare");
  assert.deepEqual(await askAll(page, "position", queries), native);
  for (const [at, [, theorem]] of proved.entries()) assert.match(native[at].reason, theorem);
});

test("a hosted table gives the expected outcomes, and its parts are read only by range", async (t) => {
  const { sent } = await openSite(t, "site");
  await askAll(page, "position", [{ position: STORED, brief: "true" }]);
  const parts = () => sent.filter(({ name }) => name.endsWith(".part"));
  assert.ok(parts().reduce((sum, { bytes }) => sum + bytes, 0) < 20_000);
  const answers = await checkOutcomes(expectedOutcomes("positions", "", 40));
  assert.ok(answers.filter(({ source }) => source === "table").length > 100);
  assert.ok(parts().every(({ isRange }) => isRange));
});

test("stored tables of each format and form can be hosted", async (t) => {
  const queries = ["1,5", "2,4", "2,5", "4,4", "2,2,2", "1,2,4"].flatMap((bland) =>
    ["3,1", "3,1H", "3,2", "3,2H", "2,1,1"].map((spicy) => ({ position: `${bland};${spicy}` })),
  );
  await openSite(t, "bare");
  const outcomes = (answers) => answers.map(({ outcome, moves }) => [outcome, moves]);
  const solved = outcomes(await askAll(page, "position", queries));
  for (const fixture of ["1/plain", "1/compact", "2/plain", "2/compact", "2/extended"]) {
    const name = fixture.replace("/", "-");
    const site = `${setting("FIXTURES")}/${name}`;
    cpSync(`${setting("FIXTURES")}/site`, site, {
      recursive: true,
      filter: (path) => !path.endsWith("/table"),
    });
    cpSync(new URL(`../../data/fixtures/${fixture}`, import.meta.url), `${site}/table`, { recursive: true });
    await openSite(t, name);
    const answers = await askAll(page, "position", queries);
    assert.deepEqual(outcomes(answers), solved, fixture);
    assert.ok(answers.filter(({ source }) => source === "table").length > 5, fixture);
  }
});
