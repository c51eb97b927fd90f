// The static site as it is published: under a real nginx, in Chromium and in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { launch, PATIENCE_MS, pathOf } from "./browser.js";
import { nginx, setting } from "./hosts.js";

const MOST_FIRST_BYTES = 750_000;

/** Playwright drives only its own build of Firefox. This one looks up no names, so it reaches only the test's host. */
const launchFirefox = () =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: pathOf("firefox-esr || command -v firefox"),
    timeout: PATIENCE_MS,
    extraPrefsFirefox: {
      "dom.push.connection.enabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
    },
  });

// The steps keep to what the two drivers have in common.
for (const [name, start] of Object.entries({ Chromium: launch, Firefox: launchFirefox })) {
  test(`${name} plays, reads the table and plots under nginx, after a small first load`, async (t) => {
    const host = await nginx(`${setting("FIXTURES")}/site`);
    t.after(host.stop);
    const browser = await start();
    t.after(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    const settled = () => page.waitForSelector('main[aria-busy="false"]');
    const click = (selector) => page.click(selector).then(settled);
    const shows = async (selector, pattern) =>
      assert.match(await page.$eval(selector, (all) => all.textContent), pattern);

    await page.goto(host.url).then(settled);
    const firstBytes = host.sent().reduce((sum, { bytes }) => sum + bytes, 0);
    t.diagnostic(`first load: ${firstBytes} bytes`);
    assert.ok(firstBytes < MOST_FIRST_BYTES && host.sent().some(({ name }) => name.endsWith(".wasm")));
    await click('[aria-label="Take 3 from the spicy row of 6"]');
    await shows(".record", /You\(2,8;4,3\)HComputer/);

    await click('[data-view="explore"]');
    await page.$eval('[name="position"]', (field) => {
      field.value = "(3,5,8;6,4,1)";
    });
    await click(".primary");
    await shows(".verdict", /^Non-nullby table/);
    await click('[data-view="patterns"]');
    await click('[aria-label="Step right"]');
    await shows(".readout", /x = 1, y = 0, F = 3/);
    await click('[data-view="census"]');
    await shows("tbody tr:last-child th", /^40$/);

    await shows("#warning", /^$/);
    const parts = host.sent().filter(({ name }) => name.endsWith(".part"));
    assert.deepEqual(new Set(parts.map(({ status }) => status)), new Set([206]));
    assert.deepEqual(errors, []);
  });
}
