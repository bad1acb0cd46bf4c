// Children that follow a list which is fetched again and again. Each is updated in place, so it keeps focus and ticks.

export class Keyed {
  #parent;
  #keyOf;
  #make;
  #views = new Map();

  /** `make(item)` returns a view: `{ root, draw(item) }`. */
  constructor(parent, keyOf, make) {
    this.#parent = parent;
    this.#keyOf = keyOf;
    this.#make = make;
  }

  get views() {
    return [...this.#views.values()];
  }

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
