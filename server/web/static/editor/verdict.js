// Whether the position will do, in the server's words.

import { setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { kindOf } from "../common/minis.js";
import { tr } from "../common/words.js";

const PAUSE_MS = 350; // each request counts against the user's rate limit

/** @import { Chosen } from "./editor.js" */

export class Verdict {
  #shown;
  #alone;
  #timer = 0;
  #changes = 0;

  /** @param {HTMLElement} shown @param {boolean} alone whether the user is to move both sides */
  constructor(shown, alone) {
    this.#shown = shown;
    this.#alone = alone;
    shown.setAttribute("role", "status"); // an alert would interrupt a screen reader after each piece
  }

  /** Until then, what it says is marked as out of date. @param {Chosen} chosen */
  askSoon(chosen) {
    this.stop();
    this.#shown.dataset.verdict = "outdated";
    this.#timer = setTimeout(() => this.ask(chosen), PAUSE_MS);
  }

  /** The FEN as the server spells it, if it will do and nothing has changed meanwhile. @param {Chosen} chosen */
  async ask({ rules, fen }) {
    this.stop();
    const asked = this.#changes;
    const answer = await link.request("check-position", {
      kind: kindOf(rules),
      variant: rules,
      fen,
      alone: this.#alone,
    });
    if (asked !== this.#changes) return null;
    this.#shown.dataset.verdict = answer.error ? "bad" : "good";
    setText(this.#shown, reasonOf(answer) || tr("This position can be played."));
    return answer.fen;
  }

  /** No answer to an earlier question is shown from now on. */
  stop() {
    clearTimeout(this.#timer);
    this.#changes++;
  }
}
