// The completing row F, plotted over one or two other rows.

import { go } from "../address.js";
import { fill, h } from "../dom.js";
import { choice, field, form, submitButton } from "../forms.js";
import { dotPlot, heatMap } from "../plot.js";
import { notation, outOfReach } from "../words.js";
import { chip, heading, link, linkButton, noticeArea } from "./view.js";

/** @import { State } from "../address.js" */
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

/** @type {(family: Family, showsDifference: boolean) => HTMLElement} */
function plot({ pattern, variables, from, to, rows }, showsDifference) {
  const [x, y] = variables;
  const side = to - from + 1;
  /** @param {number} index */
  const valuesAt = (index) => (y ? [from + Math.floor(index / side), from + (index % side)] : [from + index]);
  /** @param {number} index */
  const positionAt = (index) =>
    pattern.replace(/[^(),;|]+/g, (word) =>
      word === "F" ? `${rows[index] ?? "?"}` : `${valuesAt(index)[variables.indexOf(word)] ?? word}`,
    );
  const value = showsDifference ? `F − ${x}` : "F";
  const values = rows.map((row, index) => (row !== null && showsDifference ? row - valuesAt(index)[0] : row));
  const pointing = {
    name: `${value} for ${pattern}`,
    /** @param {number} index */
    describe(index) {
      const where = valuesAt(index).map((number, at) => `${variables[at]} = ${number}`);
      const position = positionAt(index);
      if (rows[index] === null) return [`${where.join(", ")}: F is unknown for `, notation(position)];
      return [
        `${where.join(", ")}, F = ${rows[index]}: `,
        link({ position }, notation(position)),
        " is null",
      ];
    },
    open: (/** @type {number} */ index) => rows[index] !== null && go({ position: positionAt(index) }),
  };
  const labels = { across: x, first: from };
  return y
    ? heatMap(values, { ...labels, up: y, value }, pointing)
    : dotPlot(values, { ...labels, up: value }, pointing);
}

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
  const [examples, notice] = [h("div", { class: "chips" }), noticeArea()];
  const picture = h("div", { class: "card picture", hidden: true });
  const number = { inputmode: "numeric", required: true, size: 5 };
  const settings = form(
    "Pattern",
    (values) => go({ view: "patterns", ...values }),
    field("Pattern", "pattern", { required: true }),
    field("Variables from", "from", number),
    field("to", "to", number),
    choice("Show", "plot", { "": "F", difference: "F less the first variable" }),
    h("div", { class: "actions" }, submitButton("Plot")),
  );
  const help = h(
    "p",
    { class: "aside" },
    "A pattern is a position with ? for the bland row F, and one or two letters for rows that vary.",
  );
  const lead =
    "Whatever the other rows are, exactly one length F of one more bland row makes a cold position null.";
  const columns = h(
    "div",
    { class: "columns" },
    h("div", {}, notice, picture),
    h("div", { class: "side" }, settings.element, help),
  );
  return {
    title: "Patterns",
    notice,
    element: h("div", {}, heading("Patterns", lead), examples, columns),
    async show(given, task) {
      const state = /** @type {State} */ ({
        from: "0",
        to: "63",
        ...(given.pattern ? {} : EXAMPLES["Ragged rays"]),
        ...given,
      });
      const { pattern, from, to } = state;
      settings.show(state);
      const chips = Object.entries(EXAMPLES).map(([name, example]) =>
        chip(name, { view: "patterns", ...example }, example.pattern === pattern),
      );
      fill(examples, ...chips);
      task.label = "Plotting";
      task.otherwise(() => {
        picture.hidden = true;
      });
      for (const edge of EDGES) {
        const family = await task.ask("family", { pattern, from, to, edge });
        /** @param {Proof} [proof] */
        const draw = (proof) => {
          const period = !proof?.period && periodInWords(family);
          picture.hidden = false;
          fill(
            picture,
            h("h2", {}, notation(family.pattern)),
            plot(family, state.plot === "difference"),
            period && h("p", { class: "aside" }, period),
            outOfReach(family.beyond),
            proof && h("p", { class: "proof" }, proofInWords(family.variables[0], proof)),
            !proof &&
              family.provable &&
              h("div", {}, linkButton("Prove a period", { ...state, view: "patterns", prove: "true" })),
          );
        };
        if (family.to === Number(to)) {
          if (!state.prove || !family.provable) return draw();
          task.meanwhile(draw);
          task.label = "Proving";
          task.done = undefined;
          return draw(await task.ask("proof", { pattern }));
        }
        task.meanwhile(draw);
        task.done = family.rows.length / (Number(to) - family.from + 1) ** family.variables.length;
      }
    },
  };
}
