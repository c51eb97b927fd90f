// A visitor for each way of running the page: one at a desk with the server, and one on a phone with the static site.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, describe } from "node:test";
import { launch, PATIENCE_MS, press, SCREENS, settled, shownPosition, textOf, visit } from "./browser.js";
import { hostFiles, serve, setting } from "./hosts.js";

const HOSTS = {
  served: () => serve(setting("SPICY_NIM"), ["--table", `${setting("FIXTURES")}/table`]),
  static: () => hostFiles(`${setting("FIXTURES")}/site`),
};
/** With $SWAP_SCREENS, each host has the other screen. */
const PAIRS = Object.keys(HOSTS).map((mode, at) => [
  mode,
  Object.keys(SCREENS).at(process.env.SWAP_SCREENS ? 1 - at : at),
]);

/** It takes the general solver several seconds. */
export const HEAVY = "(14,15,16;14,13|12,11)";

export class Visitor {
  /** @type {import("playwright-core").Page} */
  page;
  url = "";

  constructor(screen) {
    this.isPhone = screen === "phone";
  }

  addressOf = (state) => `${this.url}?${new URLSearchParams(state)}`;
  open = (state) => visit(this.page, this.addressOf(state));
  press = (name) => press(this.page, name);
  shows = async (selector, pattern) => assert.match(await textOf(this.page, selector), pattern);
  boardIs = async (position) => assert.equal(await shownPosition(this.page), position);
  field = (label) => this.page.getByLabel(label, { exact: true });

  key = async (name) => {
    await this.page.keyboard.press(name);
    await settled(this.page);
  };

  enter = async (label, text) => {
    await this.field(label).fill(text);
    await this.key("Enter");
  };

  choose = async (name) => {
    await this.page.getByRole("radio", { name }).check();
    await settled(this.page);
  };

  /** Clicks or taps the place where an element is now, so many times, and waits for nothing in between. */
  hammer = async (locator, times) => {
    await locator.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await locator.boundingBox();
    const at = [x + width / 2, y + height / 2];
    const { touchscreen, mouse } = this.page;
    for (let done = 0; done < times; done++)
      await (this.isPhone ? touchscreen.tap(...at) : mouse.click(...at));
    await settled(this.page);
  };

  /** Asserts that an element is wholly on the screen, with nothing over its middle. */
  sees = async (selector) => {
    const isSeen = await this.page.locator(selector).evaluate((element) => {
      const { left, top, right, bottom, height } = element.getBoundingClientRect();
      const isWithin =
        height > 0 && left >= 0 && top >= -1 && right <= innerWidth && bottom <= innerHeight + 1;
      return isWithin && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    });
    assert.ok(isSeen, `${selector} cannot be seen`);
  };

  /** The name and the bytes of the file that a button saves. */
  saved = async (label) => {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(label)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  };
}

/** Runs some tests for each visitor. An uncaught error, or a request to another host, fails a test. */
export function forEachVisitor(tests, pairs = PAIRS) {
  let browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());
  for (const [mode, screen] of pairs) {
    describe(`${mode}, ${screen}`, () => {
      const visitor = new Visitor(screen);
      const faults = [];
      let host;
      before(async () => {
        host = await HOSTS[mode]();
        visitor.url = host.url;
        const page = await browser.newPage(SCREENS[screen]);
        visitor.page = page;
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (line) => line.text().includes("Content Security") && faults.push(line.text()));
        page.on("request", (request) => request.url().includes("//127.0.0.1:") || faults.push(request.url()));
      });
      afterEach(async () => {
        await visitor.page.unrouteAll({ behavior: "ignoreErrors" });
        assert.deepEqual(faults.splice(0), []);
      });
      after(async () => {
        await visitor.page.close();
        host.stop();
      });
      tests(visitor, mode);
    });
  }
}
