// Playing a puzzle's solution on a board, and any others that are right too.

import { withFigures } from "../board/notation.js";
import { turnIn } from "../board/position.js";
import { button, element, fill, setText } from "../common/dom.js";
import { attempt } from "../common/messages.js";
import { tr } from "../common/words.js";
import { PlayingBoard } from "./playing-board.js";

/** @typedef {{ moves: string[], notation: string }} Line */
/** @typedef {{ fen: string, is_960: boolean, last_move?: string, lines: Wire.SolutionLine[] }} Start */

const blank = () => /** @type {Line} */ ({ moves: [], notation: "" });

export class Solutions {
  #start;
  #changed;
  /** The first is the solution. @type {Line[]} */
  #lines;
  /** The one that is on the board. @type {Line} */
  #chosen = null;
  /** Counts the requests, so that only the last one's answer is shown. */
  #asked = 0;
  #list = element("ul", { class: "solutions" });
  #advice = element("p", { class: "muted small", role: "status" });
  #back = button(tr("Take back"), () => this.#walk(this.#chosen, this.#chosen.moves.slice(0, -1)), { class: "small" });
  #clear = button(tr("Start again"), () => this.#walk(this.#chosen, []), { class: "small" });
  #add = button(tr("Another solution"), () => this.#walk(blank(), []), { class: "small" });
  controls = element(
    "div",
    { class: "stack" },
    this.#advice,
    this.#list,
    element("div", { class: "row" }, this.#back, this.#clear, this.#add),
  );

  /** @param {Start} start @param {() => unknown} changed */
  constructor(start, changed) {
    this.#start = start;
    this.#changed = changed;
    this.#lines = start.lines.map(({ moves, notation }) => ({ moves: moves.split(" "), notation }));
    this.board = new PlayingBoard(turnIn(start.fen), (move) => this.#walk(this.#chosen, [...this.#chosen.moves, move]));
  }

  /** Resolves with whether the position can be a puzzle's. If not, the user has been told why. */
  open() {
    return this.#choose(this.#lines[0] ?? blank());
  }

  /** As a request names them. Nothing while the solution itself has no move. */
  get lines() {
    const all = this.#lines.map(({ moves }) => moves.join(" "));
    return all[0] ? all.filter(Boolean) : [];
  }

  #choose(/** @type {Line} */ line) {
    return this.#walk(line, line.moves);
  }

  /** @param {Line} line @param {string[]} moves */
  async #walk(line, moves) {
    const { fen, is_960, last_move } = this.#start;
    const asked = ++this.#asked;
    const position = await attempt("walk-line", { fen, is_960, moves });
    if (position.error || asked !== this.#asked) return false;
    if (!this.#lines.includes(line)) this.#lines.push(line);
    this.#chosen = Object.assign(line, { moves, notation: position.notation });
    this.#lines = this.#lines.filter((each, index) => !index || each === line || each.moves.length);
    this.board.show({ ...position, last_move: position.last_move ?? last_move });
    this.#draw(position);
    this.#changed();
    return true;
  }

  async #drop(/** @type {Line} */ line) {
    this.#lines = this.#lines.filter((each) => each !== line);
    await this.#choose(line === this.#chosen ? this.#lines[0] : this.#chosen);
  }

  #draw(/** @type {Wire.LinePosition} */ { legal }) {
    const count = this.#chosen.moves.length;
    const hadFocus = this.controls.contains(document.activeElement);
    const begin =
      turnIn(this.#start.fen) === "white"
        ? tr("Play the solution on the board, with both sides' moves. White begins.")
        : tr("Play the solution on the board, with both sides' moves. Black begins.");
    const goOn = count % 2 ? tr("It can end here, or go on with the opponent's answer.") : tr("Now the pupil's move.");
    setText(this.#advice, count ? (legal.length ? goOn : tr("It ends here.")) : begin);
    fill(this.#list, ...this.#lines.map((line, index) => this.#row(line, index)));
    this.#back.disabled = this.#clear.disabled = this.#add.disabled = !count;
    // The button that had the focus may be gone or disabled by now.
    if (hadFocus && !this.controls.querySelector(":focus:enabled"))
      /** @type {HTMLElement} */ (this.#list.querySelector("[aria-current]")).focus();
  }

  /** @param {Line} line @param {number} index */
  #row(line, index) {
    const name = element("small", { class: "muted" }, index ? tr("Also right") : tr("The solution"));
    const label = element("span", {}, name, " ", withFigures(line.notation || "…"));
    const dropping = { class: "quiet small", "aria-label": tr("Remove"), title: tr("Remove") };
    return element(
      "li",
      {},
      button(label, () => this.#choose(line), { "aria-current": line === this.#chosen && "true" }),
      this.#lines.length > 1 && button("×", () => this.#drop(line), dropping),
    );
  }
}
