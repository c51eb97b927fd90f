// The URL is the whole state of the page. Every change goes through it, so back, forward and reload just work.

/** @typedef {Record<string, string | undefined>} State */

export const currentState = () => stateOf(location.search);

/** @type {(address: string) => State} */
export function stateOf(address) {
  // A URL has `+` for a space, but one that is typed between two components is the sign of a sum.
  const query = address.replace(/(?<=[?&]position=)[^&]*/, (position) =>
    /%2B/i.test(position) ? position : position.replace(/(?<=[;)].*)\+(?=.*[;(])/g, "%2B"),
  );
  const state = Object.fromEntries(new URLSearchParams(query));
  // The library takes other spellings too, and the forms must agree with it.
  const misere = state.misere?.replace(/^(1|true|)$/i, "true").replace(/^(0|false)$/i, "");
  const take = state.take?.replace(/^\s*(any)?\s*$/i, "");
  return { ...state, misere: misere || undefined, take: take || undefined };
}

/**
 * A query without its empty parameters, and with the signs of the notation left readable.
 * @param {Query} parameters
 */
export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return query.replaceAll("+", "%20").replace(/%(28|29|2C|3A|3B)/g, decodeURIComponent);
}

/** @param {Query} state */
export const addressOf = (state) => `?${queryOf(state)}`;

/** The parameters that every question about a game carries. @param {State} state */
export const rulesOf = ({ misere, take }) => ({ misere, take });

/** Shows a state, as a new step of the history. @param {Query} state */
export function go(state) {
  if (addressOf(state) !== addressOf(currentState())) history.pushState(null, "", addressOf(state));
  refresh();
}

/** Shows the present state again. */
export const refresh = () => dispatchEvent(new PopStateEvent("popstate"));

/** Shows a state, in the place of the present step. @param {Query} state */
export function replace(state) {
  amend(state);
  refresh();
}

/** Amends the present step of the history, and shows nothing. @param {Query} state */
export function amend(state) {
  history.replaceState(null, "", addressOf(state));
  dispatchEvent(new Event("amend"));
}

/** Moves as the `played` parameter has them. @param {Take[]} takes */
export const playedOf = (takes) => takes.map(({ row, taken }) => `${row}:${taken}`).join(",");
