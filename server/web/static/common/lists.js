// Lists that show a few rows at first, and more on request.

/** @import { Child } from "./dom.js" */
import { $, button, element } from "./dom.js";
import { link, OFFLINE } from "./link.js";
import { recall, remember } from "./place.js";
import { tr } from "./words.js";

const FIRST_ROWS = 8;
const MORE_ROWS = 40;
/** Of a list's later pages, as a socket may follow only so many feeds. The rest are read anew at each redraw. */
const MOST_FOLLOWED = 3;

/** @template Item */
export class List {
  /** How many rows there is room for. */
  shown = FIRST_ROWS;
  #rows = element("ul", { class: "list" });
  #more = button(tr("Show more"), () => this.#showMore(), { class: "quiet small more", hidden: "" });
  #empty;
  #makeRow;
  /** @type {Item[]} */
  #items = [];
  #isWhole = true;
  /** What each row shows, as JSON. @type {WeakMap<Element, string>} */
  #keys = new WeakMap();

  /** @param {Element} parent @param {string} whenEmpty @param {(item: Item) => Element} makeRow */
  constructor(parent, whenEmpty, makeRow) {
    this.#empty = element("p", { class: "muted", hidden: "" }, whenEmpty);
    this.#makeRow = makeRow;
    parent.append(this.#rows, this.#empty, this.#more);
  }

  set whenEmpty(/** @type {string} */ text) {
    this.#empty.textContent = text;
  }

  /** `more` says that the server has further items, which a subclass fetches in `unfold`. @param {Item[]} items */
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
    if (this.#rows.children[had]) $("a, button", this.#rows.children[had])?.focus();
  }

  /** A row that has not changed stays in place, and so keeps the keyboard's focus. */
  #draw() {
    const items = this.#items.slice(0, this.shown);
    this.#empty.hidden = items.length > 0;
    this.#more.hidden = this.#items.length <= this.shown && this.#isWhole;
    const keys = items.map((item) => JSON.stringify(item));
    const kept = new Map();
    for (const row of [...this.#rows.children]) {
      if (keys.includes(this.#keys.get(row))) kept.set(this.#keys.get(row), row);
      else row.remove();
    }
    items.forEach((item, index) => {
      const row = kept.get(keys[index]) ?? this.#makeRow(item);
      this.#keys.set(row, keys[index]);
      if (this.#rows.children[index] !== row) this.#rows.insertBefore(row, this.#rows.children[index] ?? null);
    });
  }
}

/**
 * `itemsOf` reads an answer, and `nextOf` gives the fields that ask for the page after it, if there is one. `arrange`
 * may sort the items or leave some out, and `drawn` gets the first page whenever the list has been drawn.
 * @template Item, Reply, Fields
 * @typedef {{ itemsOf: (reply: Reply) => Item[], nextOf: (reply: Reply) => Partial<Fields> | false,
 *   arrange?: (items: Item[]) => Item[], drawn?: (first: Reply) => unknown,
 *   refused?: (answer: { error: Wire.Problem }) => unknown }} Paging
 */

/**
 * It follows as many pages of a feed as the user has unfolded.
 * @template {keyof Wire.Feeds & keyof Wire.Requests} K @template Item @extends {List<Item>}
 */
export class FeedList extends List {
  /** As the server gave them. @type {Item[]} */
  items = [];
  #name;
  #paging;
  #placeKey;
  #onReady = () => {};
  /** Resolves once it has been drawn or refused. */
  ready = new Promise((resolve) => {
    this.#onReady = () => resolve(null);
  });
  /** @type {{ stop(): unknown }} */
  #feed = null;
  /** @type {Wire.Requests[K]} */
  #fields = null;
  /** @type {Wire.Replies[K]} */
  #first = null;
  /** The pages after the first. @type {{ key: string, answer?: any, stop?: () => void }[]} */
  #later = [];
  #redraws = 0;

  /**
   * @param {Element} parent @param {string} whenEmpty @param {(item: Item) => Element} makeRow @param {K} name
   * @param {Paging<Item, Wire.Replies[K], Wire.Requests[K]>} paging
   */
  constructor(parent, whenEmpty, makeRow, name, paging) {
    super(parent, whenEmpty, makeRow);
    this.#name = name;
    this.#paging = paging;
    this.#placeKey = `rows of ${parent.id}`;
    this.shown = recall(this.#placeKey) ?? this.shown;
  }

  /** In place of what it followed before. @param {Wire.Requests[K]} fields */
  follow(fields) {
    this.stop();
    this.#fields = fields;
    const show = (/** @type {Wire.Replies[K]} */ first) => {
      this.#first = first;
      this.redraw();
    };
    this.#feed = link.follow(this.#name, fields, show, (answer) => {
      this.#paging.refused?.(answer);
      this.#onReady();
    });
    return this;
  }

  stop() {
    this.#feed?.stop();
    this.#feed = this.#first = null;
    this.#keepLater(0);
    this.#redraws++;
  }

  #keepLater(/** @type {number} */ count) {
    for (const page of this.#later.splice(count)) page.stop();
  }

  /**
   * A page begins where the one before it ends, so it is followed afresh whenever that one has moved along.
   * @param {number} index @param {Partial<Wire.Requests[K]>} next
   * @returns {Promise<Wire.Replies[K] & { error?: Wire.Problem }>}
   */
  #laterPage(index, next) {
    const fields = /** @type {Wire.Fields<K, Wire.Requests[K]>} */ ({ ...this.#fields, ...next });
    const key = JSON.stringify(next);
    if (index >= MOST_FOLLOWED) return link.request(this.#name, fields);
    if (this.#later[index]?.key === key) return this.#later[index].answer;
    this.#keepLater(index);
    const page = this.#later[this.#later.push({ key }) - 1];
    page.answer = new Promise((resolve) => {
      const take = (/** @type {unknown} */ answer) => {
        const isAwaited = page.answer instanceof Promise;
        page.answer = answer;
        if (isAwaited) resolve(answer);
        else this.redraw();
      };
      const feed = link.follow(this.#name, fields, take, take);
      page.stop = () => {
        feed.stop();
        resolve(OFFLINE); // or Show more would wait for ever
      };
    });
    return page.answer;
  }

  async redraw() {
    const { itemsOf, nextOf, arrange = (items) => items, drawn } = this.#paging;
    const [first, turn] = [this.#first, ++this.#redraws];
    if (!first) return;
    let [items, next, count] = [itemsOf(first), nextOf(first), 0];
    while (next && arrange(items).length < this.shown) {
      const page = await this.#laterPage(count++, next);
      if (turn !== this.#redraws) return;
      if (page.error) break;
      [items, next] = [[...items, ...itemsOf(page)], nextOf(page)];
    }
    this.#keepLater(count);
    this.items = items;
    this.show(arrange(items), Boolean(next));
    drawn?.(first);
    this.#onReady();
  }

  async unfold() {
    await super.unfold();
    remember(this.#placeKey, this.shown);
    await this.redraw();
  }

  fold() {
    super.fold();
    remember(this.#placeKey, this.shown);
  }
}

/**
 * A heading with a line under it, as a link if it has an address, and then whatever follows it.
 * @param {Child} heading @param {Child} detail @param {string} [address] @param {Child[]} beside
 */
export function row(heading, detail, address, ...beside) {
  const texts = [element("strong", {}, heading), detail && element("small", {}, detail)];
  return element("li", {}, element(address ? "a" : "span", { class: "what", href: address }, ...texts), ...beside);
}
