// What was said in a game, oldest first.

import { playerAddress } from "./addresses.js";
import { button, element } from "./dom.js";
import { timeOf } from "./format.js";
import { link } from "./link.js";
import { appendAtMost, attempt } from "./messages.js";
import { tr } from "./words.js";

const MOST_LINES = 1000;

export class Transcript {
  #root;
  #hearsAll;
  #newest = 0;

  /**
   * One who `hearsAll` reads both the players and the spectators, so the spectators' lines are marked.
   * @param {HTMLElement} root @param {number} game @param {boolean} hearsAll
   */
  constructor(root, game, hearsAll) {
    this.#root = root;
    this.game = game;
    this.#hearsAll = hearsAll;
    root.replaceChildren();
  }

  /** Resolves with the reply. */
  async load() {
    const reply = await link.request("read-talk", { game: this.game });
    if (!reply.error) this.show(reply);
    return reply;
  }

  /** Adds the stored lines that are new, in place of any that `add` showed. @param {Wire.Talk} reply */
  show(reply) {
    const fresh = reply.talk.filter(({ number }) => number > this.#newest);
    if (!fresh.length) return;
    for (const line of this.#root.querySelectorAll(".live")) line.remove();
    if (!this.#newest) this.#offerEarlier(reply);
    this.#newest = fresh.at(-1).number;
    for (const said of fresh) this.#append(this.#line(said));
    this.scrollToEnd();
  }

  /** A line as an event tells it. @param {Wire.Spoken} said */
  add(said) {
    this.#append(this.#line({ ...said, at_ms: Date.now() }, "live"));
    this.scrollToEnd();
  }

  scrollToEnd() {
    this.#root.scrollTop = this.#root.scrollHeight;
  }

  /** @param {HTMLElement} line */
  #append(line) {
    appendAtMost(this.#root, line, MOST_LINES);
  }

  /** @param {Wire.Talk} reply */
  #offerEarlier({ talk, more }) {
    const showEarlier = async (/** @type {{ target: Element }} */ { target }) => {
      const reply = await attempt("read-talk", { game: this.game, before: talk[0].number });
      if (reply.error) return;
      target.replaceWith(...reply.talk.map((said) => this.#line(said)));
      this.#offerEarlier(reply);
    };
    if (more) this.#root.prepend(button(tr("Earlier talk"), showEarlier, { class: "quiet small" }));
  }

  /** @param {Partial<Wire.Line>} said */
  #line({ name, text, side, at_ms: atMs }, look = "") {
    const speaker = element("a", { class: "person", href: playerAddress(name) }, element("bdi", {}, name));
    const place = this.#hearsAll && side === null && element("small", { class: "muted" }, ` ${tr("(watching)")}`);
    const parts = [element("strong", {}, speaker), place, " ", element("bdi", {}, text)];
    return element("p", { class: look, title: timeOf(atMs) }, ...parts);
  }
}
