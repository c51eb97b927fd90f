// The completing row F, plotted over one or two other rows.

import { go } from "../address.js";
import { pictureOf } from "../chart.js";
import { button, fill, h, reveal } from "../dom.js";
import { choice, field, form, submitButton } from "../forms.js";
import { Plot } from "../plot.js";
import { save, takeAway } from "../save.js";
import { Task } from "../task.js";
import { notation, outOfReach } from "../words.js";
import { chartOf, commandFor, dataOf, knownIn, positionAt, valuesAt, withCorner } from "./family.js";
import { chip, heading, link, linkButton } from "./view.js";

/** @import { State } from "../address.js" */
/** @import { Pointing } from "../plot.js" */
/** @import { View } from "./view.js" */

/** @type {Record<string, State>} */
const EXAMPLES = {
  "Ragged rays": { pattern: "x,y,?;3,1", to: "255" },
  "Plain nim": { pattern: "x,y,?", to: "127" },
  "A late period": { pattern: "x,?;6,4", to: "270", plot: "difference" },
  "Two spicy rows": { pattern: "5,?;x,y", to: "63", plot: "difference" },
};

/** A plot is asked for with these many values of each variable in turn, so that a slow one shows its corner early. */
const EDGES = [32, 128, 256, 512, undefined];

/** @type {(family: Family) => Pointing} */
const pointingAt = (family) => ({
  describe(index) {
    const where = valuesAt(family, index).map((value, at) => `${family.variables[at]} = ${value}`);
    const position = positionAt(family, index);
    const row = family.rows[index];
    if (row === null) return [`${where.join(", ")}: F is unknown for `, notation(position)];
    return [`${where.join(", ")}, F = ${row}: `, link({ position }, notation(position)), " is null"];
  },
  open: (index) => family.rows[index] !== null && go({ position: positionAt(family, index) }),
});

/** @param {Family} family */
function periodInWords({ period, variables: [x, y], to, beyond }) {
  if (y || beyond) return null;
  if (!period) return `No period of F − ${x} is observed in this range.`;
  return `Observed, not proved: F − ${x} has period ${period.length} from ${x} = ${period.from} to ${to}.`;
}

/** @type {(x: string, proof: Proof) => string} */
function proofInWords(x, { period, beyond }) {
  if (!period) return `The prover gave up, which refutes nothing: ${beyond}.`;
  return `Proved: F − ${x} has period ${period.length} for all ${x} ≥ ${period.from}.`;
}

/** @returns {View} */
export function patterns() {
  const examples = h("div", { class: "chips" });
  const caption = h("div", { class: "caption" });
  const plot = new Plot();
  const remarks = h("div", { class: "caption" });
  const picture = h("div", { class: "card picture", hidden: true }, caption, plot.element, remarks);
  const files = h("div");
  const number = { inputmode: "numeric", required: true, size: 5 };
  /** @param {State} values */
  const submit = (values) => go({ view: "patterns", ...values });
  const settings = form(
    "Pattern",
    { submit, change: submit },
    field("Pattern", "pattern", { required: true }),
    field("Variables from", "from", number),
    field("to", "to", number),
    choice("Show", "plot", { "": "F", difference: "F less the first variable" }),
    h("div", { class: "actions" }, submitButton("Plot")),
  );
  let isRevealed = true;

  /** @type {(state: State, family: Family, proof?: Proof) => void} */
  function draw(state, family, proof) {
    const showsDifference = state.plot === "difference";
    const chart = chartOf(family, Number(state.to), showsDifference);
    const period = !proof?.period && periodInWords(family);
    const prove = linkButton("Prove a period", { ...state, view: "patterns", prove: "true" });
    picture.hidden = false;
    fill(
      caption,
      h("h2", {}, notation(family.pattern)),
      chart.note && h("p", { class: "partial" }, chart.note),
      outOfReach(family.beyond),
      family.beyond && button("Try again", Task.afresh),
    );
    plot.show(chart, pointingAt(family));
    fill(
      remarks,
      period && h("p", { class: "aside" }, period),
      proof ? h("p", { class: "proof" }, proofInWords(family.variables[0], proof)) : family.provable && prove,
    );
    const savers = {
      "Save the picture": async () => save("pattern.png", await pictureOf(chart)),
      "Save the data as CSV": () => save("pattern.csv", dataOf(family)),
    };
    fill(files, takeAway(savers, commandFor(family, showsDifference)));
    if (!isRevealed) reveal(picture);
    isRevealed = true;
  }

  /** The whole plot, or as much of it as is in reach. @type {(state: State, task: Task) => Promise<Family>} */
  async function grow(state, task) {
    const { pattern, from, to } = state;
    /** @param {number | undefined} edge */
    const ask = (edge) => task.recall("family", { pattern, from, to, edge });
    let family = await ask(EDGES[0]);
    for (const edge of EDGES.slice(1)) {
      const corner = family;
      if (corner.to === Number(to)) break;
      task.meanwhile(() => draw(state, corner));
      task.done = corner.rows.length / (Number(to) - corner.from + 1) ** corner.variables.length;
      family = withCorner(await ask(edge), corner);
      if (family.beyond && knownIn(family) === knownIn(corner)) return { ...corner, beyond: family.beyond };
    }
    return family;
  }

  const help = h(
    "p",
    { class: "aside" },
    "A pattern is a position with ? for the bland row F, and one or two letters for rows that vary. A row may be computed, as in x,?;x+1,4.",
  );
  const lead =
    "Whatever the other rows are, exactly one length F of one more bland row makes a cold position null.";
  const side = h("div", { class: "side" }, settings.element, help, files);
  return {
    title: "Patterns",
    element: h(
      "div",
      {},
      heading("Patterns", lead),
      examples,
      h("div", { class: "columns" }, h("div", {}, picture), side),
    ),
    async show(given, task) {
      const state = /** @type {State} */ ({
        from: "0",
        to: "63",
        ...(given.pattern ? {} : EXAMPLES["Ragged rays"]),
        ...given,
      });
      // The view opens at its top, and a proof comes where its button was.
      isRevealed = !examples.hasChildNodes() || Boolean(state.prove);
      settings.show(state);
      const chips = Object.entries(EXAMPLES).map(([name, example]) =>
        chip(name, { view: "patterns", ...example }, example.pattern === state.pattern),
      );
      fill(examples, ...chips);
      task.label = "Plotting";
      task.otherwise(() => {
        picture.hidden = true;
        fill(files);
      });
      const family = await grow(state, task);
      if (!state.prove || !family.provable) return draw(state, family);
      task.meanwhile(() => draw(state, family));
      task.label = "Proving";
      task.done = undefined;
      draw(state, family, await task.recall("proof", { pattern: state.pattern }));
    },
  };
}
