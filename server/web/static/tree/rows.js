// A run of a tree's moves and comments, set out as in a chess book.

import { withFigures } from "../board/notation.js";
import { element } from "../common/dom.js";
import { tr, trc } from "../common/words.js";
import { marksOf } from "./marks.js";

/**
 * @typedef {object} Entry A move, or with no `node` the end of its line.
 * @property {Line} line
 * @property {Wire.Node} [node]
 * @property {number} [ply] how many half-moves lie before its position, counted from White's first
 * @property {Entry[]} [children]
 * @property {boolean} [opens] whether it is a variation's first move
 * @property {HTMLElement} [button]
 * @property {boolean} [isNumbered] how its button was made, or null if that must be made anew
 * @typedef {{ depth: number, end: Entry }} Line The main line, whose depth is 0, or a variation.
 */

const PASS = "0000";
const DEEPEST_INDENT = 5; // any more would leave no room for the moves

/** As "3. " or "3… ". @param {number} ply */
export const numberOf = (ply) => `${Math.ceil(ply / 2)}${ply % 2 ? "." : "…"}\u00a0`;

/** A move with its marks, for a screen reader. @param {Entry} entry */
export function inWords({ node, ply, opens }) {
  if (!node.move) return tr("First position");
  const played = numberOf(ply) + (node.move === PASS ? trc("a side passes", "no move") : node.san);
  const move = [played, ...marksOf(node.marks).map(({ words }) => words)].join(", ");
  return opens ? tr("Variation: {move}", { move }) : move;
}

/** Gives each move its `button`. @param {Entry[]} entries in reading order */
export function rowsOf(entries) {
  /** @type {HTMLElement[]} */
  const rows = [];
  /** The line that the last row can take more moves of. @type {Line} */
  let open = null;
  let isInterrupted = false;
  for (const entry of entries) {
    const { node, line } = entry;
    if (!node) continue;
    if (line !== open) rows.push(rowFor(entry));
    const row = rows.at(-1);
    if (node.preface) row.append(commentOf("span", node.preface), " ");
    const needsNumber = entry.ply % 2 === 1 || line !== open || isInterrupted || Boolean(node.preface);
    if (entry.isNumbered !== needsNumber)
      [entry.button, entry.isNumbered] = [buttonFor(entry, needsNumber), needsNumber];
    row.append(entry.button, " ");
    [open, isInterrupted] = [node.move ? line : null, Boolean(node.comment)];
    if (node.comment && line.depth) row.append(commentOf("span", node.comment), " ");
    else if (node.comment) {
      rows.push(commentOf("p", node.comment));
      open = null;
    }
  }
  return rows;
}

/** @param {Entry} first */
function rowFor({ line: { depth }, opens }) {
  const row = element("div", { class: `${depth ? "side" : "main"}-line${opens ? " opens" : ""}` });
  if (depth) row.style.setProperty("--depth", String(Math.min(depth, DEEPEST_INDENT)));
  return row;
}

/** @param {"p" | "span"} tag @param {string} text */
const commentOf = (tag, text) => element(tag, { class: "comment", dir: "auto" }, text);

/** @param {Entry} entry @param {boolean} needsNumber */
function buttonFor(entry, needsNumber) {
  const { node, ply } = entry;
  const attributes = { type: "button", tabindex: -1, "data-node": node.id };
  if (!node.move) return element("button", { ...attributes, class: "first" }, inWords(entry));
  return element(
    "button",
    { ...attributes, "aria-label": inWords(entry) },
    needsNumber && element("span", { class: "number" }, numberOf(ply)),
    withFigures(node.san),
    ...marksOf(node.marks).map(({ number, sign, words }) =>
      element("span", { "data-nag": number, title: words }, sign),
    ),
  );
}
