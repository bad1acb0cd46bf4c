// The list of moves, stepping back through it, and trying other moves from there.

import { setMoves, withFigures } from "../board/notation.js";
import { $, button, element, isShortcut } from "../common/dom.js";
import { attempt, speak } from "../common/messages.js";
import { tr } from "../common/words.js";

/** @type {Wire.ChessHistory} */
const NO_HISTORY = { first_fen: "", moves: [], san: [] };

export class Review {
  /** The number of the game. */
  game = 0;
  /**
   * The earlier position on show, or null for the present one. `asked` holds its tried moves as they were sent.
   * @type {Wire.ChessPosition & Omit<Wire.Studied, "position"> & { asked: string[] }}
   */
  position = null;
  /** An imported game's, while they are on show. @type {import("./annotations.js").Annotations} */
  notes = null;
  /** @type {number} */
  #wanted = null;
  /** The moves to try from there. They are not stored. @type {string[]} */
  #tried = [];
  /** Where the user began to move pieces, if they have done nothing since but move them or step back. @type {number} */
  #began = null;
  #history = NO_HISTORY;
  #asking = false;
  /** @type {HTMLElement[]} */
  #buttons = [];
  /** @type {HTMLElement} */
  #marked = null;
  #hadFocus = false;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    new ResizeObserver(() => this.#scroll()).observe($("#moves"));
    /** @type {[string, string, () => unknown][]} */
    const steps = [
      ["#first", "Home", () => this.goTo(0)],
      ["#back", "ArrowLeft", () => this.#stepBack()],
      ["#forward", "ArrowRight", () => this.notes?.stepForward() ?? this.goTo(this.ply + 1)],
      ["#latest", "End", () => this.goTo(Infinity)],
    ];
    for (const [selector, key, step] of steps) {
      $(selector).addEventListener("click", step);
      addEventListener("keydown", (event) => {
        if (event.key !== key || !isShortcut(event)) return;
        event.preventDefault();
        step();
      });
    }
    $("#variation button").addEventListener("click", () => this.goTo(this.ply));
  }

  /** Where the user is going. `shownPly` follows once the server has answered. */
  get ply() {
    return this.#wanted ?? this.#history.san.length;
  }

  get tried() {
    return this.#tried;
  }

  get shownPly() {
    return this.position?.looking_at ?? this.#history.san.length;
  }

  /** The moves that the user has made by hand, the game's own among them, in SAN, and the half-move before them. */
  get ownLine() {
    const from = Math.min(this.#began ?? this.ply, this.ply);
    return { from, san: [...this.#history.san.slice(from, this.ply), ...(this.position?.tried ?? [])] };
  }

  /** The game's own move is just a step forward. @param {string} move */
  try(move) {
    const isPlayed = !this.#tried.length && move === this.#history.moves[this.ply];
    const { from } = this.ownLine;
    return isPlayed ? this.goTo(this.ply + 1, [], from) : this.goTo(this.ply, [...this.#tried, move], from);
  }

  #stepBack() {
    return this.goTo(this.#tried.length ? this.ply : this.ply - 1, this.#tried.slice(0, -1), this.#began);
  }

  /**
   * Asks for one position at a time, so that a key held down does not pile them up.
   * @param {number} ply @param {string[]} tried @param {number} began
   */
  async goTo(ply, tried = [], began = null) {
    this.#began = began;
    const wanted = Math.max(ply, 0);
    this.#wanted = wanted >= this.#history.san.length && !tried.length ? null : wanted;
    this.#tried = tried;
    if (this.#asking) return;
    this.#asking = true;
    const isShown = () => this.#wanted === this.position?.looking_at && `${this.#tried}` === `${this.position.asked}`;
    while (this.#wanted !== null && !isShown()) {
      const asked = this.#tried;
      const reply = await attempt("show-position", { game: this.game, ply: this.#wanted, tried: asked });
      // A move that is not legal must not cost the user their place.
      if (reply.error) [this.#wanted, this.#tried] = [this.position?.looking_at ?? null, this.position?.asked ?? []];
      if (reply.error || this.#wanted === null) break;
      const { position, looking_at: ply, tried } = reply;
      this.position = { ...position, looking_at: ply, tried: tried.length ? tried : null, asked };
      const move = this.#history.san[ply - 1];
      if (!tried.length && !this.notes)
        speak(ply ? tr("After half-move {ply}, {move}.", { ply, move }) : tr("The first position."));
      this.#changed();
    }
    this.#asking = false;
    if (this.#wanted === null) this.position = null;
    this.#changed();
  }

  /** @param {import("./game.js").Game} game */
  draw(game) {
    const history = game?.history ?? NO_HISTORY;
    this.game = game?.number;
    if (history !== this.#history) {
      this.#history = history;
      this.#list();
    }
    const current = this.#buttons[this.shownPly - 1];
    const own = this.notes ? this.notes.ownMoves : this.position?.tried;
    $("#variation").hidden = !own;
    setMoves($("#variation p"), own ? tr("Trying {moves}", { moves: own.join(" ") }) : "");
    $("#latest").classList.toggle("behind", Boolean(this.position));
    if (current === this.#marked) return;
    this.#marked?.removeAttribute("aria-current");
    this.#marked?.setAttribute("tabindex", "-1");
    this.#marked = current;
    current?.setAttribute("aria-current", "step");
    current?.setAttribute("tabindex", "0");
    if (this.#hadFocus || $("#moves").contains(document.activeElement)) current?.focus({ preventScroll: true });
    this.#hadFocus = false;
    this.#scroll();
  }

  #scroll() {
    const [list, current] = [$("#moves"), this.#marked];
    list.scrollTo((current?.offsetLeft ?? 0) - list.clientWidth / 2, (current?.offsetTop ?? 0) - list.clientHeight / 2);
  }

  #list() {
    const { san, first_fen: firstFen } = this.#history;
    const isTakenBack = this.#wanted !== null && this.#wanted >= san.length + Math.min(this.#tried.length, 1);
    if (isTakenBack) [this.#wanted, this.position, this.#tried] = [null, null, []];
    this.#buttons = san.map((move, index) => button(withFigures(move), () => this.goTo(index + 1), { tabindex: -1 }));
    const [, turn, , , , firstNumber] = firstFen.split(" ");
    const cells = turn === "b" && san.length ? [element("span", {}, "…"), ...this.#buttons] : this.#buttons;
    const rows = Array.from({ length: Math.ceil(cells.length / 2) }, (_, row) => {
      const number = element("span", { class: "number" }, Number(firstNumber) + row);
      return element("li", {}, number, ...cells.slice(2 * row, 2 * row + 2));
    });
    this.#hadFocus = $("#moves").contains(document.activeElement);
    $("#moves").replaceChildren(...rows);
  }
}
