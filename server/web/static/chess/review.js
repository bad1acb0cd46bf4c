// The list of moves, stepping back through it, and trying other moves from there.

import { $, button, element, isShortcut, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { attempt, speak } from "../common/messages.js";
import { words } from "../words/chess.js";

export class Review {
  /** The earlier position on show, as `position` gives it, or null for the present one. */
  position = null;
  /** The last position of a finished game, in the same form. */
  last = null;
  #wanted = null;
  /** The moves to try from there. They are not stored. */
  #tried = [];
  /** Where the user began to move pieces, if they have done nothing since but move them or step back. */
  #began = null;
  #moves = [];
  #asking = false;
  #san = [];
  #buttons = [];
  #marked = null;
  #hadFocus = false;
  #changed;

  constructor(changed) {
    this.#changed = changed;
    new ResizeObserver(() => this.#scroll()).observe($("#moves"));
    const steps = [
      ["#first", "Home", () => this.goTo(0)],
      ["#back", "ArrowLeft", () => this.#stepBack()],
      ["#forward", "ArrowRight", () => this.goTo(this.ply + 1)],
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
    return this.#wanted ?? this.#san.length;
  }

  get shownPly() {
    return this.position?.looking_at ?? this.#san.length;
  }

  /** The moves that the user has made by hand, the game's own among them, in SAN, and the half-move before them. */
  get ownLine() {
    const from = Math.min(this.#began ?? this.ply, this.ply);
    return { from, san: [...this.#san.slice(from, this.ply), ...(this.position?.tried ?? [])] };
  }

  /** The game's own move is just a step forward. */
  try(move) {
    const isPlayed = !this.#tried.length && move === this.#moves[this.ply];
    const { from } = this.ownLine;
    return isPlayed ? this.goTo(this.ply + 1, [], from) : this.goTo(this.ply, [...this.#tried, move], from);
  }

  #stepBack() {
    return this.goTo(this.#tried.length ? this.ply : this.ply - 1, this.#tried.slice(0, -1), this.#began);
  }

  /** Asks for one position at a time, so that a key held down does not pile them up. */
  async goTo(ply, tried = [], began = null) {
    this.#began = began;
    this.#wanted = ply >= this.#san.length && !tried.length ? null : Math.max(ply, 0);
    this.#tried = tried;
    if (this.#asking) return;
    this.#asking = true;
    const wantedLine = () => [this.#wanted, ...this.#tried].join(" ");
    while (this.#wanted !== null && wantedLine() !== this.position?.line) {
      const line = wantedLine();
      const reply = await attempt(`${this.#tried.length ? "try" : "position"} ${line}`);
      if (reply.error) this.#stayPut();
      if (reply.error || this.#wanted === null) break;
      this.position = { ...reply, line };
      if (!reply.tried) speak(words.chess.lookingAt(reply.looking_at, this.#san[reply.looking_at - 1]));
      this.#changed();
    }
    this.#asking = false;
    if (this.#wanted === null) this.position = null;
    this.#changed();
  }

  /** After a refusal. A move that is not legal must not cost the user their place. */
  #stayPut() {
    const [, ...tried] = this.position?.line.split(" ") ?? [];
    this.#wanted = this.position?.looking_at ?? null;
    this.#tried = tried;
  }

  async #askLast() {
    const san = this.#san;
    const reply = await link.ask(`position ${san.length}`);
    if (reply.error || san !== this.#san) return;
    this.last = reply;
    this.#changed();
  }

  draw({ san, moves, first_fen }, isOver) {
    if (san !== this.#san) {
      [this.#moves, this.last] = [moves, null];
      this.#list(san, first_fen);
      if (isOver && first_fen) this.#askLast();
    }
    const current = this.#buttons[this.shownPly - 1];
    $("#variation").hidden = !this.position?.tried;
    setText($("#variation p"), this.position?.tried ? words.chess.trying(this.position.tried) : "");
    $("#latest").classList.toggle("behind", Boolean(this.position));
    if (current === this.#marked) return;
    this.#marked?.removeAttribute("aria-current");
    this.#marked?.setAttribute("tabindex", -1);
    this.#marked = current;
    current?.setAttribute("aria-current", "step");
    current?.setAttribute("tabindex", 0);
    if (this.#hadFocus || $("#moves").contains(document.activeElement)) current?.focus({ preventScroll: true });
    this.#hadFocus = false;
    this.#scroll();
  }

  #scroll() {
    const [list, current] = [$("#moves"), this.#marked];
    list.scrollTo((current?.offsetLeft ?? 0) - list.clientWidth / 2, (current?.offsetTop ?? 0) - list.clientHeight / 2);
  }

  #list(san, firstFen) {
    this.#san = san;
    const isTakenBack = this.#wanted !== null && this.#wanted >= san.length + Boolean(this.#tried.length);
    if (isTakenBack) [this.#wanted, this.position, this.#tried] = [null, null, []];
    this.#buttons = san.map((move, index) => button(move, () => this.goTo(index + 1), { tabindex: -1 }));
    const [, turn, , , , firstNumber] = firstFen?.split(" ") ?? [];
    const cells = turn === "b" && san.length ? [element("span", {}, "…"), ...this.#buttons] : this.#buttons;
    const rows = Array.from({ length: Math.ceil(cells.length / 2) }, (_, row) => {
      const number = element("span", { class: "number" }, Number(firstNumber) + row);
      return element("li", {}, number, ...cells.slice(2 * row, 2 * row + 2));
    });
    this.#hadFocus = $("#moves").contains(document.activeElement);
    $("#moves").replaceChildren(...rows);
  }
}
