// What can be taken in hand: each piece, an empty hand that moves them, and a bin.

import { NAMES } from "../board/board.js";
import { pieceOf } from "../board/position.js";
import { element, svg } from "../common/dom.js";
import { tr } from "../common/words.js";

export const [MOVE, BIN] = ["move", "bin"];

const ICONS = {
  [MOVE]: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  [BIN]: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
};

export class Tray {
  /** A piece, MOVE or BIN. */
  tool = MOVE;
  root = element("div", { class: "tray", role: "group", "aria-label": tr("Pieces") });

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    const pieces = (/** @type {string} */ colour) =>
      [..."kqrbnp"].map((letter) => {
        const piece = pieceOf(colour, letter);
        return this.#button(piece, NAMES[piece], element("span", { class: `piece ${piece}` }));
      });
    const icon = (/** @type {string} */ tool) => svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[tool] }));
    this.root.append(
      ...pieces("white"),
      this.#button(MOVE, tr("Move pieces"), icon(MOVE)),
      ...pieces("black"),
      this.#button(BIN, tr("Remove pieces"), icon(BIN)),
    );
  }

  /** Choosing it a second time puts it down. @param {string} tool */
  choose(tool) {
    this.tool = tool === this.tool ? MOVE : tool;
    for (const each of this.root.querySelectorAll("button"))
      each.setAttribute("aria-pressed", String(each.value === this.tool));
    this.changed();
  }

  /** @param {string} tool @param {string} name @param {Element} picture */
  #button(tool, name, picture) {
    const attributes = { value: tool, title: name, "aria-label": name, "aria-pressed": String(tool === this.tool) };
    return element("button", { type: "button", ...attributes }, picture);
  }
}
