// Play and Review: a game is kept, and is told as it was played.

import assert from "node:assert/strict";
import { test } from "node:test";
import { askAll, shownPosition } from "./browser.js";
import { forEachVisitor } from "./visitor.js";

forEachVisitor((visitor) => {
  const { open, press, shows, sees, boardIs, field, choose, key, hammer } = visitor;

  test("a game outlasts another tab and the switches, and can be had back after a new one", async () => {
    await open({ view: "play" });
    await press("Take 1 from the bland row of 8");
    const position = await shownPosition(visitor.page);
    await press("Learn");
    await press("Play");
    await boardIs(position);
    await choose("win (misère)");
    await choose("Computer");
    await field("Takes").fill("1-3");
    await key("Tab");
    await boardIs(position);
    await shows(".pending", /goes on as it began/);
    await press("New game");
    assert.match(visitor.page.url(), /first=computer.*take=1-3.*misere=true/);
    await press("Return to the unfinished game");
    await boardIs(position);
    await choose("A friend");
    await shows("h1", /Player 1 to move/);
    await boardIs(position);
  });

  test("a random start has the rows and the rules that were just typed", async () => {
    await open({ view: "play", opponent: "person", played: "1:1" });
    await field("Start").fill("1,2,3");
    await field("Takes").fill("2,3");
    await press("Random start");
    assert.match(await shownPosition(visitor.page), /^\(\d,\d,\d;\)$/);
    assert.match(visitor.page.url(), /take=2,3/);
  });

  test("a puzzle has one winning move and a long win, and says whether it was found", async () => {
    await open({ view: "play" });
    await press("New puzzle");
    await shows(".goal", /one of \d+ moves wins/);
    const [{ moves, remoteness }] = await askAll(visitor.page, "position", [
      { position: await shownPosition(visitor.page) },
    ]);
    assert.ok(remoteness >= 5 && moves.filter(({ outcome }) => outcome === "P").length === 1);
    const take = (outcome) => {
      const { move } = moves.find((listed) => listed.outcome === outcome);
      return press(move.replace("take", "Take"));
    };
    await take("N");
    await shows(".goal", /first move loses/);
    await press("Undo");
    await take("P");
    await shows(".goal", /you found/);
  });

  test("a spicy stick that is tapped while hot gets its message on the screen", async () => {
    await open({ view: "play", position: "(12,25,30,35;22,17,9)H" });
    await press("Take 1 from the spicy row of 22");
    await shows(".problem", /the position is hot/);
    await sees(".problem");
  });

  test("a second tap on a stick of the first screen does nothing", async () => {
    for (const name of ["Take 1 from the bland row of 2", "Take 6 from the bland row of 8"]) {
      await open({});
      await hammer(visitor.page.getByRole("button", { name }), 2);
      assert.equal(await visitor.page.locator(".record li").count(), 2);
    }
  });

  test("a review keeps the players' names and the rows' places, and knows a game that is not over", async () => {
    await open({ view: "play", position: "(4,4,5)" });
    await press("Hint");
    await visitor.page.getByRole("button", { name: "Take 1 from the row of 4" }).last().click();
    await visitor.page.getByRole("heading", { name: "Your move" }).waitFor();
    await press("Review this game");
    await shows(".verdict", /You threw away the win at move 1\. The game is not over/);
    await shows(".commentary", /Move 1: you take 1/);
    assert.deepEqual(await visitor.page.locator(".row-name b").allInnerTexts(), ["4", "3", "5"]);
    await open({ view: "review", game: "2\n1\n0" });
    await shows(".verdict", /The first player lost the game at move 1\.$/);
  });

  test("a late mistake is scrolled to", async () => {
    const sound = Array.from({ length: 7 }, (_, round) => [
      `${19 - round},${20 - round}`,
      `${19 - round},${19 - round}`,
    ]);
    const game = ["20,20", ...sound.flat(), "12,13", "11,13", "11,11"].join("\n");
    await open({ view: "review", game });
    await shows(".steps [aria-current]", /^16.*Mistake/s);
    if (visitor.isPhone) await visitor.page.locator(".steps").scrollIntoViewIfNeeded();
    await sees(".steps [aria-current]");
  });
});
