// Chromium, and what a visitor does in it.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

/** For one step, on a machine that is busy with other work. */
export const PATIENCE_MS = 120_000;

export const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 390, height: 720 }, hasTouch: true },
};

/** @param {string} program */
export const pathOf = (program) =>
  execFileSync("sh", ["-c", `PATH=$PATH:/usr/sbin; command -v ${program}`], { encoding: "utf8" }).trim();

export function launch() {
  const executablePath = pathOf("chromium");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-first-run",
    ],
  });
}

/** Waits until the page has nothing more to do. @param {Page} page */
export const settled = (page) => page.locator('main[aria-busy="false"]').waitFor();

/** @type {(page: Page, url: string) => Promise<void>} */
export async function visit(page, url) {
  await page.goto(url);
  await settled(page);
}

/** Clicks a button or a link. @type {(page: Page, name: string) => Promise<void>} */
export async function press(page, name) {
  const named = { name, exact: true };
  await page.getByRole("button", named).or(page.getByRole("link", named)).first().click();
  await settled(page);
}

/** @type {(page: Page, selector: string) => Promise<string>} */
export const textOf = (page, selector) => page.locator(selector).innerText();

/** The position on the board. @param {Page} page */
export const shownPosition = (page) => textOf(page, ".board-head .notation");

/**
 * Puts questions straight to the page's engine.
 * @type {(page: Page, topic: string, queries: Record<string, string>[]) => Promise<any[]>}
 */
export function askAll(page, topic, queries) {
  const given = (query) => Object.entries(query).filter(([, value]) => value !== "");
  const questions = queries.map((query) =>
    `${topic}?${new URLSearchParams(given(query))}`.replaceAll("+", "%20"),
  );
  return page.evaluate(async (questions) => {
    const { ask } = await import(new URL("engine.js", location.href).href);
    const answers = [];
    for (const question of questions) {
      answers.push(JSON.parse((await ask(question, new AbortController().signal, () => {})).json));
    }
    return answers;
  }, questions);
}
