// The signs that PGN numbers as NAGs, each with its words.

import { tr } from "../common/words.js";

const LAST_OF_A_MOVE = 6; // those up to here judge the move, and stand against it with no space

/** @type {[number[], string, string][]} Where there are two numbers, one is for each side. */
const MARKS = [
  [[1], "!", tr("good move")],
  [[2], "?", tr("mistake")],
  [[3], "!!", tr("brilliant move")],
  [[4], "??", tr("blunder")],
  [[5], "!?", tr("interesting move")],
  [[6], "?!", tr("doubtful move")],
  [[7, 8], "□", tr("only move")],
  [[10, 11, 12], "=", tr("equal position")],
  [[13], "∞", tr("unclear position")],
  [[14], "⩲", tr("White is slightly better")],
  [[15], "⩱", tr("Black is slightly better")],
  [[16], "±", tr("White is better")],
  [[17], "∓", tr("Black is better")],
  [[18, 20], "+−", tr("White is winning")],
  [[19, 21], "−+", tr("Black is winning")],
  [[22, 23], "⨀", tr("zugzwang")],
  [[26, 27], "○", tr("more space")],
  [[32, 33], "⟳", tr("lead in development")],
  [[36, 37], "↑", tr("initiative")],
  [[40, 41], "→", tr("attack")],
  [[44, 45], "=∞", tr("compensation")],
  [[132, 133], "⇆", tr("counterplay")],
  [[138, 139], "⊕", tr("time trouble")],
  [[140], "∆", tr("with the idea")],
  [[142], "⌓", tr("better move")],
  [[146], "N", tr("novelty")],
];
const BY_NUMBER = new Map(
  MARKS.flatMap(([numbers, sign, words]) =>
    numbers.map((number) => [number, { number, words, sign: number > LAST_OF_A_MOVE ? `\u00a0${sign}` : sign }]),
  ),
);

/** The move's own marks come first. A number with no sign in use is left out. @param {number[]} numbers */
export const marksOf = (numbers = []) =>
  numbers
    .map((number) => BY_NUMBER.get(number))
    .filter(Boolean)
    .sort((one, other) => one.number - other.number);
