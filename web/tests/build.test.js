// scripts/build-site.sh, run again over a site: it loses no table.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { setting } from "./hosts.js";

const SCRIPT = fileURLToPath(new URL("../../scripts/build-site.sh", import.meta.url));

/** A directory with a site in it, whose table was generated in place, to total 14. */
function workspace() {
  const cwd = mkdtempSync(`${setting("FIXTURES")}/build-`);
  const program = (...args) =>
    execFileSync(setting("SPICY_NIM"), args, { cwd, encoding: "utf8", stdio: "pipe" });
  const generate = (table, total, ...flags) =>
    program("generate", "--table", table, "--max-total", `${total}`, ...flags);
  cpSync(`${setting("FIXTURES")}/bare`, `${cwd}/site`, { recursive: true });
  generate("site/table", 14);
  return {
    cwd,
    generate,
    build: (...table) => spawnSync(SCRIPT, ["site", ...table], { cwd, encoding: "utf8" }),
    /** Fails if the table is damaged. */
    totalOf(table) {
      program("verify", "--table", table);
      return JSON.parse(program("info", "--table", table, "--format", "jsonl")).max_total;
    },
    usesTable: () => readFileSync(`${cwd}/site/settings.js`, "utf8").includes("hasTable = true"),
  };
}

test("a table that holds less, or is not whole, never replaces the site's", () => {
  const { cwd, generate, build, totalOf } = workspace();
  generate("small", 9);
  generate("misere", 16, "--misere");
  generate("bounded", 16, "--bland-rows", "2");
  generate("broken", 16);
  const part = readdirSync(`${cwd}/broken`).find((name) => name.endsWith(".part"));
  rmSync(`${cwd}/broken/${part}`);
  for (const table of ["small", "misere", "bounded", "broken"]) {
    const { status, stderr } = build(table);
    assert.equal(status, 2, table);
    assert.match(stderr, table === "broken" ? /not whole/ : /move that table away/);
  }
  generate("large", 16);
  writeFileSync(`${cwd}/site/table/spicy-nim-checkpoint.json`, "");
  assert.match(build("large").stderr, /unfinished run/);
  rmSync(`${cwd}/site/table/spicy-nim-checkpoint.json`);
  assert.equal(totalOf("site/table"), 14);
});

test("a larger table replaces it, even from a folder within it, and stays whole", () => {
  const { generate, build, totalOf, usesTable } = workspace();
  generate("site/table/v2", 16);
  assert.equal(build("site/table/v2").status, 0);
  assert.deepEqual([totalOf("site/table"), totalOf("site/table/v2"), usesTable()], [16, 16, true]);
});

test("an update that names no table, or the site's own, keeps it in use", () => {
  const { build, totalOf, usesTable } = workspace();
  for (const table of [["site/table"], []]) {
    assert.equal(build(...table).status, 0);
    assert.deepEqual([totalOf("site/table"), usesTable()], [14, true]);
  }
});
