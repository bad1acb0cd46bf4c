// Choosing what a pawn becomes.

import { $, button, element, keyOf } from "../common/dom.js";
import { tr } from "../common/words.js";
import { pieceOf } from "./position.js";

/** In the order of the choices. @type {Record<string, string>} */
const NAMES = { q: tr("queen"), n: tr("knight"), r: tr("rook"), b: tr("bishop") };

/**
 * Resolves with the move between those squares, after asking what a pawn becomes, or with "" if the user backs out.
 * @param {import("./board.js").Board} board @param {string[]} legal @param {string} squares @param {string} colour
 */
export async function completeMove(board, legal, squares, colour) {
  const letters = legal.filter((move) => move.startsWith(squares) && move[4]).map((move) => move[4]);
  if (letters.length < 2) return squares + letters.join("");
  const letter = await choosePromotion(board.cell(squares.slice(2)), colour, letters);
  return letter && squares + letter;
}

/**
 * Resolves with one of `letters`, or with "" if the user backs out. The choices open over the pawn's new square.
 * @param {HTMLElement} cell @param {string} colour @param {string[]} letters @returns {Promise<string>}
 */
function choosePromotion(cell, colour, letters) {
  const dialog = $("#promotion");
  const choices = Object.keys(NAMES).filter((letter) => letters.includes(letter));
  dialog.replaceChildren(
    ...choices.map((letter) => {
      const picture = element("span", { class: `piece ${pieceOf(colour, letter)}` });
      return button(picture, () => dialog.close(letter), { "aria-label": NAMES[letter] });
    }),
  );
  placeOver(dialog, cell);
  // The tap that chose the square ends in a click on whatever has just opened under it.
  let pressed = false;
  const listening = new AbortController();
  /** @type {(name: string, listener: import("../common/dom.js").Listener) => void} */
  const listen = (name, listener) =>
    dialog.addEventListener(name, listener, { capture: true, signal: listening.signal });
  listen("pointerdown", (event) => {
    pressed = true;
    if (event.target === dialog) dialog.close();
  });
  listen("click", (event) => !pressed && event.detail > 0 && event.stopPropagation());
  listen("keydown", (event) => choices.includes(keyOf(event)) && dialog.close(keyOf(event)));
  addEventListener("resize", () => placeOver(dialog, cell), { signal: listening.signal });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    listen("close", () => {
      listening.abort();
      resolve(dialog.returnValue);
    });
  });
}

export function closePromotion() {
  $("#promotion").close();
}

/** @param {HTMLElement} dialog @param {HTMLElement} cell */
function placeOver(dialog, cell) {
  cell.scrollIntoView({ block: "nearest" });
  const { left, top, width } = cell.getBoundingClientRect();
  const opensUp = top > cell.closest(".board").getBoundingClientRect().top + width;
  dialog.style.left = `${left}px`;
  dialog.style.top = `${opensUp ? top - (dialog.children.length - 1) * width : top}px`;
  dialog.style.width = `${width}px`;
  dialog.style.flexDirection = opensUp ? "column-reverse" : "column";
}
