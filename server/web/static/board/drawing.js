// Shapes that a page keeps itself: PGN's in four colours, a tally's weighted arrows, and a pen that only reports.

import { button, element, svg } from "../common/dom.js";
import { tr } from "../common/words.js";
import { addPen } from "./pen.js";
import { squaresOf } from "./position.js";
import { drawShape } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */

/** @type {Record<string, Shape["look"]>} */
const LOOKS = { G: "good", R: "bad", Y: "yellow", B: "hint" };
const [THINNEST, THICKEST] = [0.45, 1.7]; // as against a plain arrow
const LABEL_RADIUS = 0.21;

document.head.append(element("link", { rel: "stylesheet", href: new URL("drawing.css", import.meta.url).href }));

/** @param {string[]} codes as in PGN: "Ge2e4" is a green arrow, and "Re4" a red circle @returns {Shape[]} */
export const shapesOf = (codes = []) =>
  codes.map((code) => ({ from: code.slice(1, 3), to: code.slice(3) || undefined, look: LOOKS[code[0]] }));

/**
 * Lighter arrows lie over heavier ones, and the labels over them all.
 * @param {{ move: string, weight: number, label?: string | number, colour?: string }[]} arrows each weight from 0 to 1
 * @returns {Shape[]}
 */
export function weighted(arrows) {
  /** How many labels each square has so far. @type {Map<string, number>} */
  const taken = new Map();
  const [shapes, labels] = /** @type {Shape[][]} */ ([[], []]);
  for (const { move, weight, label, colour = "B" } of [...arrows].sort((one, other) => other.weight - one.weight)) {
    const [from, to] = squaresOf(move);
    const shape = { from, to, look: LOOKS[colour] };
    shapes.push({ ...shape, draw: (_, placeOf) => drawWeighted(shape, placeOf, Math.min(Math.max(weight, 0), 1)) });
    if (label === undefined) continue;
    const place = taken.get(to) ?? 0;
    taken.set(to, place + 1);
    labels.push({ ...shape, draw: (_, placeOf) => drawLabel(shape, placeOf, String(label), place) });
  }
  return [...shapes, ...labels];
}

/** @param {Shape} shape @param {(square: string) => number[]} placeOf @param {number} weight */
function drawWeighted(shape, placeOf, weight) {
  const arrow = drawShape(shape, placeOf);
  const width = THINNEST + weight * (THICKEST - THINNEST);
  arrow.setAttribute("transform", `${arrow.getAttribute("transform") ?? ""} scale(1 ${width})`);
  arrow.setAttribute("opacity", String(0.7 + 0.3 * weight));
  arrow.dataset.weight = String(weight);
  return arrow;
}

/**
 * A square's first label is at the arrow's point. Later ones stand back along their own arrows.
 * @param {Shape} shape @param {(square: string) => number[]} placeOf @param {string} text @param {number} place
 */
function drawLabel({ from, to, look }, placeOf, text, place) {
  const [[fromX, fromY], [x, y]] = [placeOf(from), placeOf(to)];
  const back = place ? (2.6 * LABEL_RADIUS) / Math.hypot(x - fromX, y - fromY) : 0;
  const transform = `translate(${x + 0.5 + (fromX - x) * back} ${y + 0.5 + (fromY - y) * back}) scale(${LABEL_RADIUS / 20})`;
  const written = svg("text", { "font-size": Math.min(26, 56 / text.length), dy: "0.35em" }, text);
  return svg("g", { class: `label ${look}`, "data-label": from + to, transform }, svg("circle", { r: 20 }), written);
}

/**
 * Tells the page what the user draws, and leaves nothing on the board. `container` gets the pen's button and its colours.
 * @param {import("./board.js").Board} board @param {Element} container
 * @param {(code: string) => unknown} onDraw gives false if that rubs the shape out, and so is not to be announced
 */
export function addDrawing(board, container, onDraw) {
  let ink = "G";
  /** The keys are Lichess's. @param {MouseEvent | KeyboardEvent} event */
  function colourOf({ shiftKey, ctrlKey, altKey, metaKey }) {
    const [red, blue] = [shiftKey || ctrlKey, altKey || metaKey];
    if (red) return blue ? "Y" : "R";
    return blue ? "B" : ink;
  }
  const letterOf = (/** @type {string} */ look) => Object.keys(LOOKS).find((letter) => LOOKS[letter] === look);
  addPen(board, container, {
    lookOf: (event) => LOOKS[colourOf(event)],
    take: ({ from, to, look }) => onDraw(letterOf(look) + from + (from === to ? "" : to)) !== false,
  });
  const names = { G: tr("Green"), R: tr("Red"), Y: tr("Yellow"), B: tr("Blue") };
  const inks = Object.entries(names).map(([letter, name]) =>
    button("", () => dip(letter), { "data-ink": letter, "aria-label": name, title: name }),
  );
  function dip(/** @type {string} */ letter) {
    ink = letter;
    for (const each of inks) each.setAttribute("aria-pressed", String(each.dataset.ink === ink));
  }
  dip(ink);
  container.append(element("span", { class: "inks" }, ...inks));
}
