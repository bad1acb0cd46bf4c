// Drawing a Sokoban map. Walls and holes are drawn once a stage, and the balls and the player glide over them.

import { element } from "../common/dom.js";

/** @typedef {number[]} Place A column and a row. */

export class MapView {
  #root;
  #ground = "";
  /** @type {Map<string, HTMLElement>} */
  #balls = new Map();
  #player = element("div");

  constructor(/** @type {HTMLElement} */ root) {
    this.#root = root;
  }

  /**
   * `stuck` holds the places of the balls that can no longer reach a hole.
   * @param {string[]} rows @param {{ onHole?: boolean, stuck?: Place[] }} marks
   */
  draw(rows, { onHole = false, stuck = [] } = {}) {
    const ground = rows.map((row) =>
      row
        .replace("P", onHole ? "O" : " ")
        .replaceAll("o", " ")
        .replaceAll("0", "O")
        .trimEnd(),
    );
    const [player] = placesOf(rows, "P");
    if (ground.join("\n") !== this.#ground) this.#drawGround(ground, player);
    put(this.#player, player);
    const wanted = new Map(placesOf(rows, "o0").map((place) => [place.join(), place]));
    const spare = [...this.#balls].filter(([key]) => !wanted.has(key));
    for (const [key] of spare) this.#balls.delete(key);
    for (const [key, [x, y]] of wanted) {
      const ball =
        this.#balls.get(key) ?? spare.pop()?.[1] ?? this.#root.appendChild(element("div", { class: "ball" }));
      this.#balls.set(key, put(ball, [x, y]));
      ball.classList.toggle("sunk", rows[y][x] === "0");
      ball.classList.toggle(
        "stuck",
        stuck.some((place) => place.join() === key),
      );
    }
    for (const [, ball] of spare) ball.remove();
  }

  /** @param {string[]} ground @param {Place} player */
  #drawGround(ground, player) {
    this.#ground = ground.join("\n");
    this.#balls.clear();
    const width = Math.max(...ground.map((row) => row.length), player[0] + 1);
    this.#root.style.setProperty("--columns", String(width));
    this.#root.style.setProperty("--rows", String(ground.length));
    this.#player = element("div", { class: "pusher" });
    this.#root.replaceChildren();
    const layers = { floor: indoors(ground, width, player), wall: placesOf(ground, "#"), hole: placesOf(ground, "O") };
    for (const [name, places] of Object.entries(layers)) {
      for (const place of places) this.#root.append(put(element("div", { class: name }), place));
    }
    this.#root.append(put(this.#player, player));
  }
}

/** @param {HTMLElement} thing @param {Place} place */
function put(thing, [x, y]) {
  thing.style.translate = `${x * 100}% ${y * 100}%`;
  return thing;
}

/** @param {string[]} rows @param {string} signs */
function placesOf(rows, signs) {
  return rows.flatMap((row, y) => [...row].flatMap((sign, x) => (signs.includes(sign) ? [[x, y]] : [])));
}

/**
 * The places that the player could walk to. The map writes the floor and the outside alike, as spaces.
 * @param {string[]} ground @param {number} width @param {Place} start
 */
function indoors(ground, width, start) {
  const found = new Map([[start.join(), start]]);
  for (const [x, y] of found.values()) {
    for (const next of [
      [x - 1, y],
      [x + 1, y],
      [x, y - 1],
      [x, y + 1],
    ]) {
      const inside = next[0] >= 0 && next[0] < width && next[1] in ground;
      if (inside && ground[next[1]][next[0]] !== "#") found.set(next.join(), next);
    }
  }
  return [...found.values()];
}
