// Children that follow a list which changes. Each is updated in place, so it keeps focus and ticks.

/** @template Item @typedef {{ root: Element, draw(item: Item): void }} View */

/** @template Item @template {View<Item>} [V=View<Item>] */
export class Keyed {
  #parent;
  #keyOf;
  #make;
  /** @type {Map<unknown, V>} */
  #views = new Map();

  /** @param {Element} parent @param {(item: Item) => unknown} keyOf @param {(item: Item) => V} make */
  constructor(parent, keyOf, make) {
    this.#parent = parent;
    this.#keyOf = keyOf;
    this.#make = make;
  }

  get views() {
    return [...this.#views.values()];
  }

  /** @param {Item[]} items */
  show(items) {
    const views = new Map(
      items.map((item) => [this.#keyOf(item), this.#views.get(this.#keyOf(item)) ?? this.#make(item)]),
    );
    for (const [key, { root }] of this.#views) if (!views.has(key)) root.remove();
    this.#views = views;
    items.forEach((item, index) => {
      const view = views.get(this.#keyOf(item));
      const there = this.#parent.children[index] ?? null;
      view.draw(item);
      if (there !== view.root) this.#parent.insertBefore(view.root, there);
    });
  }
}
