// The two players' names, ratings and clocks.

import { clockText, LOW_TIME_MS } from "../board/clock.js";
import { playerAddress } from "../common/addresses.js";
import { botMark, element, setText } from "../common/dom.js";
import { colourName, signed } from "../common/format.js";
import { link } from "../common/link.js";
import { tr } from "../common/words.js";

export class PlayerBar {
  #root;
  #name = element("a", { class: "name person", dir: "auto" });
  #bot = botMark();
  #rating = element("span", { class: "rating muted" });
  #clock = element("span", { class: "clock", role: "timer" });

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.append(element("span", { class: "colour" }), this.#name, this.#bot, this.#rating, this.#clock);
  }

  /** @param {import("./game.js").Game} game @param {string} colour */
  draw(game, colour) {
    const { ratings, rating_changes: changes, clocks, running, turn, bots } = game?.facts ?? {};
    this.#root.dataset.colour = colour;
    this.#root.classList.toggle("to-move", turn === colour && !game.over);
    setText(this.#name, game?.names?.[colour] ?? colourName(colour));
    this.#bot.hidden = !bots?.includes(colour);
    const id = !game?.facts.computer && game?.facts.players?.[colour];
    // A slip of the finger beside the board must not take a player away from their game.
    // The label of a forgotten player has a space, and no page.
    if (id && !game.mine && !id.includes(" ")) this.#name.href = playerAddress(id);
    else this.#name.removeAttribute("href");
    const { before, after } = changes?.[colour] ?? {};
    setText(this.#rating, after ? `${after} (${signed(after - before)})` : (ratings?.[colour] ?? ""));
    this.#clock.hidden = !clocks;
    // With the line down, nobody here knows whether the clock runs.
    if (!clocks || !link.up) return;
    const leftMs = game.leftMs(colour);
    setText(this.#clock, clockText(leftMs));
    this.#clock.setAttribute("aria-label", colour === "white" ? tr("White's clock") : tr("Black's clock"));
    this.#clock.classList.toggle("running", running === colour);
    this.#clock.classList.toggle("low", leftMs < LOW_TIME_MS);
  }
}
