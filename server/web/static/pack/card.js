// One exercise of a pack: its picture, its texts, and what can be done with it.

import { diagram } from "../board/diagram.js";
import { withFigures } from "../board/notation.js";
import { squaresOf, turnIn } from "../board/position.js";
import { button, element, fill, setText } from "../common/dom.js";
import { tr } from "../common/words.js";
import { MapView } from "../sokoban/map.js";

/** `key` stays with it when it moves. @typedef {Wire.ListedExercise & { key: string, page: Wire.PackPage }} Item */
/** @typedef {Partial<Wire.SokobanPicture & Wire.LessonPicture & Wire.PuzzlePicture & Wire.PuzzleSolution>} Picture */
/**
 * @typedef {{ tryOut(item: Item): unknown, change(item: Item): unknown, move(item: Item, to: number): unknown,
 *   askPlace(item: Item): unknown, remove(item: Item): unknown, ticked(): unknown }} Actions
 */

/** @type {Card} */
let dragged = null;

export class Card {
  /** @type {Item} */
  item;
  #number = element("strong");
  #box;
  #earlier;
  #later;
  #demo;

  /** @param {Item} item @param {Actions} actions */
  constructor(item, actions) {
    const { puzzle, page } = item;
    /** @type {(name: string, label: string, press: (item: Item) => unknown, sign?: string) => HTMLButtonElement} */
    const action = (name, label, press, sign) =>
      button(sign ?? label, () => press(this.item), {
        class: `small ${sign ? "quiet" : ""}`,
        "data-action": name,
        ...(sign && { "aria-label": label, title: label }),
      });
    const step = (/** @type {number} */ by) => () => actions.move(this.item, this.item.spot.number + by);
    this.#box = element("input", { type: "checkbox", change: actions.ticked, hidden: !page.may_copy && "" });
    this.#earlier = action("earlier", tr("Move it earlier"), step(-1), "←");
    this.#later = action("later", tr("Move it later"), step(1), "→");
    this.#demo = element("a", { class: "button small", title: tr("Open it on the teacher's board") }, tr("Teach"));
    const arranging = [
      this.#earlier,
      this.#later,
      action("place", tr("Move it to a number…"), actions.askPlace, "#"),
      action("remove", tr("Remove…"), actions.remove, "×"),
    ];
    this.root = element(
      "li",
      { class: "card exercise", draggable: page.may_change && "true" },
      element(
        "div",
        { class: "head" },
        element("label", { class: "tick" }, this.#box, this.#number),
        ...(page.may_change ? arranging : []),
      ),
      pictureOf(item),
      element("div", { class: "texts small" }, ...textsOf(item)),
      puzzle &&
        element(
          "div",
          { class: "row" },
          action("try", tr("Try it"), actions.tryOut),
          page.may_change && action("change", tr("Edit…"), actions.change),
          this.#demo,
        ),
    );
    if (page.may_change) this.#letDrag(actions);
  }

  get isTicked() {
    return this.#box.checked;
  }

  set isTicked(isTicked) {
    this.#box.checked = isTicked;
  }

  draw(/** @type {Item} */ item) {
    const { number } = item.spot;
    this.item = item;
    setText(this.#number, String(number));
    this.root.setAttribute("aria-label", tr("Number {number}", { number }));
    this.#earlier.disabled = number === 1;
    this.#later.disabled = number === item.page.size;
    this.#demo.href = `/demo?${new URLSearchParams({ pack: item.page.pack, exercise: String(number) })}`;
  }

  /** On that button, or on another if it cannot be pressed. @param {string} action */
  focus(action) {
    const buttons = [...this.root.querySelectorAll("button")].filter(({ disabled }) => !disabled);
    (buttons.find(({ dataset }) => dataset.action === action) ?? buttons[0])?.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  #letDrag(/** @type {Actions} */ { move }) {
    const { root } = this;
    root.addEventListener("dragstart", ({ dataTransfer }) => {
      dragged = this;
      dataTransfer.effectAllowed = "move";
      dataTransfer.setData("text/plain", String(this.item.spot.number)); // Safari drags nothing that has no data
    });
    root.addEventListener("dragend", () => {
      dragged = null;
    });
    root.addEventListener("dragover", (event) => {
      if (!dragged || dragged === this) return;
      event.preventDefault();
      root.dataset.drop = dragged.item.spot.number < this.item.spot.number ? "after" : "before";
    });
    root.addEventListener("dragleave", () => root.removeAttribute("data-drop"));
    root.addEventListener("drop", (event) => {
      event.preventDefault();
      root.removeAttribute("data-drop");
      if (dragged) move(dragged.item, this.item.spot.number);
    });
  }
}

function arrowOf(/** @type {string} */ move) {
  const [from, to] = squaresOf(move);
  return { from, to };
}

function pictureOf(/** @type {Item} */ { puzzle, picture, is_broken: isBroken }) {
  if (puzzle) return diagram(puzzle.fen, puzzle.last_move, { shapes: [arrowOf(puzzle.lines[0].moves)] });
  const { fen, last_move: last, stars = [], solution = [], map } = /** @type {Picture} */ (picture ?? {});
  const shapes = solution.map(({ move }) => arrowOf(move));
  if (fen) return diagram(fen, last, { marks: { star: stars, last: squaresOf(last) }, shapes });
  const yard = element("div", { class: "yard muted small" });
  if (map) new MapView(yard.appendChild(element("div", { class: "map" }))).draw(map);
  else fill(yard, isBroken ? tr("It cannot be played.") : tr("It is too large to show here."));
  return yard;
}

function textsOf(/** @type {Item} */ { puzzle, picture }) {
  const { title, task } = puzzle ? { ...puzzle, title: puzzle.heading } : /** @type {Picture} */ (picture ?? {});
  const [solution, ...others] = puzzle?.lines.map(({ notation }) => notation) ?? [];
  const side = puzzle && (turnIn(puzzle.fen) === "white" ? tr("White to move") : tr("Black to move"));
  return [
    title && element("p", { class: "title", dir: "auto", title }, title),
    (task || side) && element("p", { class: "muted", dir: "auto", title: task }, task || side),
    solution && element("p", { title: solution }, withFigures(solution)),
    others.length > 0 &&
      element("p", { class: "muted" }, withFigures(tr("Also right: {moves}", { moves: others.join("; ") }))),
  ];
}
