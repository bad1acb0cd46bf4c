// How far the pupil has come: the map of the whole course, and the row of the stage that they are in.

import { replaceIfChanged } from "../chess/buttons.js";
import { $, button, element, setText } from "../common/dom.js";
import { link } from "../common/link.js";
import { tr, trn } from "../common/words.js";

const MOST_EARNED = 3;
/** The pieces that stand for each stage after the first six, which have their own. @type {Record<string, string[]>} */
const PICTURES = {
  capture: ["white rook", "black knight fallen"],
  worth: ["black pawn lesser", "black queen"],
  "safe-capture": ["white bishop", "black pawn fallen"],
  escape: ["white rook running", "black bishop"],
  protect: ["white rook", "white pawn lesser"],
  check: ["white rook", "black king checked"],
  "out-of-check": ["white king running checked", "black rook"],
  mate: ["white queen", "black king fallen"],
  castling: ["white rook", "white king"],
  "en-passant": ["white pawn", "black pawn running"],
  stalemate: ["white king", "black king"],
};

export const picturesOf = (/** @type {string} */ stage) =>
  (PICTURES[stage] ?? [`white ${stage}`]).map((piece) => element("span", { class: `piece ${piece}` }));

export const starsOf = (/** @type {number} */ earned) =>
  Array.from({ length: MOST_EARNED }, (_, index) =>
    element("span", { class: index < earned ? "star" : "star missed" }),
  );

const addsAQuestion = (/** @type {MutationRecord} */ { addedNodes }) =>
  [...addedNodes].some((node) => node instanceof Element && node.matches(".question"));

export class CourseMap {
  /** @type {Wire.StageOnMap[]} */
  #stages = [];
  #current = 0;
  #choose;

  /** @param {(exercise: number) => unknown} choose */
  constructor(choose) {
    this.#choose = choose;
    // It covers the header, where an announcement or a challenge would go unseen.
    new MutationObserver((changes) => changes.some(addsAQuestion) && $("#map").close()).observe($("#toasts"), {
      childList: true,
    });
    link.follow("read-course-map", {}, ({ stages }) => {
      this.#stages = stages;
      this.mark(this.#current);
    });
  }

  /** The exercise that is on the board, or 0. */
  mark(/** @type {number} */ current) {
    this.#current = current;
    const own = this.#stages.find((stage) => this.#isIn(stage));
    const all = this.#stages.flatMap(({ earned }) => earned);
    const earned = all.reduce((sum, each) => sum + each, 0);
    const key = `${current} ${all}`;
    replaceIfChanged($("#row"), key, () => (own ? this.#exercises(own) : []));
    replaceIfChanged($("#stages"), key, () => this.#stages.map((stage) => this.#card(stage)));
    setText($("#total"), tr("{earned} of {all} stars", { earned, all: all.length * MOST_EARNED }));
  }

  show() {
    if ($("#map").open) return;
    $("#map").showModal();
    ($("#stages .current") ?? $("#stages li"))?.scrollIntoView({ block: "center" });
  }

  #isIn(/** @type {Wire.StageOnMap} */ { first, earned }) {
    return this.#current >= first && this.#current < first + earned.length;
  }

  /** Its picture leads to the first exercise that is not solved, or else to the start. */
  #card(/** @type {Wire.StageOnMap} */ stage) {
    const { title, first, earned } = stage;
    const picture = element("span", { class: "picture" }, ...picturesOf(stage.stage));
    const opener = button(picture, () => this.#choose(first + Math.max(0, earned.indexOf(0))), { class: "opener" });
    opener.append(title);
    const looks = ["card", this.#isIn(stage) && "current", !earned.includes(0) && "done"].filter(Boolean).join(" ");
    return element("li", { class: looks }, opener, element("div", { class: "exercises" }, ...this.#exercises(stage)));
  }

  #exercises(/** @type {Wire.StageOnMap} */ { first, earned }) {
    return earned.map((count, index) => {
      const number = first + index;
      const label = count
        ? trn("Exercise {number}: {count} star", "Exercise {number}: {count} stars", { count, number })
        : tr("Exercise {number}", { number });
      const made = button(number, () => this.#choose(number), {
        class: count ? "solved" : null,
        "aria-label": label,
        "aria-current": number === this.#current && "step",
      });
      made.append(element("span", { class: "stars" }, ...starsOf(count)));
      return made;
    });
  }
}
