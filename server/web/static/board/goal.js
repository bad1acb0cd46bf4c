// What wins a mini-game, in a sentence and a picture. A page that uses it imports board.css.

import { element } from "../common/dom.js";
import { tr } from "../common/words.js";
import { diagram } from "./diagram.js";
import { FILES, piecesIn, squaresOf } from "./position.js";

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

/**
 * The same for one player, since in a race a side with pawns has another task than one with none.
 * @param {Wire.Goal} goal @param {string} side @param {string} firstFen
 */
export function ownGoalCard(goal, side, firstFen) {
  if (!side || goal.goal !== "promote") return goalCard(goal);
  const [pawn, rook, foe] = side === "white" ? "PRp" : "prP";
  if ([...piecesIn(firstFen).values()].includes(`${side} pawn`)) {
    const example = { fen: `8/1${pawn}6/3${foe}4/8/8/8/8/8 w`, move: "b7b8" };
    return goalCard({ ...goal, sentence: tr("Get a pawn to the far side to win."), example });
  }
  if (goal.example.other) return goalCard(goal);
  const example = { fen: `8/8/8/8/2${foe}5/8/${foe}1${rook}5/8 w`, move: "c2c4", other: "a2a1" };
  return goalCard({ ...goal, sentence: tr("Take every pawn before one gets to the far side."), example });
}
