// Practising one's own mistakes in a finished game: a dialog while they are sought, and then the puzzle page.

import { addressOf } from "../common/addresses.js";
import { $, element, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { closeRow, openDialog } from "../common/forms.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";

/** The search whose dialog is open. @type {{ game: number, state: HTMLElement, progress: HTMLProgressElement }} */
let waiting = null;

/** Closing the dialog gives up waiting. @param {number} game */
export async function practise(game) {
  if ($("#practice")) return;
  const state = element("p", { role: "status" }, tr("Looking for your mistakes…"));
  const progress = element("progress", { "aria-labelledby": "practice-title" });
  const dialog = openDialog("practice", tr("Practise my mistakes"), state, progress, closeRow());
  waiting = { game, state, progress };
  dialog.addEventListener("close", () => {
    waiting = null;
  });
  await ask();
}

async function ask() {
  const { game } = waiting;
  const reply = await link.request("practise", { game });
  // The run is in front on this connection now, so the page could not go on with its game even if it stayed.
  if ("game" in reply) return location.assign(addressOf("puzzle", reply.game));
  if (!link.up || waiting?.game !== game) return;
  if (reply.error) end(reasonOf(reply));
  else if (reply.puzzles === 0) end(tr("In this game you made no blunder where one move was clearly best."));
  else showProgress(reply);
}

/** @param {{ done?: number, total?: number }} counts */
function showProgress({ done, total }) {
  if (total) Object.assign(waiting.progress, { max: total, value: done });
}

function end(/** @type {string} */ text) {
  setText(waiting.state, text);
  waiting.progress.remove();
  waiting = null;
}

const isAwaited = (/** @type {{ mistakes_in: number }} */ event) => event.mistakes_in === waiting?.game;
link.on("practice-progress", (event) => isAwaited(event) && showProgress(event));
link.on("practice", (event) => isAwaited(event) && ask());
link.on("practice-failed", (event) => isAwaited(event) && end(event.message));
link.on("greeting", () => waiting && ask()); // a restart forgets what it had not finished
