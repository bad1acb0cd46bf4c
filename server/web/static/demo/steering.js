// The teacher's commands to the board, and the keys that step through its moves.

import { isWithin } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { toast } from "../common/messages.js";
import { tr } from "../common/words.js";
import { now, take } from "./now.js";

/** A presenter's clicker sends the page keys. @type {Record<string, string>} */
const KEYS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", Home: "0", End: "end" };

let stepsUnderWay = 0;

/** Shows the board that a reply holds, or returns why there is none. @param {Wire.Answer<object>} reply */
export function problemIn(reply) {
  take(reply);
  if (reply.error?.code === "stale") return tr("The board has changed meanwhile, so nothing was done.");
  return reasonOf(reply);
}

/**
 * Resolves with the problem, if it was refused. With `step`, it is refused if the position has changed since.
 * @param {string} command @param {string} text @param {number} step
 */
export const send = async (command, text = "", step = null) =>
  problemIn(await link.request("play", { game: now.game, command, arguments: text, step }));

/** Says whether there was no problem. A screen shows none. @param {string} problem */
export function report(problem) {
  if (problem && !link.isScreen) toast(problem, { refused: true });
  return !problem;
}

/** For a button. @param {Parameters<typeof send>} parts */
export const steer = async (...parts) => report(await send(...parts));

/** It names no step, so each of several quick presses counts. @param {string} where */
export async function goTo(where) {
  stepsUnderWay++;
  await steer("goto", where);
  stepsUnderWay--;
}

/** The keys still step after a click on a list or a tick, but leave a text field its caret. @param {KeyboardEvent} event */
function isForStepping(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
  if (isWithin(event, "dialog")) return false;
  return event.key.startsWith("Page") || !isWithin(event, "input:not([type=checkbox])");
}

export function stepByKeys() {
  addEventListener("keydown", (event) => {
    if (!Object.hasOwn(KEYS, event.key) || !isForStepping(event)) return;
    event.preventDefault();
    // A key that is held down would otherwise go on stepping after it is let go.
    if (!(event.repeat && stepsUnderWay)) goTo(KEYS[event.key]);
  });
}
