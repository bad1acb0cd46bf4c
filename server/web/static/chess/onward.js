// Where a game leads: for staff to the teacher's board, and for its players to their own mistakes.
// It is fetched only when one of them applies.

import { $, button, element } from "../common/dom.js";
import { isStaff } from "../common/shell.js";
import { tr } from "../common/words.js";

/** @import { Game } from "./game.js" */

/** @type {Game} */
let shown = null;

const teach = element("a", { class: "small" }, tr("Teach from this game"));
const practise = button(tr("Practise my mistakes"), async () =>
  (await import("../mistakes/own.js")).practise(shown.number),
);
const row = element("div", { id: "onward", class: "buttons" }, practise, teach);
$("#tools").after(row);

/** @param {Game} game @param {number} ply the half-move on show */
export function drawOnward(game, ply) {
  shown = game;
  teach.hidden = !game || !isStaff;
  teach.href = `/demo?from=${game?.number}&ply=${ply}`;
  practise.hidden = !game?.mayBePractised;
  row.hidden = teach.hidden && practise.hidden;
}
