// A table that follows a list which is fetched again and again. A page that uses it imports table.css.

import { element } from "./dom.js";
import { Keyed } from "./keyed.js";

export const cell = (look, ...children) => element("td", { class: look }, ...children);

export const heading = (look, text, title) => element("th", { class: look, scope: "col", title }, text);

export class Table {
  #head = element("tr");
  #rows;

  /** `cellsOf(item)` is called again only when that item has changed, so the other rows keep the keyboard's focus. */
  constructor(parent, keyOf, cellsOf) {
    const body = element("tbody");
    this.#rows = new Keyed(body, keyOf, () => rowView(cellsOf));
    this.root = element("div", { class: "grid" }, element("table", {}, element("thead", {}, this.#head), body));
    parent.append(this.root);
  }

  /** Headings and cells that are false are left out. An item's `look` is its row's class. */
  show(headings, items) {
    this.#head.replaceChildren(...headings.filter(Boolean));
    this.#rows.show(items);
    this.root.hidden = !items.length;
  }
}

function rowView(cellsOf) {
  const root = element("tr");
  let drawn = null;
  function draw(item) {
    if (drawn === JSON.stringify(item)) return;
    drawn = JSON.stringify(item);
    root.className = item.look || "";
    root.replaceChildren(...cellsOf(item).filter(Boolean));
  }
  return { root, draw };
}
