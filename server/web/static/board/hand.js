// Picking a piece up and putting it down: by click, drag, touch or keyboard.

import { $ } from "../common/dom.js";

const DRAG_AFTER_PX = 5;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Event} event */
const squareOf = ({ target }) => /** @type {Element} */ (target).closest(".square")?.getAttribute("data-square");

export class Hand {
  /** @type {string} */
  selected = null;
  #board;
  #player;
  /** @type {{ piece: HTMLElement, again: boolean, x: number, y: number, dragging: boolean, over: HTMLElement }} */
  #grip = null;

  /**
   * @param {import("./board.js").Board} board
   * @param {{ mayPickUp(square: string): boolean, targetsOf(square: string): string[],
   *   move(from: string, to: string, dragged: boolean): unknown, letGo(): unknown, changed(): unknown }} player
   */
  constructor(board, player) {
    this.#board = board;
    this.#player = player;
    /** @type {HTMLElement["addEventListener"]} */
    const on = board.root.addEventListener.bind(board.root);
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#drag(event));
    on("pointerup", (event) => this.#release(event));
    on("pointercancel", () => this.#loosen());
    on("keydown", (event) => this.#key(event));
    // The arrow keys step through the moves unless the board was reached by keyboard.
    on("mousedown", (event) => event.preventDefault());
    // A screen reader clicks with no pointer.
    on("click", (event) => event.detail === 0 && this.#choose(squareOf(event)));
    on("contextmenu", (event) => {
      event.preventDefault();
      if (event.pointerType !== "touch") this.#putBack();
    });
  }

  /** @param {string} square */
  #choose(square) {
    const from = this.selected;
    if (!square || square === from) return this.#putBack();
    const isTarget = from && this.#player.targetsOf(from).includes(square);
    if (this.#player.mayPickUp(square) && !isTarget) this.#select(square);
    else if (from) this.#move(square, false);
    else this.#putBack();
  }

  /** @param {string} square */
  #select(square) {
    this.selected = square;
    this.#player.changed();
  }

  #putBack() {
    this.#loosen();
    this.#player.letGo();
    this.#select(null);
  }

  /** @param {string} to @param {boolean} dragged */
  #move(to, dragged) {
    const from = this.selected;
    this.selected = null;
    this.#player.move(from, to, dragged);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const square = this.#board.squareAt(event.clientX, event.clientY);
    const again = square === this.selected;
    if (!again) this.#choose(square);
    if (!square || square !== this.selected) return;
    const piece = $(".piece", this.#board.cell(square));
    this.#grip = { piece, again, x: event.clientX, y: event.clientY, dragging: false, over: null };
    this.#board.root.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag({ clientX: x, clientY: y, isPrimary }) {
    const grip = this.#grip;
    if (!grip || !isPrimary) return;
    if (!this.selected) return this.#loosen();
    grip.dragging ||= Math.hypot(x - grip.x, y - grip.y) > DRAG_AFTER_PX;
    if (!grip.dragging) return;
    const home = this.#board.cell(this.selected).getBoundingClientRect();
    grip.piece.classList.add("dragged");
    grip.piece.style.translate = `${x - home.left - home.width / 2}px ${y - home.top - home.height / 2}px`;
    grip.over?.classList.remove("over");
    grip.over = this.#board.cell(this.#board.squareAt(x, y));
    grip.over?.classList.add("over");
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const grip = this.#grip;
    if (!grip || !event.isPrimary) return;
    this.#loosen();
    const square = this.#board.squareAt(event.clientX, event.clientY);
    if (!square || !this.selected || (square === this.selected && grip.again)) this.#putBack();
    else if (square !== this.selected && grip.dragging) this.#move(square, true);
  }

  #loosen() {
    this.#grip?.piece.classList.remove("dragged");
    this.#grip?.piece.style.removeProperty("translate");
    this.#grip?.over?.classList.remove("over");
    this.#grip = null;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const square = squareOf(event);
    if (!square || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.#board.focus(this.#board.beside(square, ...ARROWS[event.key]) ?? square);
    else if (event.key === "Enter" || event.key === " ") this.#choose(square);
    else if (event.key === "Escape") this.#putBack();
    else return;
    event.preventDefault();
  }
}
