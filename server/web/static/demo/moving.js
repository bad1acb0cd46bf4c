// Making a move on the board or by typing it, for the teacher and for a pupil who is asked.

import { Hand } from "../board/hand.js";
import { typedMove, wrongLayout } from "../board/notation.js";
import { colourOf, targetsAmong } from "../board/position.js";
import { closePromotion, completeMove } from "../board/promotion.js";
import { $, onSubmit } from "../common/dom.js";
import { now, whenShown } from "./now.js";
import { board } from "./picture.js";

/**
 * `send` gets the move and the step that it was made at, and says whether it was taken. One that is not legal is sent
 * too, since the server's refusal explains why. Returns what `drawBoard` needs to show the piece in hand.
 * @param {{ mayPickUp(piece: string): boolean, moves(): string[], draw(): unknown, refuse(why: string): unknown,
 *   send(text: string, step: number, dragged: boolean): Promise<boolean> }} mover
 */
export function addMoving({ mayPickUp, moves, draw, refuse, send }) {
  const hand = new Hand(board, {
    mayPickUp: (square) => board.pieces.has(square) && mayPickUp(board.pieces.get(square)),
    targetsOf: (square) => targetsAmong(moves(), square),
    async move(from, to, dragged) {
      const { step } = now;
      const move = await completeMove(board, moves(), from + to, colourOf(board.pieces.get(from)));
      if (move) send(move, step, dragged);
      else draw();
    },
    letGo() {},
    changed: draw,
  });

  whenShown((before) => {
    if (before?.step === now.step) return;
    hand.selected = null;
    closePromotion();
  });

  onSubmit($("#typed"), async ({ move }) => {
    if (wrongLayout(move)) refuse(wrongLayout(move));
    else if (await send(typedMove(move), now.step, false)) $("#typed").reset();
    else $("#typed input").select();
  });

  return () => ({ selected: hand.selected, targets: hand.selected ? targetsAmong(moves(), hand.selected) : [] });
}
