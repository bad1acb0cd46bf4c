// A game between two as a small board with names and clocks, which is a link to that game.

import { clockText, LOW_TIME_MS } from "../chess/clock.js";
import { checkedKing, FILES, piecesIn, squaresOf } from "../chess/position.js";
import { addressOf } from "../common/addresses.js";
import { element, setText } from "../common/dom.js";
import { resultText } from "../words/catalogue.js";
import { words } from "../words/wall.js";

const { common, wall: said } = words;

export class SmallBoard {
  #board = null;
  #clocksAt = 0;
  #squares = element("div", { class: "squares" });
  #banner = element("span", { class: "banner" });
  #seats = {};

  /** A board is as `wall` lists it: `{ game, kind, players, fen, last_move, check, turn, clocks, running, paused, result }`. */
  constructor({ game, kind, players }) {
    const [white, black] = ["white", "black"].map((colour) => {
      const clock = element("span", { class: "time" });
      const root = element("div", { class: "seat" }, element("bdi", {}, players[colour]), clock);
      this.#seats[colour] = { root, clock };
      return root;
    });
    const attributes = { class: "small-board", href: addressOf(kind, game), "aria-label": common.versus(players) };
    this.root = element("a", attributes, black, this.#squares, white, this.#banner);
  }

  draw(board) {
    if (board === this.#board) return;
    if (board.fen && board.fen !== this.#board?.fen) this.#drawPosition(board);
    this.#board = board;
    this.#clocksAt = performance.now();
    this.root.dataset.state = board.result ? "over" : board.paused ? "paused" : "";
    setText(this.#banner, board.result ? resultText(board.result) : (said.pauses[board.paused] ?? ""));
    this.tick();
  }

  /** Runs the clock on from the last that the server said. */
  tick() {
    const { clocks, running, turn, paused, result } = this.#board;
    for (const [colour, { root, clock }] of Object.entries(this.#seats)) {
      root.classList.toggle("to-move", turn === colour && !paused && !result);
      if (!clocks) continue;
      const leftMs = Math.max(0, clocks[colour] - (running === colour ? performance.now() - this.#clocksAt : 0));
      setText(clock, clockText(leftMs, false));
      clock.classList.toggle("low", leftMs < LOW_TIME_MS);
    }
  }

  #drawPosition({ fen, last_move: lastMove, check, turn }) {
    const pieces = piecesIn(fen);
    this.#squares.replaceChildren(
      ...squaresOf(lastMove).map((square) => placed(square, "last")),
      ...checkedKing(pieces, { check, turn }).map((square) => placed(square, "check")),
      ...[...pieces].map(([square, piece]) => placed(square, `piece ${piece}`)),
    );
  }
}

function placed(square, look) {
  const made = element("div", { class: look, "data-square": square });
  made.style.gridArea = `${9 - square[1]} / ${FILES.indexOf(square[0]) + 1}`;
  return made;
}
