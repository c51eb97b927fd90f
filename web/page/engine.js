// Puts questions to `spicy-nim serve`. The static site has site/engine.js in its place.

/** The server gives up sooner: after two waits of 10 s for a place, and 20 s of work. */
const PATIENCE_MS = 45_000;

/**
 * @param {string} question `TOPIC?QUERY`
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} _onFetched only the static site fetches from a table
 * @returns {Promise<Reply>}
 */
export async function ask(question, signal, _onFetched) {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  try {
    const response = await fetch(`api/${question}`, { signal: AbortSignal.any([signal, deadline]) });
    return { status: response.status, json: await response.text() };
  } catch {
    throw new Error(deadline.aborted ? "the server does not answer" : "the connection to the server is lost");
  }
}
