// Lists that show a few rows at first, and more on request.

import { words } from "../words/common.js";
import { button, element } from "./dom.js";

const FIRST_ROWS = 8;
const MORE_ROWS = 40;

export class List {
  /** How many rows there is room for. */
  shown = FIRST_ROWS;
  #rows = element("ul", { class: "list" });
  #more = button(words.common.showMore, () => this.#showMore(), { class: "quiet small more", hidden: "" });
  #empty;
  #makeRow;
  #items = [];
  #isWhole = true;
  #drawn = "";

  constructor(parent, whenEmpty, makeRow) {
    this.#empty = element("p", { class: "muted", hidden: "" }, whenEmpty);
    this.#makeRow = makeRow;
    parent.append(this.#rows, this.#empty, this.#more);
  }

  set whenEmpty(text) {
    this.#empty.textContent = text;
  }

  /** `more` says that the server has further items, which a subclass fetches in `unfold`. */
  show(items, more = false) {
    this.#items = items;
    this.#isWhole = !more;
    this.#draw();
  }

  async unfold() {
    this.shown += MORE_ROWS;
    this.#draw();
  }

  fold() {
    this.shown = FIRST_ROWS;
  }

  async #showMore() {
    const had = this.#rows.children.length;
    await this.unfold();
    this.#rows.children[had]?.querySelector("a, button")?.focus();
  }

  /** A row that has not changed stays in place, and so keeps the keyboard's focus. */
  #draw() {
    const items = this.#items.slice(0, this.shown);
    this.#empty.hidden = items.length > 0;
    this.#more.hidden = this.#items.length <= this.shown && this.#isWhole;
    const keys = items.map((item) => JSON.stringify(item));
    if (this.#drawn === keys.join()) return;
    this.#drawn = keys.join();
    const kept = new Map();
    for (const row of [...this.#rows.children]) {
      if (keys.includes(row.key)) kept.set(row.key, row);
      else row.remove();
    }
    items.forEach((item, index) => {
      const row = kept.get(keys[index]) ?? Object.assign(this.#makeRow(item), { key: keys[index] });
      if (this.#rows.children[index] !== row) this.#rows.insertBefore(row, this.#rows.children[index] ?? null);
    });
  }
}

/** A heading with a line under it, as a link if it has an address, and then whatever follows it. */
export function row(heading, detail, address, ...beside) {
  const texts = [element("strong", {}, heading), detail && element("small", {}, detail)];
  return element("li", {}, element(address ? "a" : "span", { class: "what", href: address }, ...texts), ...beside);
}
