// The editor's board and tray: placing, moving and removing pieces by mouse, touch or keyboard.

import { Board } from "../board/board.js";
import { addPen } from "../board/pen.js";
import { otherThan, pieceOf } from "../board/position.js";
import { element, keyOf, setText } from "../common/dom.js";
import { tr } from "../common/words.js";
import { BIN, MOVE, Tray } from "./tray.js";

const DRAG_AFTER_PX = 8; // a child's tap wobbles
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** What an event has happened on: a square of the board, or a tool of the tray. @param {Event} event */
function placeOf(event) {
  const target = /** @type {Element} */ (event.target);
  return { square: target.closest(".square")?.getAttribute("data-square"), tool: target.closest("button")?.value };
}

export class Workbench {
  #board = new Board(
    element("div", { class: "board", role: "grid", "aria-label": tr("Board"), "aria-describedby": "editor-keys" }),
  );
  #tray = new Tray(() => this.#select(null));
  #spoken = element("p", { class: "unseen", role: "status" }); // the page's own is silent behind a dialog
  root = element("div", { class: "workbench" }, this.#board.root, this.#tray.root, this.#spoken);
  /** @type {Map<string, string>} */
  #pieces = new Map();
  #bottom = "white";
  /** The square whose piece the next tap moves. @type {string} */
  #selected = null;
  /** @type {{ square?: string, tool?: string, piece?: string, x: number, y: number, ghost?: HTMLElement }} */
  #grip = null;
  #changed;

  /** @param {(pieces: Map<string, string>) => void} changed */
  constructor(changed) {
    this.#changed = changed;
    /** @type {HTMLElement["addEventListener"]} */
    const on = this.root.addEventListener.bind(this.root);
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => event.isPrimary && this.#drag(event));
    on("pointerup", (event) => event.isPrimary && this.#release(event));
    on("pointercancel", (event) => event.isPrimary && this.#loosen());
    on("keydown", (event) => this.#key(event));
    // A screen reader clicks with no pointer, and so does a key on a button.
    on("click", (event) => event.detail === 0 && this.#tap(placeOf(event)));
    on("contextmenu", (event) => event.preventDefault());
  }

  /** @param {Map<string, string>} pieces */
  show(pieces) {
    this.#pieces = pieces;
    this.#select(null);
  }

  flip() {
    this.#bottom = otherThan(this.#bottom);
    this.#draw();
  }

  /** @param {Element} container */
  addPen(container) {
    addPen(this.#board, container);
    return container;
  }

  focus() {
    this.#board.focus("e2");
  }

  /** @param {string} [dropped] */
  #draw(dropped) {
    const marks = { selected: [this.#selected], lifted: [this.#grip?.ghost && this.#grip.square] };
    this.#board.draw({ pieces: this.#pieces, bottom: this.#bottom, marks, dropped });
  }

  /** @param {string} square */
  #select(square) {
    this.#selected = square;
    this.#draw();
  }

  /** With no piece it empties `to`. @param {string} piece @param {string} to @param {string} [from] */
  #put(piece, to, from) {
    const pieces = new Map(this.#pieces);
    pieces.delete(from ?? to);
    if (piece && to) pieces.set(to, piece);
    this.#pieces = pieces;
    this.#selected = null;
    this.#draw(to);
    setText(this.#spoken, this.#board.cell(to ?? from).getAttribute("aria-label"));
    this.#changed(pieces);
  }

  /** @param {{ square?: string, tool?: string }} place */
  #tap({ square, tool }) {
    if (tool) this.#tray.choose(tool);
    if (!square) return;
    const [inHand, there, from] = [this.#tray.tool, this.#pieces.get(square), this.#selected];
    if (inHand !== MOVE) this.#put(inHand === BIN || inHand === there ? null : inHand, square);
    else if (from && from !== square) this.#put(this.#pieces.get(from), square, from);
    else this.#select(there && !from ? square : null);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const { square, tool } = placeOf(event);
    const piece = square ? this.#pieces.get(square) : ![MOVE, BIN].includes(tool) && tool;
    this.#grip = { square, tool, piece, x: event.clientX, y: event.clientY };
    this.root.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag({ clientX: x, clientY: y }) {
    const grip = this.#grip;
    if (!grip?.piece || (!grip.ghost && Math.hypot(x - grip.x, y - grip.y) <= DRAG_AFTER_PX)) return;
    if (!grip.ghost) {
      grip.ghost = this.root.appendChild(element("div", { class: `ghost piece ${grip.piece}` }));
      grip.ghost.style.width = `${this.#board.root.clientWidth / 7}px`;
      this.#select(null);
    }
    Object.assign(grip.ghost.style, { left: `${x}px`, top: `${y}px` });
    grip.ghost.classList.toggle("off", !this.#board.squareAt(x, y));
  }

  /** @param {PointerEvent} event */
  #release({ clientX: x, clientY: y }) {
    const grip = this.#grip;
    if (!grip) return;
    this.#loosen();
    const to = this.#board.squareAt(x, y);
    if (!grip.ghost || to === grip.square) this.#tap(grip);
    else if (to || grip.square) this.#put(grip.piece, to, grip.square);
    else if (document.elementFromPoint(x, y)?.closest("button")?.value === grip.tool) this.#tap(grip);
  }

  #loosen() {
    this.#grip?.ghost?.remove();
    this.#grip = null;
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [{ square }, key] = [placeOf(event), keyOf(event)];
    if (!square || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key in ARROWS) this.#board.focus(this.#board.beside(square, ...ARROWS[key]) ?? square);
    else if (/^[KQRBNP]$/.test(key)) this.#put(pieceOf("white", key.toLowerCase()), square);
    else if (/^[kqrbnp]$/.test(key)) this.#put(pieceOf("black", key), square);
    else if (key === "Delete" || key === "Backspace") this.#put(null, square);
    else if (key === "Enter" || key === " ") this.#tap({ square });
    else return;
    event.preventDefault();
  }
}
