// All the boards of a simul, small. Each says what it wants of the teacher, and brings its game to the large board.

import { $, setText } from "../common/dom.js";
import { resultText } from "../common/format.js";
import { tr, trc } from "../common/words.js";
import { nameOf } from "../organising/requests.js";
import { Wall } from "../wall/wall.js";

export class AllBoards {
  #root;
  #wall;
  /** In the order of the wall. @type {number[]} */
  #games = [];
  /** @type {number} */
  #current = null;

  /** @param {HTMLElement} root @param {(game: number) => unknown} choose */
  constructor(root, choose) {
    this.#root = root;
    this.#wall = new Wall(root);
    root.addEventListener("click", (event) => {
      const index = [...root.children].indexOf(/** @type {Element} */ (event.target).closest(".small-board"));
      if (index < 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      choose(this.#games[index]);
    });
  }

  /** @param {Wire.Simul} simul */
  show({ boards, waiting }) {
    this.#games = boards.map(({ board }) => board.game);
    this.#wall.show(boards.map((each) => ({ ...each.board, players: { white: "", black: nameOf(each) } })));
    boards.forEach((each, index) => {
      const small = this.#root.children[index];
      const { game, result } = each.board;
      const turn = waiting.includes(game) && tr("Your turn");
      const note = (each.has_offer && trc("that waits for an answer", "Offer")) || (each.is_away && tr("Away")) || "";
      setText($(".squares + .seat bdi", small), note); // in place of the teacher's name, which would be on every board
      small.classList.toggle("waits", Boolean(turn));
      small.classList.toggle("offered", each.has_offer);
      const said = new Set([nameOf(each), note, turn, result && resultText(result)].filter(Boolean));
      small.setAttribute("aria-label", [...said].join(", "));
    });
    this.markCurrent(this.#current);
  }

  /** @param {number} game */
  markCurrent(game) {
    this.#current = game;
    this.#games.forEach((each, index) => {
      this.#root.children[index].setAttribute("aria-current", String(each === game));
    });
  }
}
