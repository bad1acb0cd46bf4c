// Positions to begin from.

import { element } from "../common/dom.js";
import { optionsOf } from "../common/forms.js";
import { tr } from "../common/words.js";

export const USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

// In the order in which they are taught.
const ENDINGS = [
  ["8/8/8/4k3/8/8/8/R2K3R w - - 0 1", tr("Mate with two rooks")],
  ["8/8/8/4k3/8/8/8/3QK3 w - - 0 1", tr("Mate with a queen")],
  ["8/8/8/4k3/8/8/8/R2K4 w - - 0 1", tr("Mate with a rook")],
  ["4k3/8/8/8/8/4K3/4P3/8 w - - 0 1", tr("King and pawn: White wins")],
  ["8/8/4k3/8/4P3/4K3/8/8 b - - 0 1", tr("King and pawn: Black draws")],
  ["8/8/1K6/8/Q7/8/4pk2/8 w - - 0 1", tr("Queen against a pawn")],
  ["8/8/8/4k3/8/8/8/2B1KB2 w - - 0 1", tr("Mate with two bishops")],
  ["8/8/8/4k3/8/8/8/4KBN1 w - - 0 1", tr("Mate with bishop and knight")],
];

/** The value of each is a mini-game's name, or else a FEN. @param {Wire.Mini[]} minis */
export const presetOptions = (minis) => [
  ...optionsOf([
    ["", tr("Choose…")],
    [USUAL, tr("The usual start")],
  ]),
  element("optgroup", { label: tr("Mini-games") }, ...optionsOf(minis.map(({ name, title }) => [name, title]))),
  element("optgroup", { label: tr("Endings") }, ...optionsOf(ENDINGS)),
];
