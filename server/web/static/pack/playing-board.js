// A board in a dialog, on which whoever is to move is played by hand. The server says what is legal.

import { Board } from "../board/board.js";
import { Hand } from "../board/hand.js";
import { colourOf, pictureOf, targetsAmong, turnIn } from "../board/position.js";
import { completeMove } from "../board/promotion.js";
import { $, element } from "../common/dom.js";
import { tr } from "../common/words.js";

/** @import { Shape } from "../board/shapes.js" */
/** @typedef {{ isOpen?: boolean, marks?: Record<string, string[]>, shapes?: Shape[] }} Look */

/** Resolves once the dialogs' style is there. No page fetches it until it needs it. */
export const styled = new Promise((resolve) => {
  const href = new URL("dialogs.css", import.meta.url).href;
  // Before the page's own, so that what that says about its board still wins over board.css.
  $('link[href$="/page.css"]').before(element("link", { rel: "stylesheet", href, load: resolve, error: resolve }));
});

export class PlayingBoard {
  #board = new Board(element("div", { class: "board", role: "grid", "aria-label": tr("Chess board") }));
  root = element("div", { class: "playing" }, this.#board.root);
  #bottom;
  #played;
  #hand;
  /** @type {Wire.LinePosition} */
  #position = null;
  /** @type {Look} */
  #look = {};
  /** Sent, and not yet answered. @type {{ text: string, dragged: boolean }} */
  #pending = null;

  /** The board takes no move until `played` has resolved. @param {string} bottom @param {(move: string) => Promise<unknown>} played */
  constructor(bottom, played) {
    this.#bottom = bottom;
    this.#played = played;
    this.#hand = new Hand(this.#board, {
      mayPickUp: (square) => colourOf(this.#board.pieces.get(square)) === (this.#mover || null),
      targetsOf: (square) => targetsAmong(this.#position.legal, square),
      move: (from, to, dragged) => this.#move(from, to, dragged),
      letGo() {},
      changed: () => this.#draw(),
    });
    // With no piece in hand, Escape is the dialog's.
    const passEscape = (/** @type {KeyboardEvent} */ event) =>
      event.key === "Escape" && !this.#hand.selected && event.stopPropagation();
    this.root.addEventListener("keydown", passEscape, true);
    const promotion = { id: "promotion", class: "promotion", "aria-label": tr("Promote the pawn to") };
    if (!$("#promotion")) document.body.append(element("dialog", promotion));
  }

  /** @param {Wire.LinePosition} position @param {Look} look */
  show(position, look = {}) {
    this.#position = position;
    this.#look = look;
    this.#pending = this.#hand.selected = null;
    this.#draw();
  }

  get #mover() {
    return this.#position && this.#look.isOpen !== false && !this.#pending ? turnIn(this.#position.fen) : "";
  }

  /** @param {string} from @param {string} to @param {boolean} dragged */
  async #move(from, to, dragged) {
    const { legal } = this.#position;
    const text = await completeMove(this.#board, legal, from + to, this.#mover);
    if (legal.includes(text)) {
      this.#pending = { text, dragged };
      this.#draw();
      await this.#played(text);
      this.#pending = null;
    }
    this.#draw();
  }

  #draw() {
    if (!this.#position) return;
    const { selected } = this.#hand;
    const { pieces, marks, dropped } = pictureOf(this.#position, this.#pending);
    const chosen = { selected: [selected], target: selected ? targetsAmong(this.#position.legal, selected) : [] };
    const all = { ...marks, ...this.#look.marks, ...chosen };
    this.#board.draw({ pieces, bottom: this.#bottom, marks: all, dropped, shapes: this.#look.shapes });
    this.#board.root.dataset.mine = this.#mover;
  }
}
