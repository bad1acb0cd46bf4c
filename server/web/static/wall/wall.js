// Small boards that fill an element, as large as their number allows. A page that uses it imports wall.css.

import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { SmallBoard } from "./small-board.js";

const TICK_MS = 250;
const HEIGHT_PER_WIDTH = 1.26; // a board, and the two seats of wall.css
const GAP_PX = 10;
const SMALLEST_PX = 72; // with less room than this, the wall scrolls

export class Wall {
  #root;
  #views;

  /** @param {HTMLElement} root @param {(board: Wire.WallBoard) => Pick<SmallBoard, "draw" | "tick"> & { root: Element }} make */
  constructor(root, make = (board) => new SmallBoard(board)) {
    this.#root = root;
    this.#views = new Keyed(
      root,
      (/** @type {Wire.WallBoard} */ { game, players }) => `${game} ${players.white} ${players.black}`, // one may be forgotten
      make,
    );
    root.classList.add("wall");
    root.style.gap = `${GAP_PX}px`;
    new ResizeObserver(() => this.#fit()).observe(root);
    setInterval(() => {
      // With the line down, nobody here knows whether a clock runs.
      if (link.up) for (const view of this.#views.views) view.tick();
    }, TICK_MS);
  }

  /** @param {Wire.WallBoard[]} boards */
  show(boards) {
    const had = this.#root.children.length;
    this.#views.show(boards);
    if (had !== boards.length) this.#fit();
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.#root;
    const count = this.#root.children.length;
    const share = (/** @type {number} */ length, /** @type {number} */ parts) =>
      (length - GAP_PX * (parts - 1)) / parts;
    const widths = Array.from({ length: count }, (_, index) =>
      Math.min(share(width, index + 1), share(height, Math.ceil(count / (index + 1))) / HEIGHT_PER_WIDTH),
    );
    const best = Math.max(0, ...widths);
    const columns = best < SMALLEST_PX ? "auto-fit" : widths.indexOf(best) + 1;
    this.#root.style.setProperty("--size", `${Math.floor(Math.max(best, SMALLEST_PX))}px`);
    this.#root.style.gridTemplateColumns = `repeat(${columns}, var(--size))`;
  }
}
