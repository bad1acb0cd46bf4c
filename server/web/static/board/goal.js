// What wins a mini-game, in a sentence and a picture. A page that uses it imports board.css.

import { element } from "../common/dom.js";
import { diagram } from "./diagram.js";
import { squaresOf } from "./position.js";

/** @param {Wire.Goal} goal one of the goals, or one of the mini-games */
export function goalCard({ sentence, example: { fen, move, other } }) {
  const [[from, to], [otherFrom, otherTo]] = [move, other].map(squaresOf);
  /** @type {import("./shapes.js").Shape[]} */
  const shapes = [{ from, to }, { from: to }];
  if (other) shapes.push({ from: otherFrom, to: otherTo, look: "hint" }, { from: otherTo, look: "hint" });
  const picture = diagram(fen, null, { shapes });
  picture.setAttribute("aria-hidden", "true");
  return element("div", { class: "goal" }, picture, element("p", {}, sentence));
}
