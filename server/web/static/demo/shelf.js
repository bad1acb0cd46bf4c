// With no board in the address: the teacher's boards, and the ways to begin one.

import { takeFromAddress } from "../common/addresses.js";
import { $, button, onClick } from "../common/dom.js";
import { short } from "../common/format.js";
import { deletableRow, GameList } from "../common/games.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { isStaff } from "../common/shell.js";
import { tr } from "../common/words.js";
import { openOrganiserPage } from "../organising/page.js";
import { begin, boardAddress, openRename, setUpPosition } from "./boards.js";
import { report } from "./steering.js";
import { styled } from "./style.js";
import { setUpUpload } from "./upload.js";

/** @param {Wire.OwnGame} game */
function boardRow(game) {
  const row = deletableRow(game);
  const attributes = { class: "quiet small", "aria-label": tr("Rename game {game}", { game: game.number }) };
  $("a", row).href = boardAddress(game.number);
  $("a", row).after(button(tr("Rename"), () => openRename(game.number, game.name), attributes));
  return row;
}

/** This page itself is the referrer after a change of language, whoever had sent the user to it. */
function isLinkedFromOurOwn() {
  const from = document.referrer && new URL(document.referrer);
  return from && from.origin === location.origin && from.pathname !== location.pathname;
}

/** The address is cleared first, so that neither a reload nor Back makes a second board. */
async function beginFromAddress() {
  const [game, ply, pack, exercise] = ["from", "ply", "pack", "exercise"].map(takeFromAddress);
  if (!isStaff || !(game || pack)) return;
  const whole = (/** @type {string} */ text) => (/^\d{1,9}$/.test(text) ? Number(text) : 0);
  const from = game ? { game: whole(game), ply: whole(ply) } : { pack, exercise: whole(exercise ?? "1") };
  const question = game
    ? tr("Begin a board from game {game}?", { game: from.game })
    : tr("Begin a board from puzzle {number} of {pack}?", { number: from.exercise, pack: short(pack, 32) });
  if (isLinkedFromOurOwn() || (await confirmed(question, tr("Start")))) report(await begin(from, { replaces: true }));
}

const whenEmpty = tr("You have no board yet. Each one that you begin is kept here.");
new GameList($("#my-boards"), whenEmpty, { kind: "demo", finished_too: true }, { makeRow: boardRow });
onClick("#from-start", async () => report(await begin({})));
onClick("#from-editor", () => setUpPosition("", (fen) => begin({ fen })));
setUpUpload();
link.on("greeting", () => $("#page").toggleAttribute("data-working", isStaff));
link.on("greeting", beginFromAddress);
styled.then(() => {
  $("#shelf").hidden = false;
  openOrganiserPage("demo");
});
