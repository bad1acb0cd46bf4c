// The board as the server last showed it. Nothing on the page changes it but by the server's word.

import { link } from "../common/link.js";

/** @typedef {Wire.GameShown & Wire.DemoShown} Shown */

/** @type {Shown} */
export let now = null;
/** @type {((before: Shown) => unknown)[]} */
const listeners = [];

/**
 * `listener` is called at once, and after each step. It gets what was shown before, or null if steps may have been
 * missed, as on a new connection.
 * @param {(before: Shown) => unknown} listener
 */
export function whenShown(listener) {
  listeners.push(listener);
  if (now) listener(null);
}

/** Any reply or event. One that holds no picture of this board is passed over. @param {object} message */
export function take(message, { isFresh = false } = {}) {
  const shown = /** @type {Shown} */ (message);
  if (!shown.demo || shown.game !== link.game || (!isFresh && shown.step < now?.step)) return;
  const before = isFresh || shown.step > now?.step + 1 ? null : now;
  now = shown;
  for (const listener of listeners) listener(before);
}

link.on("step", take);
link.on("heartbeat", async ({ step }) => {
  if (now && step > now.step) take(await link.request("show", { game: now.game }), { isFresh: true });
});
