// What was said in a game, oldest first.

import { timeOf } from "../words/catalogue.js";
import { words } from "../words/common.js";
import { playerAddress } from "./addresses.js";
import { button, element } from "./dom.js";
import { link } from "./link.js";
import { appendAtMost, attempt } from "./messages.js";

const MOST_LINES = 1000;

const { common } = words;

export class Transcript {
  #root;
  #hearsAll;
  #newest = 0;

  /** One who `hearsAll` reads both the players and the spectators, so the spectators' lines are marked. */
  constructor(root, game, hearsAll) {
    this.#root = root;
    this.game = game;
    this.#hearsAll = hearsAll;
    root.replaceChildren();
  }

  /** Adds the stored lines that are new since the last call, in place of any that `add` showed. Resolves with the reply. */
  async load() {
    const reply = await link.ask(`talk ${this.game}`);
    const fresh = reply.talk?.filter(({ number }) => number > this.#newest) ?? [];
    if (!fresh.length) return reply;
    for (const line of this.#root.querySelectorAll(".live")) line.remove();
    if (!this.#newest) this.#offerEarlier(reply);
    this.#newest = fresh.at(-1).number;
    for (const said of fresh) this.#append(this.#line(said));
    this.scrollToEnd();
    return reply;
  }

  /** A line as an event tells it. */
  add(said) {
    this.#append(this.#line({ ...said, at_ms: Date.now() }, "live"));
    this.scrollToEnd();
  }

  scrollToEnd() {
    this.#root.scrollTop = this.#root.scrollHeight;
  }

  #append(line) {
    appendAtMost(this.#root, line, MOST_LINES);
  }

  #offerEarlier({ talk, more }) {
    const showEarlier = async ({ target }) => {
      const reply = await attempt(`talk ${this.game} before ${talk[0].number}`);
      if (reply.error) return;
      target.replaceWith(...reply.talk.map((said) => this.#line(said)));
      this.#offerEarlier(reply);
    };
    if (more) this.#root.prepend(button(common.earlier, showEarlier, { class: "quiet small" }));
  }

  #line({ name, text, side, at_ms: atMs }, look) {
    const speaker = element("a", { class: "person", href: playerAddress(name) }, element("bdi", {}, name));
    const place = this.#hearsAll && side === null && element("small", { class: "muted" }, ` ${common.watching}`);
    const parts = [element("strong", {}, speaker), place, " ", element("bdi", {}, text)];
    return element("p", { class: look, title: timeOf(atMs) }, ...parts);
  }
}
