// Moves as they are shown and typed. A piece's letter stays in the text, for a screen reader and for copying, and
// board.css draws its figure over it. Being a picture, that needs no font and cannot turn into an emoji.

import { $, element } from "../common/dom.js";
import { tr } from "../common/words.js";
import { pieceOf } from "./position.js";

const LETTERS = /(\b[KQRBN](?=[a-h1-8x]{0,3}[a-h][1-8])|=[QRBN])/;
const root = document.documentElement;

/** @param {string} text */
export function withFigures(text) {
  const figure = (/** @type {string} */ letter) =>
    element("span", { class: `lettered piece ${pieceOf("white", letter.toLowerCase())}` }, letter);
  const parts = text
    .split(LETTERS)
    .flatMap((part, index) => (index % 2 ? [part.slice(0, -1), figure(part.at(-1))] : part));
  return element("span", {}, ...parts);
}

/** As `setText`, for a text with moves in it. @param {Element} target @param {string} text */
export function setMoves(target, text) {
  if (target.textContent !== text) target.replaceChildren(text && withFigures(text));
}

/** A figure that is pasted becomes its letter, or ♘f3 might pass for a pawn's move. @param {string} text */
export const typedMove = (text) =>
  text.replace(/([♔-♟])[\ufe0e\ufe0f]?/g, (_, figure) => "KQRBN"[(figure.charCodeAt(0) - 0x2654) % 6] ?? "").trim();

/** Why a move was not sent, if it is in Hangul. That layout has no capitals to tell Bc4 from bc4. @param {string} text */
export const wrongLayout = (text) =>
  /[ㄱ-ㅣ가-힣]/.test(text) && tr("The keyboard is set to Korean. Switch it to English, and type the move again.");

function drawSwitch() {
  const isOn = (localStorage.getItem("figures") ?? (root.lang === "en" ? "off" : "on")) === "on";
  root.classList.toggle("figures", isOn);
  $("#figures")?.setAttribute("aria-pressed", isOn);
}

$("#figures")?.addEventListener("click", () => {
  localStorage.setItem("figures", root.classList.contains("figures") ? "off" : "on");
  drawSwitch();
});
addEventListener("storage", drawSwitch);
drawSwitch();
