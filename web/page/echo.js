// The second half of a double click or tap, which would land on whatever the first has put in its place.

/** The double-click time of Windows and macOS, and about a fingertip. */
const ECHO_MS = 500;
const ECHO_PIXELS = 24;

/** @type {MouseEvent | undefined} */
let lastClick;
/** @type {MouseEvent | undefined} */
let echoing;

/** Says that the click under way replaces what is under the pointer. */
export function ignoreEcho() {
  if (lastClick?.eventPhase) echoing = lastClick;
}

/** @param {MouseEvent} click */
function filter(click) {
  // A click by the keyboard has no `detail`.
  const isEcho =
    echoing?.detail &&
    click.detail &&
    click.timeStamp - echoing.timeStamp < ECHO_MS &&
    Math.hypot(click.clientX - echoing.clientX, click.clientY - echoing.clientY) < ECHO_PIXELS;
  lastClick = click;
  if (!isEcho) return;
  click.preventDefault();
  click.stopImmediatePropagation();
}

addEventListener("click", filter, { capture: true });
