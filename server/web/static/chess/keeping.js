// Saving, loading, downloading and sharing a game.

import { $, copyFrom, element, onSubmit } from "../common/dom.js";
import { gameRow } from "../common/games.js";
import { link } from "../common/link.js";
import { List } from "../common/lists.js";
import { attempt, toast } from "../common/messages.js";
import { words } from "../words/chess.js";
import { reasonOf } from "../words/refusals.js";

const { chess } = words;
const loadable = new List($("#loadable"), chess.nothingToLoad, gameRow);
let saving = null;

export function openSave(game) {
  saving = game;
  $("#save input").value = game.name ?? "";
  $("#save .problem").replaceChildren();
  $("#save").showModal();
}

export async function openLoad() {
  const { games } = await attempt("games");
  if (!games) return;
  loadable.show(games.filter((game) => game.kind === "chess"));
  $("#load").showModal();
}

export async function downloadPgn(game, withAnalysis = false) {
  const { pgn } = await attempt(withAnalysis ? `analyse ${game.number} pgn` : "pgn");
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
  const reply = await link.ask(saving.guarded(`save ${name}`));
  if (reply.error) return reasonOf(reply);
  $("#save").close();
  if (reply.name) saving.rename(reply.name);
  toast(chess.saved(reply.name));
});

$("#copy").addEventListener("click", () => {
  if (!copyFrom($("#share input"))) return;
  $("#share").close();
  toast(chess.copied);
});
