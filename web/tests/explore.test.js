// Explore: what it explains, and that nothing a visitor does there is lost or out of sight.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./browser.js";
import { forEachVisitor, HEAVY } from "./visitor.js";

forEachVisitor((visitor) => {
  const { open, press, shows, sees, boardIs, enter, key, field, hammer } = visitor;
  const texts = (selector) => visitor.page.locator(selector).allInnerTexts();

  test("it tells how fast a position is won, and by which line", async () => {
    await open({ position: "(2,2;5)" });
    await shows(".verdict", /wins in 5 moves/);
    await shows(".why", /To win, take.*which is null.*remoteness is 5/s);
    await shows("ul.moves >> nth=0", /remoteness 4/);
    await shows("details:has(.line) summary", /Best play/);
    assert.equal((await texts(".line li")).length, 5);
    await open({ position: "(2,9;6,4)" });
    const replies = await texts(".reply .notation");
    assert.equal(replies.length, 21);
    await open({ position: replies.at(-1) });
    await shows(".verdict", /^Null/);
    await open({ position: "(1,1000003;600000,400000)" });
    await shows(".analysis", /not quick to find.*A winning line.*Play goes on/s);
  });

  test("a position with a proved winning move is not unknown", async () => {
    await open({ position: "(1,300,401;100,80,70,60,50,40)" });
    await shows(".verdict", /^Non-null/);
  });

  test("examples show the notation, and terms are explained where they appear", async () => {
    await open({ view: "explore" });
    assert.deepEqual(await texts(".term"), []);
    await press("3*,4*,5");
    await boardIs("(5;3|4)");
    await sees(".verdict");
    const looks = await visitor.page
      .locator(".spicy .stick:first-child i")
      .evaluateAll((sticks) => sticks.map((stick) => getComputedStyle(stick).filter));
    assert.equal(new Set(looks).size, 2);
    await press("(2,3;4) + (1,5;2)H");
    await shows(".why", /XOR adds numbers in binary.*Grundy value is the length/s);
  });

  test("the buttons reach each spice and each component", async () => {
    await open({ position: "(1;2)" });
    await press("Add a component");
    const second = visitor.page.getByRole("group", { name: "Component 2" });
    for (const name of ["Add a spicy row", "Add a spice", "Add a row of spice 2", "Make spice 2 hot"]) {
      await second.getByRole("button", { name }).click();
      await settled(visitor.page);
    }
    await boardIs("(1;2) + (3;3|3,3)H2");
    assert.deepEqual((await texts(".row.hot .row-name span")).slice(0, 2), ["Spice 2", "Too hot"]);
  });

  test("each of many quick clicks adds its stick, and the button stays while its row wraps", async () => {
    await open({ position: "(2,25,30,35;22,17,9)" });
    const plus = (name) => visitor.page.getByRole("button", { name: `Lengthen the ${name}`, exact: true });
    await hammer(plus("bland row of 30"), 8);
    await boardIs("(2,25,35,38;22,17,9)");
    await hammer(plus("spicy row of 9"), 12);
    await boardIs("(2,25,35,38;22,21,17)");
  });

  test("a forbidden stick is refused while the solving goes on", async () => {
    await visitor.page.goto(visitor.addressOf({ position: `${HEAVY}H1` }));
    await visitor.page.getByRole("progressbar", { name: /Solving/ }).waitFor();
    await visitor.page.getByRole("button", { name: "Take 1 from the spice 1 row of 14" }).click();
    await visitor.page.locator(".problem", { hasText: /not allowed/ }).waitFor();
    await sees(".problem");
    // The solver may have finished by now, but it has not been stopped.
    await visitor.page
      .locator("#working:visible, .verdict:has-text('null')")
      .first()
      .waitFor({ timeout: 1000 });
  });

  test("a number that is being typed outlasts an answer", async () => {
    await open({ position: "(1,1000003;600000,400000)" });
    const amount = field("Sticks to take from the bland row of 1000003");
    await amount.pressSequentially("12");
    await visitor.page.evaluate(async () => (await import("./address.js")).refresh());
    await settled(visitor.page);
    await visitor.page.keyboard.type("3");
    assert.equal(await amount.inputValue(), "123");
    await key("Enter");
    assert.equal(await field("Sticks to take from the bland row of 999880").inputValue(), "");
  });

  test("the rules in the form are those of the answer, and `any` is one", async () => {
    await open({ position: "20" });
    await field("Takes").fill("1-3");
    await key("Tab");
    await shows(".verdict", /^Null/);
    await enter("Takes", "any");
    await shows(".verdict", /^Non-null/);
  });

  test("a refusal, a fault in long text and a verdict are on the screen", async () => {
    await open({ position: "(12,25,30,35;22,17,9)H" });
    await press("Take 1 from the spicy row of 22");
    await sees(".problem");
    await press("Try again");
    assert.equal(await visitor.page.locator(".problem").count(), 0);
    await visitor.page.locator("ul.moves a:visible").last().click();
    await settled(visitor.page);
    await sees(".verdict");
    await sees(".board-head");
    await enter("Position", `${"123,".repeat(30)}x,${"45,".repeat(30)}6`);
    await shows(".problem mark", /^x$/);
    await sees(".problem mark");
  });

  test("a double click on a listed move plays one", async () => {
    await open({ position: "(2,9;6,4)" });
    await hammer(visitor.page.locator("ul.moves a").first(), 2);
    await boardIs("(1,9;6,4)");
  });

  test("its position outlasts a visit to another tab", async () => {
    await open({ position: "(3,5;6)", misere: "true" });
    await press("Learn");
    await press("Explore");
    await boardIs("(3,5;6)");
    assert.ok(await visitor.page.getByRole("radio", { name: "win (misère)" }).isChecked());
  });
});
