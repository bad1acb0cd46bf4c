// The two players' names, ratings and clocks.

import { element, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { capitalised } from "../common/words.js";

const TENTHS_UNDER_MS = 20_000;

export class PlayerBar {
  #root;
  #name = element("strong");
  #rating = element("span", { class: "muted" });
  #clock = element("span", { class: "clock", role: "timer" });

  constructor(root) {
    this.#root = root;
    root.append(
      element("span", { class: "colour" }),
      element("span", { class: "name" }, this.#name, " ", this.#rating),
      this.#clock,
    );
  }

  draw(game, colour) {
    const { ratings, rating_changes: changes, clocks, running, turn } = game?.facts ?? {};
    this.#root.dataset.colour = colour;
    this.#root.classList.toggle("to-move", turn === colour && !game.over);
    setText(this.#name, game?.names?.[colour] ?? capitalised(colour));
    setText(this.#rating, changes?.[colour] ? ratingChange(changes[colour]) : (ratings?.[colour] ?? ""));
    this.#clock.hidden = !clocks;
    // With the line down, nobody here knows whether the clock runs.
    if (!clocks || !link.up) return;
    const leftMs = Math.max(0, clocks[colour] - (running === colour ? performance.now() - game.clocksAt : 0));
    setText(this.#clock, clockText(leftMs));
    this.#clock.setAttribute("aria-label", `${capitalised(colour)}'s clock`);
    this.#clock.classList.toggle("running", running === colour);
    this.#clock.classList.toggle("low", leftMs < TENTHS_UNDER_MS);
  }
}

function ratingChange({ before, after }) {
  return `${after} (${after < before ? "−" : "+"}${Math.abs(after - before)})`;
}

function clockText(ms) {
  const seconds = Math.floor(ms / 1000);
  const two = (count) => String(count % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
  return `${minutes}:${two(seconds)}${ms < TENTHS_UNDER_MS ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}
