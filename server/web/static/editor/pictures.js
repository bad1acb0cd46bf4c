// What a form shows of the game that is chosen in it.

import { diagram } from "../board/diagram.js";
import { goalCard } from "../board/goal.js";
import { draftIn, fenOf } from "./draft.js";

export { styled } from "./style.js";
export { goalCard };

/** Nothing if the text is no FEN. @param {string} fen */
export function positionPicture(fen) {
  const draft = draftIn(fen);
  return draft && diagram(fenOf(draft), null, { bottom: "white" });
}
