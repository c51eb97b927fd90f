// The members of a plotted pattern: their positions, their chart, and their data as `complete` writes it.

import { csv } from "../save.js";
import { grouped } from "../words.js";

/** @import { Chart } from "../chart.js" */

/** @param {Family} family */
const sideOf = ({ from, to }) => to - from + 1;
/** @param {Family} family */
export const knownIn = ({ rows }) => rows.filter((row) => row !== null).length;

/** Those of the variables, for a member. @type {(family: Family, index: number) => number[]} */
export function valuesAt(family, index) {
  const steps =
    family.variables.length > 1 ? [Math.floor(index / sideOf(family)), index % sideOf(family)] : [index];
  return steps.map((step) => family.from + step);
}

/** A member's bland rows, then those of each spice, as the pattern has them. @type {(family: Family, index: number) => string[][]} */
function groupsAt(family, index) {
  const values = valuesAt(family, index);
  /** @param {string} word */
  const length = (word) =>
    `${word === "F" || word === "?" ? (family.rows[index] ?? "?") : (values[family.variables.indexOf(word)] ?? word)}`;
  const groups = (family.members?.[index] ?? family.pattern).slice(1, -1).split(/[;|]/);
  return groups.map((rows) => rows.split(",").filter(Boolean).map(length));
}

/** With its rows in their usual order, if F is known. @type {(family: Family, index: number) => string} */
export function positionAt(family, index) {
  /** @type {(rows: string[], group: number) => string[]} */
  const tidy = (rows, group) => {
    const rising = rows.filter((row) => row !== "0").sort((a, b) => Number(BigInt(a) - BigInt(b)));
    return group === 0 ? rising : rising.reverse();
  };
  const groups = groupsAt(family, index);
  const [bland, ...spices] = family.rows[index] === null ? groups : groups.map(tidy);
  return `(${bland};${spices.join("|")})`;
}

/**
 * A larger plot, with what a smaller one knows of its corner: the larger may have run out of time before it got there.
 * @type {(larger: Family, smaller: Family) => Family}
 */
export function withCorner(larger, smaller) {
  const rows = [...larger.rows];
  smaller.rows.forEach((row, index) => {
    const steps = valuesAt(smaller, index).map((value) => value - smaller.from);
    rows[steps.reduce((column, step) => column * sideOf(larger) + step)] ??= row;
  });
  return { ...larger, rows };
}

/** What a plot lacks of the one that was asked for, if anything. @type {(family: Family, wanted: number) => string | undefined} */
function lack(family, wanted) {
  const unknown = family.rows.length - knownIn(family);
  const lacks = [
    family.to < wanted && `it stops at ${family.to}, short of ${wanted}`,
    unknown > 0 && `${grouped(unknown)} of ${grouped(family.rows.length)} points are unknown, and left blank`,
  ].filter(Boolean);
  return lacks.length > 0 ? `Partial: ${lacks.join("; ")}.` : undefined;
}

/** @type {(family: Family, wanted: number, showsDifference: boolean) => Chart} */
export function chartOf(family, wanted, showsDifference) {
  const [across, up] = family.variables;
  const value = showsDifference ? `F − ${across}` : "F";
  return {
    title: `${value}, where ${family.pattern} is null`,
    note: lack(family, wanted),
    across,
    up,
    value,
    first: family.from,
    count: sideOf(family),
    values: family.rows.map((row, index) =>
      row !== null && showsDifference ? row - valuesAt(family, index)[0] : row,
    ),
  };
}

/** @param {Family} family */
export function dataOf(family) {
  const hasShift = !family.variables.includes("shift");
  const records = family.rows.map((row, index) => {
    const spicy = groupsAt(family, index).slice(1).flat();
    const shift = row === null ? null : spicy.reduce((rest, length) => rest - BigInt(length), BigInt(row));
    return [positionAt(family, index), row, ...valuesAt(family, index), ...(hasShift ? [shift] : [])];
  });
  return csv([["position", "row", ...family.variables, ...(hasShift ? ["shift"] : [])], ...records]);
}

/** @type {(family: Family, showsDifference: boolean) => string} */
export function commandFor({ pattern, variables, from, to }, showsDifference) {
  const ranges = variables.map((name) => `--range ${name}=${from}..${to}`).join(" ");
  const plotted = showsDifference ? `'row - ${variables[0]}'` : "row";
  const typed = pattern.replace(/\bF\b/, "?");
  return `spicy-nim complete '${typed}' ${ranges} --plot ${plotted} --picture pattern.png --format csv > pattern.csv`;
}
