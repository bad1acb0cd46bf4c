// Small boards that fill an element, as large as their number allows. A page that uses it imports wall.css.

import { addressOf } from "../common/addresses.js";
import { get } from "../common/http.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { SmallBoard } from "./small-board.js";

const FINISHED_SHOWN_MS = 30_000;
const TICK_MS = 250;
const HEIGHT_PER_WIDTH = 1.26; // a board, and the two seats of wall.css
const GAP_PX = 10;
const SMALLEST_PX = 72; // with less room than this, the wall scrolls

export class Wall {
  #root;
  #views;
  /** By number. One that is over has `hideAt`. */
  #boards = new Map();

  constructor(root) {
    this.#root = root;
    this.#views = new Keyed(
      root,
      ({ game }) => game,
      (board) => new SmallBoard(board),
    );
    root.classList.add("wall");
    root.style.gap = `${GAP_PX}px`;
    new ResizeObserver(() => this.#fit()).observe(root);
    setInterval(() => {
      // With the line down, nobody here knows whether a clock runs.
      if (link.up) for (const view of this.#views.views) view.tick();
    }, TICK_MS);
  }

  clear() {
    this.#boards = new Map();
    this.#draw();
  }

  /** A game that is no longer among `listed` is looked up, and if it has ended it stays a while with its result. */
  async show(listed) {
    const boards = this.#boards;
    const numbers = new Set(listed.map(({ game }) => game));
    for (const board of listed) boards.set(board.game, board);
    for (const [game, { hideAt }] of boards) if (hideAt < performance.now()) boards.delete(game);
    this.#draw();
    for (const board of [...boards.values()].filter(({ game, hideAt }) => !hideAt && !numbers.has(game))) {
      const last = await get(addressOf(board.kind, board.game));
      if (last.result) boards.set(board.game, { ...board, ...last, hideAt: performance.now() + FINISHED_SHOWN_MS });
      else boards.delete(board.game);
      this.#draw();
    }
  }

  #draw() {
    const had = this.#root.children.length;
    this.#views.show([...this.#boards.values()].sort((one, other) => one.game - other.game));
    if (had !== this.#boards.size) this.#fit();
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.#root;
    const count = this.#boards.size;
    const share = (length, parts) => (length - GAP_PX * (parts - 1)) / parts;
    const widths = Array.from({ length: count }, (_, index) =>
      Math.min(share(width, index + 1), share(height, Math.ceil(count / (index + 1))) / HEIGHT_PER_WIDTH),
    );
    const best = Math.max(0, ...widths);
    const columns = best < SMALLEST_PX ? "auto-fit" : widths.indexOf(best) + 1;
    this.#root.style.setProperty("--size", `${Math.floor(Math.max(best, SMALLEST_PX))}px`);
    this.#root.style.gridTemplateColumns = `repeat(${columns}, var(--size))`;
  }
}
