// Lists that show a few rows at first, and more on request.

import { button, element } from "./dom.js";
import { addressOf, capitalised, counted, resultText } from "./words.js";

const FIRST_ROWS = 8;
const MORE_ROWS = 40;

export class List {
  #rows = element("ul", { class: "list" });
  #more = button("Show more", () => this.#showMore(), { class: "quiet small", hidden: "" });
  #empty;
  #makeRow;
  #items = [];
  #older = [];
  #fetchOlder = null;
  #shown = FIRST_ROWS;
  #drawn = "";

  constructor(parent, whenEmpty, makeRow) {
    this.#empty = element("p", { class: "muted", hidden: "" }, whenEmpty);
    this.#makeRow = makeRow;
    parent.append(this.#rows, this.#empty, this.#more);
  }

  /** `fetchOlder`, if the server has more, resolves with the next `[items, fetchOlder]`. Those are kept. */
  show(items, fetchOlder = null) {
    this.#items = items;
    if (!fetchOlder) this.#older = [];
    if (!this.#older.length) this.#fetchOlder = fetchOlder;
    this.#draw();
  }

  forget(number) {
    this.#older = this.#older.filter((item) => item.number !== number);
  }

  get #all() {
    const fresh = new Set(this.#items.map((item) => item.number));
    return [...this.#items, ...this.#older.filter((item) => !fresh.has(item.number))];
  }

  async #showMore() {
    const had = this.#rows.children.length;
    this.#shown = had + MORE_ROWS;
    const fetchOlder = this.#fetchOlder;
    if (fetchOlder && this.#all.length < this.#shown) {
      this.#fetchOlder = null;
      const [older, next] = (await fetchOlder()) ?? [[], fetchOlder];
      this.#older.push(...older);
      this.#fetchOlder = next;
    }
    this.#draw();
    this.#rows.children[had]?.querySelector("a, button")?.focus();
  }

  /** A row that has not changed stays in place, and so keeps the keyboard's focus. */
  #draw() {
    const all = this.#all;
    const items = all.slice(0, this.#shown);
    this.#empty.hidden = all.length > 0 || Boolean(this.#fetchOlder);
    this.#more.hidden = all.length <= this.#shown && !this.#fetchOlder;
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

/** For one of the games that `games` lists. */
export function gameRow(game, ...beside) {
  const title = game.steps === null ? game.title : `${capitalised(game.kind)}: ${game.title}`;
  const details = [
    `Game ${game.number}`,
    game.name && title,
    game.outcome ? resultText(game.outcome, game.reason) : game.steps && counted(game.steps, "step"),
    game.my_turn === false && "waiting for the other side",
    new Date(game.started_ms).toLocaleDateString(undefined, { dateStyle: "medium" }),
  ];
  const badge = game.my_turn && element("span", { class: "badge" }, "Your turn");
  return row(
    game.name ?? title,
    details.filter(Boolean).join(" · "),
    addressOf(game.kind, game.number),
    badge,
    ...beside,
  );
}
