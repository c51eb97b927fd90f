// Pictures of every view, at both widths and in both themes, to look at after a change.
//
// Usage: node web/screenshots.js URL DIR
// URL is that of a running explorer with a table. docs/pictures/explorer.png is DIR/readme.png.

import { launch, SCREENS, visit } from "./tests/browser.js";

const [url, dir] = process.argv.slice(2);
if (!dir) throw new Error("usage: node web/screenshots.js URL DIR");

const VIEWS = {
  learn: "",
  play: "view=play&opponent=person&played=2:1,1:1,3:2",
  won: "view=play&position=5&take=1-3&played=1:1,1:1,1:3",
  explore: "position=(2,8;6,4)",
  null: "position=(2,9;6,4)",
  puzzle: "view=play&position=(2,2;5)&puzzle=true",
  long: "position=(1,1000003;600000,400000)",
  sum: "position=(1,25;3|2|2|1)H2%2B(3;2)",
  unknown: "position=(12,203,305,407;90,80,70|60,50)",
  mistyped: "position=(2,9;6,x)",
  review: "view=review&game=(2,8;6,4)(2,7;6,4)(2,7;6,3)(2,6;6,3)(2,6;4,3)",
  patterns: "view=patterns",
  period: "view=patterns&pattern=x,?;6,4&to=270&plot=difference",
  census: "view=census",
};

const browser = await launch();
const page = await browser.newPage();
for (const [view, query] of Object.entries(VIEWS)) {
  await visit(page, `${url}?${query}`);
  for (const [screen, { viewport }] of Object.entries(SCREENS)) {
    await page.setViewportSize(viewport);
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${dir}/${view}-${screen}-${colorScheme}.png`, fullPage: true });
    }
  }
}
const sharp = await browser.newPage({ viewport: { width: 1120, height: 820 }, deviceScaleFactor: 1 });
await visit(sharp, `${url}?${VIEWS.explore}`);
await sharp.screenshot({ path: `${dir}/readme.png` });
await browser.close();
