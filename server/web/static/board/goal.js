// What wins a mini-game, in a sentence and a picture. A page that uses it imports board.css.

import { element } from "../common/dom.js";
import { diagram } from "./diagram.js";
import { FILES, squaresOf } from "./position.js";

/** @param {Wire.Goal} card one of the goals, or one of the mini-games */
export function goalCard({ goal, sentence, example: { fen, move, other } }) {
  const [[from, to], [otherFrom, otherTo]] = [move, other].map(squaresOf);
  /** @type {import("./shapes.js").Shape[]} */
  const shapes = [{ from, to }];
  if (other) shapes.push({ from: otherFrom, to: otherTo, look: "hint" });
  const isTop = Number(to[1]) > 4;
  const finish = goal === "promote" ? [...FILES].map((file) => file + (isTop ? 8 : 1)) : [];
  const picture = diagram(fen, null, { shapes, marks: { finish } });
  picture.dataset.corner = isTop ? "top" : "bottom";
  picture.setAttribute("aria-hidden", "true");
  return element("div", { class: "goal" }, picture, element("p", {}, sentence));
}
