// A game between two as a small board with names and clocks, which is a link to that game.

import { clockText, LOW_TIME_MS } from "../board/clock.js";
import { checkedKing, FILES, piecesIn, squaresOf } from "../board/position.js";
import { addressOf } from "../common/addresses.js";
import { element, setText } from "../common/dom.js";
import { resultText } from "../common/format.js";
import { tr } from "../common/words.js";

/** @type {("white" | "black")[]} */
const COLOURS = ["white", "black"];
/** @type {Partial<Record<Wire.WallBoard["paused"], string>>} */
const PAUSES = { organiser: tr("Paused"), restart: tr("Waiting"), storage: tr("Waiting"), adjourned: tr("Adjourned") };

export class SmallBoard {
  /** @type {Wire.WallBoard} */
  #board = null;
  #clocksAt = 0;
  #squares = element("div", { class: "squares" });
  #banner = element("span", { class: "banner" });
  #seats;

  /** @param {Wire.WallBoard} board */
  constructor({ game, kind, players }) {
    this.#seats = COLOURS.map((colour) => {
      const clock = element("span", { class: "time" });
      return { colour, clock, root: element("div", { class: "seat" }, element("bdi", {}, players[colour]), clock) };
    });
    const [white, black] = this.#seats.map(({ root }) => root);
    const label = `${players.white} – ${players.black}`;
    const attributes = { class: "small-board", href: addressOf(kind, game), "aria-label": label };
    this.root = element("a", attributes, black, this.#squares, white, this.#banner);
  }

  /** @param {Wire.WallBoard} board */
  draw(board) {
    if (board.fen && board.fen !== this.#board?.fen) this.#drawPosition(board);
    this.#board = board;
    this.#clocksAt = performance.now();
    this.root.dataset.state = board.result ? "over" : board.paused ? "paused" : "";
    setText(this.#banner, board.result ? resultText(board.result) : (PAUSES[board.paused] ?? ""));
    this.tick();
  }

  /** Runs the clock on from the last that the server said. */
  tick() {
    const { clocks, running, turn, paused, result } = this.#board;
    for (const { colour, root, clock } of this.#seats) {
      root.classList.toggle("to-move", turn === colour && !paused && !result);
      if (!clocks) continue;
      const leftMs = Math.max(0, clocks[colour] - (running === colour ? performance.now() - this.#clocksAt : 0));
      setText(clock, clockText(leftMs, false));
      clock.classList.toggle("low", leftMs < LOW_TIME_MS);
    }
  }

  /** @param {Wire.WallBoard} board */
  #drawPosition({ fen, last_move: lastMove, check, turn }) {
    const pieces = piecesIn(fen);
    this.#squares.replaceChildren(
      ...squaresOf(lastMove).map((square) => placed(square, "last")),
      ...checkedKing(pieces, { check, turn }).map((square) => placed(square, "check")),
      ...[...pieces].map(([square, piece]) => placed(square, `piece ${piece}`)),
    );
  }
}

/** @param {string} square @param {string} look */
function placed(square, look) {
  const made = element("div", { class: look, "data-square": square });
  made.style.gridArea = `${9 - Number(square[1])} / ${FILES.indexOf(square[0]) + 1}`;
  return made;
}
