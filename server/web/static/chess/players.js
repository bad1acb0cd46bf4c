// The two players' names, ratings and clocks.

import { element, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { words } from "../words/chess.js";

export const LOW_TIME_MS = 20_000;

const { chess, common } = words;

export class PlayerBar {
  #root;
  #name = element("strong", { class: "name" });
  #rating = element("span", { class: "rating muted" });
  #clock = element("span", { class: "clock", role: "timer" });

  constructor(root) {
    this.#root = root;
    root.append(element("span", { class: "colour" }), this.#name, this.#rating, this.#clock);
  }

  draw(game, colour) {
    const { ratings, rating_changes: changes, clocks, running, turn } = game?.facts ?? {};
    this.#root.dataset.colour = colour;
    this.#root.classList.toggle("to-move", turn === colour && !game.over);
    setText(this.#name, game?.names?.[colour] ?? common.colours[colour]);
    setText(this.#rating, changes?.[colour] ? chess.ratingChange(changes[colour]) : (ratings?.[colour] ?? ""));
    this.#clock.hidden = !clocks;
    // With the line down, nobody here knows whether the clock runs.
    if (!clocks || !link.up) return;
    const leftMs = game.leftMs(colour);
    setText(this.#clock, clockText(leftMs));
    this.#clock.setAttribute("aria-label", chess.clock(colour));
    this.#clock.classList.toggle("running", running === colour);
    this.#clock.classList.toggle("low", leftMs < LOW_TIME_MS);
  }
}

function clockText(ms) {
  const seconds = Math.floor(ms / 1000);
  const two = (count) => String(count % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
  return `${minutes}:${two(seconds)}${ms < LOW_TIME_MS ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}
