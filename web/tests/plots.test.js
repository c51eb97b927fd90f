// Patterns and Census: what can be taken away, what is partial, and what can be read on any screen.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { settled, textOf } from "./browser.js";
import { setting } from "./hosts.js";
import { forEachVisitor } from "./visitor.js";

forEachVisitor((visitor, mode) => {
  const { open, press, shows, sees, choose, saved } = visitor;

  /** Runs the command that the page shows, and gives the file that it writes. */
  async function written(name) {
    const cwd = mkdtempSync(`${setting("FIXTURES")}/command-`);
    const env = { ...process.env, PATH: `${dirname(setting("SPICY_NIM"))}:${process.env.PATH}` };
    execFileSync("sh", ["-ec", await textOf(visitor.page, ".command")], { cwd, env, stdio: "pipe" });
    return readFileSync(`${cwd}/${name}`, "utf8");
  }

  /** Counts the plots that are asked for, and lets `change` alter the answers. The static site has no requests. */
  async function watchPlots(change = "(answer) => answer") {
    await visitor.page.route("**/engine.js", async (route) => {
      const body = `import * as real from "./engine.js?real";
        export async function ask(question, signal, onFetched) {
          const reply = await real.ask(question, signal, onFetched);
          if (!question.startsWith("family")) return reply;
          globalThis.plots = (globalThis.plots ?? 0) + 1;
          return { ...reply, json: JSON.stringify(await (${change})(JSON.parse(reply.json), signal)) };
        }`;
      await route.fulfill({ body, contentType: "text/javascript" });
    });
    return () => visitor.page.evaluate("globalThis.plots");
  }

  test("the saved data of a pattern or the census is what the command shown writes", async () => {
    const states = [
      { view: "patterns", pattern: "y,?,x;1,3", from: "0", to: "40", plot: "difference" },
      { view: "patterns", pattern: "3,?;x,2|1", from: "2", to: "6" },
      { view: "patterns", pattern: "x+1,?;[2]*x,[x/2]", from: "0", to: "5" },
      { view: "census" },
    ];
    for (const state of states) {
      await open(state);
      const { name, bytes } = await saved(state.pattern ? "Save the data as CSV" : "Save the table as CSV");
      assert.equal(`${bytes}`, await written(name));
    }
  });

  test("the saved picture has its title, axes, key and cells", async () => {
    await open({ view: "patterns", pattern: "x,y,?", to: "15" });
    await visitor.page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      globalThis.words = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        if (!this.canvas.isConnected) globalThis.words.push(text);
        fillText.call(this, text, ...place);
      };
    });
    const { name, bytes } = await saved("Save the picture");
    assert.equal(name, "pattern.png");
    const words = await visitor.page.evaluate("words");
    for (const word of ["F, where (x,y,F;) is null", "x", "y", "F", "10", "15"])
      assert.ok(words.includes(word), word);
    // F is 0 on the rising diagonal and 15 on the falling one: the two ends of the key.
    const colours = await visitor.page.evaluate(async (base64) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
      );
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return [image.height - 160, 240].map((y) => `${pen.getImageData(120, y, 1, 1).data}`);
    }, bytes.toString("base64"));
    assert.deepEqual(colours, ["68,1,84,255", "253,231,37,255"]);
  });

  test("changing what is shown, or coming back, computes nothing", async () => {
    const plots = await watchPlots();
    await open({ view: "patterns", pattern: "x,y,?;3,1", to: "40" });
    assert.equal(await plots(), 2);
    await choose("F less the first variable");
    await sees(".readout");
    await press("Step right");
    await visitor.page.locator(".readout a").click();
    await settled(visitor.page);
    await visitor.page.goBack();
    await visitor.page.locator(".plot-area").waitFor();
    assert.equal(await plots(), 2);
  });

  test("a point can be stepped to and magnified, with its readout in sight", async () => {
    await open({ view: "patterns", pattern: "x,y,?", to: "127" });
    const area = visitor.page.locator(".plot-area");
    const pointAt = async (across, up) => {
      const { width, height } = await area.boundingBox();
      const position = { x: width * across, y: height * (1 - up) };
      await (visitor.isPhone ? area.tap({ position }) : area.hover({ position }));
      await sees(".readout");
    };
    await pointAt(0.5, 0.95);
    await pointAt(0.5, 0.05);
    await open({ view: "patterns", pattern: "x,y,?", to: "127" });
    for (const name of ["Step right", "Step right", "Step up"]) await press(name);
    await shows(".readout", /x = 2, y = 1, F = 3/);
    for (const name of ["Zoom in", "Zoom in"]) await press(name);
    await pointAt(7.5 / 8, 5.5 / 8);
    await shows(".readout", /x = 7, y = 5, F = 2/);
    await press("Step right");
    await pointAt(0.5 / 8, 5.5 / 8);
    await shows(".readout", /x = 1, y = 5, F = 4/);
  });

  test("a plot that runs out of time keeps its finished part, and says that it is partial", async () => {
    const beyond = "it takes longer than the server allows";
    await watchPlots(
      `(plot) => plot.to < 40 ? plot : { ...plot, rows: plot.rows.fill(null), beyond: "${beyond}" }`,
    );
    await open({ view: "patterns", pattern: "x,y,?", to: "511" });
    await shows(
      ".picture",
      /Partial: it stops at 31, short of 511.*longer than the server allows.*Try again/s,
    );
    await press("Step right");
    await shows(".readout", /F = 1/);
  });

  test("a cancelled plot is marked as partial, and that is told on the screen", async () => {
    const never = "new Promise((_, reject) => signal.addEventListener('abort', reject))";
    await watchPlots(`(plot, signal) => plot.to < 40 ? plot : ${never}`);
    await visitor.page.goto(visitor.addressOf({ view: "patterns", pattern: "x,y,?", to: "100" }));
    await visitor.page.locator(".partial").waitFor();
    await visitor.page.getByRole("button", { name: "Plot" }).scrollIntoViewIfNeeded();
    await press("Cancel");
    await sees(".stopped");
    await shows(".partial", /stops at 31, short of 100/);
    await shows(".command", /x=0\.\.31/);
  });

  test("the census keeps its headings in sight, and explains its count", async () => {
    await open({ view: "census" });
    const ways = await visitor.page.locator("tbody td:nth-child(2)").allInnerTexts();
    const sum = ways.reduce((sum, text) => sum + Number(text.replaceAll(",", "")), 0);
    const [once, twice] = [sum, 2 * sum].map((count) => count.toLocaleString("en"));
    await shows(".caption", new RegExp(`${once} ways.*one cold position and one hot one.*${twice}`));
    await visitor.page.locator("tbody tr").last().scrollIntoViewIfNeeded();
    await sees("thead th:last-child");
  });

  if (mode === "served") {
    test("a prover's limit names no setting", async () => {
      await open({ view: "patterns", pattern: "x,?;900000,800000,700000,3", to: "1", prove: "true" });
      await shows(".proof", /gave up/);
      assert.doesNotMatch(await textOf(visitor.page, ".proof"), /allow more|--|spicy-nim/);
    });
  }
});
