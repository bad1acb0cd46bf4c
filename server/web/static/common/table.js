// A table that follows a list which changes. A page that uses it imports table.css.

import { element, fill } from "./dom.js";
import { Keyed } from "./keyed.js";

/** @import { Child } from "./dom.js" @type {(look: string, ...children: Child[]) => HTMLTableCellElement} */
export const cell = (look, ...children) => element("td", { class: look }, ...children);

/** @type {(look: string, text: Child, title?: string) => HTMLTableCellElement} */
export const heading = (look, text, title) => element("th", { class: look, scope: "col", title }, text);

/** @template Item */
export class Table {
  #head = element("tr");
  #rows;

  /**
   * `cellsOf(item)` is called again only when that item has changed, so the other rows keep the keyboard's focus.
   * @param {Element} parent @param {(item: Item) => unknown} keyOf @param {(item: Item) => Child[]} cellsOf
   */
  constructor(parent, keyOf, cellsOf) {
    const body = element("tbody");
    this.#rows = new Keyed(body, keyOf, () => rowView(cellsOf));
    this.root = element("div", { class: "grid" }, element("table", {}, element("thead", {}, this.#head), body));
    parent.append(this.root);
  }

  /**
   * Headings and cells that are false are left out. An item's `look` is its row's class.
   * @param {Child[]} headings @param {Item[]} items
   */
  show(headings, items) {
    fill(this.#head, ...headings);
    this.#rows.show(items);
    this.root.hidden = !items.length;
  }
}

/** @template Item @param {(item: Item) => Child[]} cellsOf */
function rowView(cellsOf) {
  const root = element("tr");
  let drawn = "";
  function draw(/** @type {Item & { look?: string }} */ item) {
    if (drawn === JSON.stringify(item)) return;
    drawn = JSON.stringify(item);
    root.className = item.look || "";
    fill(root, ...cellsOf(item));
  }
  return { root, draw };
}
