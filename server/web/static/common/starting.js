// Beginning a game.

import { addressOf } from "./addresses.js";
import { $ } from "./dom.js";
import { reasonOf } from "./format.js";

/** Goes to the game that has begun, if one has, and returns any refusal. @param {Wire.Answer<object>} answer */
export function goToGame(answer) {
  const { kind, game } = /** @type {Partial<Wire.GameShown>} */ (answer);
  if (game) location.assign(addressOf(kind, game));
  return reasonOf(answer);
}

/** Most visits to a board need neither dialog, so they are fetched now. @param {"computer" | "solo"} name */
export async function openStart(name) {
  const { openComputer, openSolo } = await import("./start-forms.js");
  if ($(`#${name}`)) return; // a second press has opened it meanwhile
  if (name === "computer") openComputer();
  else openSolo();
}
