// Pictures that say what words would.

import { element, svg } from "../common/dom.js";

/** @type {Record<string, string>} */
const PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const WIDTH = 3;
const CHESS = "qkr/QKR";

const sign = (/** @type {string} */ path) =>
  svg("svg", { class: "sign", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));

export const tick = () => sign("M4 13l5 5L20 6");
export const cross = () => sign("M6 6l12 12M18 6L6 18");
export const arrow = () => sign("M4 12h15M13 5l7 7-7 7");
export const pause = () => sign("M8 5v14M16 5v14");

/** A corner of a board, on which a few of each side's pieces face each other. With no `fen` it stands for chess. */
export function armies(fen = CHESS) {
  const [placement] = fen.split(" ");
  const rows = [armyRow(placement.match(/[a-z]/g), "black"), armyRow(placement.match(/[A-Z]/g), "white")];
  return element("span", { class: "armies" }, ...rows.flat());
}

/** @param {string[]} letters @param {string} colour */
function armyRow(letters, colour) {
  const [first, second, third] = letters;
  const row = third ? letters.slice(0, WIDTH) : second ? [first, "", second] : ["", first, ""];
  return row.map((letter) => element("span", { class: `piece ${colour} ${PIECES[letter.toLowerCase()] ?? ""}` }));
}
