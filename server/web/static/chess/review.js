// The list of moves, and stepping back through it.

import { $, button, element, isShortcut } from "../common/dom.js";
import { attempt, speak } from "../common/messages.js";
import { words } from "../words/chess.js";

export class Review {
  /** The earlier position on show, as `position` gives it, or null for the present one. */
  position = null;
  #wanted = null;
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
      ["#first", "Home", () => 0],
      ["#back", "ArrowLeft", () => this.#ply - 1],
      ["#forward", "ArrowRight", () => this.#ply + 1],
      ["#latest", "End", () => Infinity],
    ];
    for (const [selector, key, ply] of steps) {
      $(selector).addEventListener("click", () => this.goTo(ply()));
      addEventListener("keydown", (event) => {
        if (event.key !== key || !isShortcut(event)) return;
        event.preventDefault();
        this.goTo(ply());
      });
    }
  }

  get #ply() {
    return this.#wanted ?? this.#san.length;
  }

  /** Asks for one position at a time, so that a key held down does not pile them up. */
  async goTo(ply) {
    this.#wanted = ply >= this.#san.length ? null : Math.max(ply, 0);
    if (this.#asking) return;
    this.#asking = true;
    while (this.#wanted !== null && this.#wanted !== this.position?.looking_at) {
      const reply = await attempt(`position ${this.#wanted}`);
      if (reply.error) this.#wanted = null;
      if (this.#wanted === null) break;
      this.position = reply;
      speak(words.chess.lookingAt(reply.looking_at, this.#san[reply.looking_at - 1]));
      this.#changed();
    }
    this.#asking = false;
    if (this.#wanted === null) this.position = null;
    this.#changed();
  }

  draw({ san, first_fen }) {
    if (san !== this.#san) this.#list(san, first_fen);
    const current = this.#buttons[(this.position?.looking_at ?? san.length) - 1];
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
    if (this.#wanted !== null && this.#wanted >= san.length) this.#wanted = this.position = null; // taken back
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
