// Arrows and circles over a board, in one picture whose unit is a square.

import { svg } from "../common/dom.js";

/**
 * @typedef {{ from: string, to?: string, look?: "good" | "bad" | "hint" | "pen" | "yellow", draw?: typeof drawShape }} Shape
 * With no `to`, a circle.
 */

const HEAD = 0.42; // the length of an arrow's head
const CLEARANCE = 0.25; // between its tail and the middle of its square, so that the piece there shows

export const shapesLayer = () => svg("svg", { class: "shapes", viewBox: "0 0 8 8", "aria-hidden": "true" });

/** @param {Shape} shape @param {(square: string) => number[]} placeOf a square's column and row */
export function drawShape({ from, to = from, look = "good" }, placeOf) {
  const [[x, y], [toX, toY]] = [from, to].map((square) => placeOf(square).map((place) => place + 0.5));
  const names = { class: look, "data-shape": from === to ? from : from + to };
  if (from === to) return svg("circle", { ...names, cx: x, cy: y, r: 0.45 });
  const length = Math.hypot(toX - x, toY - y);
  const [neck, degrees] = [length - HEAD, (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  const d = `M${CLEARANCE} -.09H${neck}V-.26L${length} 0L${neck} .26V.09H${CLEARANCE}Z`;
  return svg("path", { ...names, d, transform: `translate(${x} ${y}) rotate(${degrees})` });
}
