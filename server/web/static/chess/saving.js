// Saving, loading, downloading and sharing a game.

import { $, copyFrom, element, onSubmit } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { GameList } from "../common/games.js";
import { link } from "../common/link.js";
import { attempt, toast } from "../common/messages.js";
import { tr } from "../common/words.js";

/** @import { Game } from "./game.js" */

const unfinished = new GameList($("#unfinished"), tr("You have no unfinished game of chess."));
const finished = new GameList($("#finished"), tr("You have no finished game of chess."));
/** @type {Game} */
let saving = null;

/** @param {Game} game */
export function openSave(game) {
  saving = game;
  $("#save input").value = game.name ?? "";
  $("#save .problem").replaceChildren();
  $("#save").showModal();
}

/** Games of the kind that is on the page. @param {Game} game */
export async function openLoad(game) {
  const kind = game?.facts.goal ? "mini" : "chess";
  unfinished.follow({ kind });
  finished.follow({ kind, finished_too: true, unfinished_too: false });
  if (link.up) await Promise.all([unfinished.ready, finished.ready]); // or the dialog would grow under the pointer
  $("#load").showModal();
}

/** @param {Game} game @param {boolean} withAnalysis */
export async function downloadPgn(game, withAnalysis) {
  const { pgn } = await attempt(withAnalysis ? "read-annotated-pgn" : "read-pgn", { game: game.number });
  if (!pgn) return;
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  element("a", { href, download: `adjourn-${game.number}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function openShare() {
  $("#share input").value = location.href;
  $("#share").showModal();
  $("#share input").select();
}

onSubmit($("#save form"), async ({ name }) => {
  if (!name.trim()) return tr("Type a name. The moves themselves are stored already.");
  const reply = await link.request("save", { game: saving.number, name });
  if (reply.error) return reasonOf(reply);
  $("#save").close();
  saving.rename(reply.name);
  toast(tr("Saved as “{name}”.", { name: reply.name }));
});

$("#load").addEventListener("close", () => {
  unfinished.stop();
  finished.stop();
});

$("#copy").addEventListener("click", () => {
  if (!copyFrom($("#share input"))) return;
  $("#share").close();
  toast(tr("The address is copied."));
});
