// Drawing the board: squares, pieces, marks, and the slide from one position to the next.

import { element, prefersStillness } from "../common/dom.js";
import { tr } from "../common/words.js";
import { FILES } from "./position.js";
import { drawShape, shapesLayer } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */

const SLIDE_MS = 160;
const MOST_SLIDING = 4; // any more is a jump to another position, and no move

/** What a screen reader says of each piece and mark. @type {Record<string, string>} */
export const NAMES = {
  "white pawn": tr("white pawn"),
  "white knight": tr("white knight"),
  "white bishop": tr("white bishop"),
  "white rook": tr("white rook"),
  "white queen": tr("white queen"),
  "white king": tr("white king"),
  "black pawn": tr("black pawn"),
  "black knight": tr("black knight"),
  "black bishop": tr("black bishop"),
  "black rook": tr("black rook"),
  "black queen": tr("black queen"),
  "black king": tr("black king"),
  empty: tr("empty"),
  target: tr("legal move"),
  check: tr("in check"),
  last: tr("last move"),
  pending: tr("pending"),
  premove: tr("premove"),
  hint: tr("hint"),
  star: tr("star"),
  finish: tr("finish line"),
};

export class Board {
  /** @type {Map<string, string>} */
  pieces = new Map();
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #bottom = "";
  #layer = shapesLayer();
  /** @type {Shape[]} */
  #shapes = [];
  /** @type {Shape[]} */
  #sketched = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    for (const [column, file] of [...FILES].entries()) {
      for (let rank = 1; rank <= 8; rank++) {
        const shade = (column + rank) % 2 ? "dark" : "light";
        const attributes = { class: `square ${shade}`, role: "gridcell", tabindex: -1, "data-square": file + rank };
        this.#cells.set(file + rank, element("div", attributes));
      }
    }
    this.cell("e2").tabIndex = 0;
  }

  /** @param {string} square */
  cell(square) {
    return this.#cells.get(square);
  }

  /** The square under a point of the window, if any. @param {number} x @param {number} y */
  squareAt(x, y) {
    const { left, top, width } = this.root.getBoundingClientRect();
    return this.#squareIn(Math.floor(((x - left) * 8) / width), Math.floor(((y - top) * 8) / width));
  }

  /**
   * The square so many columns right of this one, and rows below it, as the user sees them.
   * @param {string} square @param {number} columns @param {number} rows
   */
  beside(square, columns, rows) {
    const [column, row] = this.#placeOf(square);
    return this.#squareIn(column + columns, row + rows);
  }

  /** @param {string} square */
  focus(square) {
    for (const [each, cell] of this.#cells) cell.tabIndex = each === square ? 0 : -1;
    this.cell(square).focus();
  }

  /**
   * `marks` holds the squares of each mark. The piece on `dropped` was put there by hand, and does not slide.
   * @param {{ pieces: Map<string, string>, bottom: string, marks: Record<string, string[]>, dropped?: string,
   *   shapes?: Shape[] }} shown
   */
  draw({ pieces, bottom, marks, dropped, shapes = [] }) {
    if (bottom !== this.#bottom) this.#layOut(bottom);
    this.#shapes = shapes;
    this.#drawShapes();
    const before = this.pieces;
    this.pieces = pieces;
    const arrived = [];
    for (const [square, cell] of this.#cells) {
      const piece = pieces.get(square);
      if (piece !== before.get(square)) {
        cell.replaceChildren(...(piece ? [element("div", { class: `piece ${piece}` })] : []));
        if (piece) arrived.push(square);
      }
      const its = Object.keys(marks).filter((mark) => marks[mark].includes(square));
      cell.dataset.marks = its.join(" ");
      cell.setAttribute("aria-selected", String(its.includes("selected")));
      const said = [square, NAMES[piece ?? "empty"], ...its.map((mark) => NAMES[mark])];
      cell.setAttribute("aria-label", said.filter(Boolean).join(", "));
    }
    if (arrived.length || pieces.size !== before.size) this.root.dispatchEvent(new Event("rearranged"));
    if (arrived.length > MOST_SLIDING || prefersStillness()) return;
    const left = [...before.keys()].filter((square) => before.get(square) !== pieces.get(square));
    for (const square of arrived) {
      const source = left.find((each) => before.get(each) === pieces.get(square));
      if (source && square !== dropped) this.#slide(source, square);
    }
  }

  /** The user's own shapes, which `draw` leaves alone. @param {Shape[]} shapes */
  sketch(shapes) {
    this.#sketched = shapes;
    this.#drawShapes();
  }

  #drawShapes() {
    const shapes = [...this.#shapes, ...this.#sketched];
    const placeOf = this.#placeOf.bind(this);
    this.#layer.replaceChildren(...shapes.map((shape) => (shape.draw ?? drawShape)(shape, placeOf)));
  }

  /** @param {string} from @param {string} to */
  #slide(from, to) {
    const [[fromColumn, fromRow], [toColumn, toRow]] = [this.#placeOf(from), this.#placeOf(to)];
    const start = `translate(${(fromColumn - toColumn) * 100}%, ${(fromRow - toRow) * 100}%)`;
    const frames = { transform: [start, "none"], zIndex: [3, 3] };
    this.cell(to).firstElementChild.animate(frames, { duration: SLIDE_MS, easing: "ease-out" });
  }

  /** @param {string} bottom */
  #layOut(bottom) {
    this.#bottom = bottom;
    const focused = [...this.#cells.values()].find((cell) => cell === document.activeElement);
    const rows = Array.from({ length: 8 }, () => element("div", { role: "row" }));
    for (let index = 0; index < 64; index++) {
      const [column, row] = [index % 8, Math.floor(index / 8)];
      const square = this.#squareIn(column, row);
      Object.assign(this.cell(square).dataset, {
        file: row === 7 ? square[0] : "",
        rank: column === 0 ? square[1] : "",
      });
      rows[row].append(this.cell(square));
    }
    this.root.replaceChildren(...rows, this.#layer);
    focused?.focus();
  }

  /** @param {string} square */
  #placeOf(square) {
    const [column, row] = [FILES.indexOf(square[0]), 8 - Number(square[1])];
    return this.#bottom === "white" ? [column, row] : [7 - column, 7 - row];
  }

  /** @param {number} column @param {number} row */
  #squareIn(column, row) {
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return null;
    return this.#bottom === "white" ? FILES[column] + (8 - row) : FILES[7 - column] + (row + 1);
  }
}
