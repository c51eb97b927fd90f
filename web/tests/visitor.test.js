// The main things that a visitor does, in every view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { settled, shownPosition, textOf, visit } from "./browser.js";
import { forEachVisitor, HEAVY } from "./visitor.js";

forEachVisitor((visitor) => {
  const { open, press, shows, boardIs, enter, key, choose } = visitor;

  test("the first screen has the rule and the sticks, and a click on one starts a game", async () => {
    await open({});
    await shows(".rule", /the next move must be in a bland one/);
    assert.equal(await visitor.page.locator(".stick").count(), 20);
    await press("Take 3 from the spicy row of 6");
    await shows(".record", /You\s+\(2,8;4,3\)H\s+Computer/);
  });

  test("Madore's game and positions, and what is known, are a click away and as they are said to be", async () => {
    await open({});
    await press("Step through his sample game");
    await shows(".verdict", /No mistakes.*The first player never had a winning move/s);
    const claims = [
      "(2,9;6,4)",
      "(3,8;6,4)",
      "(1,2,8;6,4)",
      "(2,7,9;7,6,4)",
      "(3,5;6)",
      "(2,5;3,1)",
      "(77,102;95,72,5,4,3)",
    ];
    for (const name of [...claims, "a million sticks", "(2,3;4,2)"]) {
      await press("Learn");
      await press(name);
      await shows(".verdict", name === "(2,3;4,2)" ? /^Non-null/ : /^Null/);
    }
  });

  test("Learn says what H means, and claims of cold positions alone what is false of hot ones", async () => {
    await open({});
    await shows(".learn", /An H at the end.*means that the position is hot/);
    await shows(".facts", /In a cold position with more spicy.*A cold null position has an even/s);
  });

  test("an address that is typed keeps its sum and its rules", async () => {
    await visit(visitor.page, `${visitor.url}?position=1;1+1;1`);
    await boardIs("(1;1) + (1;1)");
    await visit(visitor.page, `${visitor.url}?position=1&misere`);
    await shows(".verdict", /^Null/);
  });

  test("following the hints beats perfect play, and the review finds no mistake", async () => {
    await open({ view: "play", position: "(2,2;3,1)" });
    while ((await textOf(visitor.page, "h1")) === "Your move") {
      await press("Hint");
      await shows(".hint", /^To win, take/);
      await visitor.page.locator(".hinted").first().click();
      await settled(visitor.page);
    }
    await shows("h1", /You win/);
    await press("Review this game");
    await shows(".verdict", /No mistakes.*The computer never/s);
  });

  test("perfect play punishes a slip at Fort Boyard, undo takes it back, and the review marks it", async () => {
    await open({ view: "play" });
    await press("Fort Boyard");
    await press("Take 4 from the row of 20");
    await shows(".problem", /not allowed, because a move takes 1 to 3/);
    await press("Take 1 from the row of 20");
    await boardIs("(17;)");
    await press("Hint");
    await shows(".hint", /Every move loses/);
    await press("Review this game");
    await shows(".commentary", /throws away the win. To keep it, take 3 from the row of 20/);
    await visitor.page.goBack();
    await press("Undo");
    await boardIs("(20;)");
  });

  test("two people see the heat, and are told why a second spicy move is refused", async () => {
    await open({ view: "play" });
    await choose("A friend");
    await press("Take 5 from the spicy row of 6");
    await shows("h1", /Player 2 to move/);
    await shows(".heat", /Hot/);
    assert.deepEqual(await visitor.page.locator(".row-name span").allInnerTexts(), [
      "Bland",
      "Bland",
      "Too hot",
      "Too hot",
    ]);
    await press("Take 1 from the spicy row of 4");
    await shows(".problem", /the position is hot/);
    await boardIs("(2,8;4,1)H");
    await press("Take 7 from the bland row of 8");
    await shows(".heat", /Cold/);
    assert.deepEqual(await visitor.page.locator(".row-name b").allInnerTexts(), ["2", "1", "1", "4"]);
  });

  test("the last stick wins at nim and loses at misère, and the computer can start", async () => {
    await open({ view: "play", position: "3", opponent: "person" });
    await press("Take 3 from the row of 3");
    await shows("h1", /Player 1 wins/);
    await choose("win (misère)");
    await press("New game");
    await press("Take 3 from the row of 3");
    await shows("h1", /Player 2 wins/);
    await choose("Perfect play");
    await choose("Computer");
    await press("New game");
    await boardIs("(1;)");
  });

  test("every game has a random start that can be won, whoever begins", async () => {
    await open({ view: "play" });
    const starts = new Set();
    for (const game of ["Nim", "Misère nim", "Limited takes", "Fort Boyard", "Spicy nim"]) {
      await visitor.page.locator(".chips").getByRole("link", { name: game, exact: true }).click();
      await settled(visitor.page);
      if (game === "Spicy nim") await choose("Computer");
      await press("Random start");
      await shows(".chip[aria-current]", new RegExp(game));
      await press("Hint");
      await shows(".hint", /^To win/);
      starts.add(await shownPosition(visitor.page));
    }
    assert.ok(starts.size > 3);
  });

  test("a typed position is solved, each move is marked, and a click follows one", async () => {
    await open({ view: "explore" });
    await enter("Position", "8 2 / 4 6");
    await shows(".verdict", /Non-null.*by table.*The player to move wins/s);
    const wins = await visitor.page
      .locator(".stick:has(.wins)")
      .evaluateAll((all) => all.map((stick) => stick.ariaLabel));
    assert.deepEqual(wins, ["Take 3 from the spicy row of 6: wins", "Take 3 from the spicy row of 4: wins"]);
    assert.equal(await visitor.page.locator(".stick:has(.loses)").count(), 18);
    await press("Take 3 from the spicy row of 4: wins");
    await boardIs("(2,8;6,1)H");
    await visitor.page.locator("ul.moves a").first().click();
    await settled(visitor.page);
    await boardIs("(1,8;6,1)");
    await enter("Position", "(1,2;3|2)H2 + 4*,4*");
    await boardIs("(1,2;3|2)H2 + (;4|4)");
    await press("Lengthen the spice 1 row of 3");
    await boardIs("(1,2;4|2)H2 + (;4|4)");
  });

  test("rows are added and resized, and keep their places", async () => {
    await open({ position: "(1,2;2)" });
    await press("Lengthen the bland row of 1");
    await key("Enter");
    assert.deepEqual(await visitor.page.locator(".row-name b").allInnerTexts(), ["3", "2", "2"]);
    await press("Add a spicy row");
    await press("Add a bland row");
    await press("Shorten the spicy row of 2");
    await press("Shorten the spicy row of 1");
    await press("Make it hot");
    await boardIs("(2,3,3;3)H");
  });

  test("long rows are numbers, exact at any size, and can be played", async () => {
    await open({ position: "(1,1000003;600000,400000)" });
    await shows(".board", /1,000,003/);
    await shows("ul.moves", /Take 2 from the bland row of 1000003/);
    await enter("Sticks to take from the bland row of 1000003", "2");
    await shows(".verdict", /^Null.*by theorem/s);
    await open({ position: "18446744073709551615,18446744073709551614" });
    await press("Shorten the row of 18446744073709551615");
    await boardIs("(18446744073709551614,18446744073709551614;)");
  });

  test("bad input is named and stays text, and out of reach is unknown", async () => {
    await open({ position: "(2,9;6,4)" });
    await enter("Position", "<img src=x onerror=alert(1)>");
    await shows(".problem", /Bad position at character 1.*<img src=x/s);
    assert.equal(await visitor.page.locator("main img, .board:visible").count(), 0);
    await enter("Position", "(101,203,305,407;90,80,70|60,50)");
    await shows(".analysis", /^Unknown.*Out of reach/s);
  });

  test("a pasted game has its mistakes marked, and an illegal move named", async () => {
    await open({ view: "review" });
    const paste = visitor.page.getByLabel("Positions, one on each line");
    await paste.fill("(2,8;6,4) → (2,7;6,4)\n2,7 / 6,3\n");
    await press("Find the mistakes");
    await shows(".verdict", /One mistake.*The first player threw away the win at move 1/s);
    await shows(".mistake", /Take 1 from the bland row of 8/);
    await press("Next");
    await visitor.page.reload();
    await settled(visitor.page);
    await boardIs("(2,7;6,3)H");
    await paste.fill("(2,8;6,4)\n(2,8;6,3)\n(2,8;6,2)");
    await press("Find the mistakes");
    await shows(".problem", /Move 2.*is not legal: the position is hot/);
  });

  test("pointing at a plot names a position, and a click or Enter opens it", async () => {
    await open({ view: "patterns", pattern: "x,y,?", to: "39" });
    const area = visitor.page.locator(".plot-area");
    const { width, height } = (await area.boundingBox()) ?? assert.fail();
    const position = { x: (width * 5.5) / 40, y: height - (height * 27.5) / 40 };
    await area.hover({ position });
    await shows(".readout", /x = 5, y = 27, F = 30: \(5,27,30;\) is null/);
    await area.click({ position });
    await settled(visitor.page);
    await boardIs("(5,27,30;)");
    await press("Patterns");
    await press("A late period");
    await shows(".picture", /Observed, not proved: F − x has period 48 from x = 121/);
    await area.focus();
    for (const name of ["ArrowRight", "ArrowRight", "Enter"]) await key(name);
    await boardIs("(2,9;6,4)");
  });

  test("the provers prove a period, and answer where no solver reaches", async () => {
    await open({ view: "patterns", pattern: "x,?;6,4", to: "20" });
    await press("Prove a period");
    await shows(".proof", /^Proved: F − x has period 48 for all x ≥ 121/);
    await open({ view: "patterns", pattern: "5,?;x,4", to: "20" });
    assert.equal(await visitor.page.getByRole("link", { name: "Prove a period" }).count(), 0);
    // F − x is 7 at x = 122, and 48 divides 48,000,000,000.
    await open({ position: "(48000000122,48000000129;6,4)" });
    await shows(".analysis", /^Null.*by theorem.*period 48/s);
  });

  test("the census is the independent one", async () => {
    await open({ view: "census" });
    const lines = (await visitor.page.locator("tbody tr").allInnerTexts()).map((line) =>
      line.replaceAll(",", "").split("\t"),
    );
    const expected = readFileSync(new URL("../../data/expected/census.csv", import.meta.url), "utf8").split(
      /\r?\n/,
    );
    assert.deepEqual(
      lines.map((cells) => cells.toSpliced(3, 1).join()),
      expected.slice(1, 42),
    );
  });

  test("back, forward and reload keep the position, the rules and the view", async () => {
    await open({ position: "9" });
    await enter("Takes", "1..3");
    await shows(".verdict", /^Non-null/);
    await choose("win (misère)");
    await press("Play from here");
    await press("Take 1 from the row of 9");
    await visitor.page.reload();
    await settled(visitor.page);
    await boardIs("(5;)");
    for (const _ of [1, 2]) await visitor.page.goBack();
    await visitor.page.locator(".verdict", { hasText: /^Null/ }).waitFor();
    await visitor.page.goBack();
    await visitor.page.locator(".verdict", { hasText: /^Non-null/ }).waitFor();
    assert.equal(await visitor.page.getByLabel("Takes").inputValue(), "1..3");
    for (const _ of [1, 2, 3]) await visitor.page.goForward();
    await visitor.page.locator(".record").waitFor();
    await boardIs("(5;)");
  });

  test("a game can be played by keyboard alone", async () => {
    await open({ view: "play", position: "3,4", opponent: "person" });
    await visitor.page.getByRole("button", { name: "New puzzle" }).focus();
    for (const name of ["Tab", "ArrowDown", "ArrowLeft", "Enter"]) await key(name);
    await boardIs("(1,3;)");
    for (const name of ["ArrowUp", "Home", "Space", "Enter"]) await key(name);
    await shows("h1", /Player 1 wins/);
  });

  test("long work shows progress and can be cancelled, and never replaces a newer answer", async () => {
    await visitor.page.goto(`${visitor.url}?${new URLSearchParams({ position: HEAVY })}`);
    await visitor.page.getByRole("progressbar", { name: /Solving/ }).waitFor();
    await boardIs(HEAVY);
    await press("Cancel");
    await shows("#messages", /Stopped/);
    await visitor.page.getByRole("button", { name: "Try again" }).click();
    await visitor.page.getByRole("progressbar").waitFor();
    await enter("Position", "(2,9;6,4)");
    await shows(".verdict", /^Null/);
    // The computer's reply is due after a pause, by which time the visitor has left.
    await press("Play from here");
    await visitor.page.getByRole("button", { name: "Take 1 from the bland row of 9" }).click();
    await visitor.page.getByRole("heading", { name: "The computer’s move" }).waitFor();
    await press("Census");
    await visitor.page.waitForTimeout(1000);
    assert.equal(visitor.page.url(), `${visitor.url}?view=census`);
  });

  test("no view has a fault of accessibility or overflows, on a dark phone or a light desktop", async () => {
    const { isPhone } = visitor;
    if (isPhone) await visitor.page.setViewportSize({ width: 360, height: 720 });
    await visitor.page.emulateMedia({ colorScheme: isPhone ? "dark" : "light" });
    const views = [
      "",
      "view=play&opponent=person&played=3:3",
      "position=(2,8,1000;6,4)",
      "position=(1,2;3|2)H2+(1;1)",
      "position=x",
    ];
    for (const query of [...views, "view=review&game=(3,4)(3,2)", "view=patterns&to=31", "view=census"]) {
      await visit(visitor.page, `${visitor.url}?${query}`);
      await visitor.page.evaluate(axe.source);
      const { violations } = /** @type {axe.AxeResults} */ (await visitor.page.evaluate("axe.run()"));
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${query}: ${id} at ${nodes[0].target}`),
        [],
      );
      assert.ok(await visitor.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), query);
    }
  });
});
