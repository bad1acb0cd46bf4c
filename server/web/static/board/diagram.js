// A position that is only to be looked at, from the side that is to move. A page that uses it imports board.css.

import { element } from "../common/dom.js";
import { Board } from "./board.js";
import { pictureOf, turnIn } from "./position.js";

/** @param {string} fen @param {string} [move] @param {Partial<Parameters<Board["draw"]>[0]>} [more] */
export function diagram(fen, move, more) {
  const board = new Board(element("div", { class: "board", "data-mine": "", inert: "" }));
  board.draw({ ...pictureOf({ fen, last_move: move }), bottom: turnIn(fen), ...more });
  return element("div", { class: "diagram", role: "img", "aria-label": fen }, board.root);
}
