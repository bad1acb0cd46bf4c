// What every view shows: the position with its arrows and any tally, and whose move it is.

import { Board } from "../board/board.js";
import { shapesOf, weighted } from "../board/drawing.js";
import { setMoves } from "../board/notation.js";
import { colourOf, pictureOf, piecesIn, squaresOf } from "../board/position.js";
import { $, setText } from "../common/dom.js";
import { speak } from "../common/messages.js";
import { tr } from "../common/words.js";
import { now, whenShown } from "./now.js";

const MOST_ARROWS = 8; // of a tally. More would hide the pieces, and the list has the rest.

export const board = new Board($("#board"));

/** On a board with pieces of one colour only, that side moves whoever's turn it is. @param {Wire.DemoBoard} demo */
export const sideToMove = ({ fen, legal, turn }) => colourOf(piecesIn(fen).get(squaresOf(legal[0])[0])) ?? turn;

/** @param {Wire.Tally[]} answers commonest first @param {string} own */
function tallyArrows(answers, own) {
  const arrows = answers
    .filter(({ move }, index) => index < MOST_ARROWS || move === own)
    .map(({ move, count }) => ({
      move,
      weight: count / answers[0].count,
      label: count,
      colour: move === own ? "Y" : "B",
    }));
  return weighted(arrows.length || !own ? arrows : [{ move: own, weight: 0.7, colour: "Y" }]);
}

/**
 * `own` is the pupil's answer, and `pending` the teacher's move that is on its way.
 * @param {{ own?: string, pending?: { text: string, dragged: boolean }, selected?: string, targets?: string[] }} extras
 */
export function drawBoard({ own, pending, selected, targets = [] } = {}) {
  const { demo } = now;
  const picture = pictureOf(demo, pending);
  board.draw({
    ...picture,
    bottom: demo.turned ? "black" : "white",
    marks: { ...picture.marks, selected: [selected], target: targets },
    shapes: pending ? [] : [...shapesOf(demo.shapes), ...tallyArrows(demo.answers ?? [], own)],
  });
}

/** The arrows are a picture, so a screen reader is told of them. @param {string[]} shapes */
function speakShapes(shapes) {
  const squares = shapes.map((code) => squaresOf(code.slice(1)).filter(Boolean).join("-")).join(", ");
  if (squares) speak(tr("Marked on the board: {squares}.", { squares }));
}

whenShown((before) => {
  const { demo } = now;
  const side = sideToMove(demo);
  const hasMoved = before?.demo.fen !== demo.fen;
  $("#turn").dataset.colour = side;
  setText($("#turn"), demo.ending ?? (side === "white" ? tr("White to move") : tr("Black to move")));
  setText($("#comment"), demo.comment ?? "");
  setMoves($("#played"), demo.last_move ? tr("Last move: {move}", { move: demo.played }) : "");
  if (hasMoved) speak(demo.caption);
  if (hasMoved || (!now.place && String(before.demo.shapes) !== String(demo.shapes))) speakShapes(demo.shapes ?? []);
});
