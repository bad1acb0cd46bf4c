// A list of which the server gives a page at a time.

import { List } from "../common/lists.js";

export class PagedList extends List {
  #refresh;
  #latest = null;

  /** `refresh` is to ask for the first page again, and give it to `showFrom`. */
  constructor(parent, whenEmpty, makeRow, refresh) {
    super(parent, whenEmpty, makeRow);
    this.#refresh = refresh;
  }

  /** A page is `{ items, after }`, and `next(after)` gets the one after it. It takes as many as there is room for. */
  async showFrom(first, next) {
    this.#latest = first;
    let { items, after } = first;
    while (after && items.length < this.shown) {
      const page = await next(after);
      if (this.#latest !== first) return;
      if (!page.items) break;
      [items, after] = [[...items, ...page.items], page.after];
    }
    this.show(items, Boolean(after));
  }

  async unfold() {
    await super.unfold();
    await this.#refresh();
  }
}
