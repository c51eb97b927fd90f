// Puts questions to `spicy-nim serve`. The static site has site/engine.js in its place.

/**
 * @param {string} question `TOPIC?QUERY`
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} _onFetched only the static site fetches from a table
 * @returns {Promise<Reply>}
 */
export async function ask(question, signal, _onFetched) {
  const response = await fetch(`api/${question}`, { signal }).catch(() => {
    throw new Error("the server does not answer; is `spicy-nim serve` still running?");
  });
  if (response.status === 414) throw new Error("that is too long for a question");
  return { status: response.status, json: await response.text() };
}
