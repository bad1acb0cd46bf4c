// The graph of White's winning chances over a game. A press on it goes to that move.

import { element, svg } from "../common/dom.js";

export class Graph {
  #count = 0;
  #area = svg("path", { class: "white" });
  #cursor = svg("line", { class: "cursor", y1: "0%", y2: "100%" });
  #dots = svg("g");

  /** @param {string} label @param {(ply: number) => unknown} goTo */
  constructor(label, goTo) {
    const stretched = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, this.#area);
    const level = svg("line", { class: "level", x1: "0%", x2: "100%", y1: "50%", y2: "50%" });
    const point = (/** @type {PointerEvent} */ { clientX, buttons }) => {
      const { left, width } = this.root.firstElementChild.getBoundingClientRect();
      if (buttons) goTo(Math.min(this.#count, Math.round(((clientX - left) / width) * this.#count)));
    };
    const attributes = { class: "graph", role: "img", "aria-label": label, pointerdown: point, pointermove: point };
    this.root = element("div", attributes, svg("svg", {}, stretched, level, this.#cursor, this.#dots));
  }

  show(/** @type {Wire.JudgedMove[]} */ moves) {
    this.#count = moves.length;
    const height = (/** @type {Wire.JudgedMove} */ { chances }) => 50 - 48 * chances;
    const points = moves.map((move) => `L${this.#across(move.ply)} ${height(move)}`);
    this.#area.setAttribute("d", `M0 100 V${moves.length ? height(moves[0]) : 50} ${points.join(" ")} V100 Z`);
    const dot = (/** @type {Wire.JudgedMove} */ move) =>
      svg("circle", {
        "data-judgement": move.judgement,
        cx: `${this.#across(move.ply)}%`,
        cy: `${height(move)}%`,
        r: 4,
      });
    this.#dots.replaceChildren(...moves.filter(({ judgement }) => judgement).map(dot));
  }

  pointAt(/** @type {number} */ ply) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, `${this.#across(Math.min(ply, this.#count))}%`);
  }

  #across(/** @type {number} */ ply) {
    return (100 * ply) / (this.#count || 1);
  }
}
