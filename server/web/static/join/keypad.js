// Six digits, tapped on large keys or typed. The last one sends them.

import { composing, element } from "../common/dom.js";
import { tr } from "../common/words.js";

const LENGTH = 6;

export class Keypad {
  #input;
  #send;
  #isSending = false;

  /** @param {HTMLInputElement} input @param {Element} keys @param {(digits: string) => Promise<unknown>} send */
  constructor(input, keys, send) {
    this.#input = input;
    this.#send = send;
    input.placeholder = "•".repeat(LENGTH);
    // Rewriting the field under an input method would double what that is typing.
    for (const name of ["input", "compositionend"])
      input.addEventListener(name, () => composing || this.#take(input.value));
    input.form.addEventListener("submit", (event) => event.preventDefault());
    // Not `button` of dom.js, which takes two quick taps for one: a code may have the same digit twice.
    const digit = (/** @type {string} */ each) =>
      element("button", { type: "button", click: () => this.#take(input.value + each) }, each);
    const rubOut = { type: "button", "aria-label": tr("Rub out"), click: () => this.#take(input.value.slice(0, -1)) };
    keys.append(...[..."1234567890"].map(digit), element("button", rubOut, "←"));
  }

  clear() {
    this.#input.value = "";
  }

  /** @param {string} text */
  async #take(text) {
    const digits = text.normalize("NFKC").replace(/\D/g, "").slice(0, LENGTH);
    this.#input.value = digits;
    if (digits.length < LENGTH || this.#isSending) return;
    this.#isSending = true;
    await this.#send(digits);
    this.#isSending = false;
  }
}
