// Which game is on the large board. After a move the teacher is taken on to the one that has waited longest, as soon as
// there is one, but never while they are in the middle of something.
//
// That game is the connection's game in front, which is what tells the server that the teacher is at all the boards.

import { $, onClick } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { speak, toast } from "../common/messages.js";
import { tr } from "../common/words.js";
import { nameOf } from "../organising/requests.js";
import { AllBoards } from "./all-boards.js";
import { LargeBoard } from "./large-board.js";

const TICK_MS = 100;
// Long enough to see one's move land, or how a game has ended.
const AFTER_A_MOVE_MS = 350;
const AFTER_THE_END_MS = 2000;

export class Round {
  /** @type {Wire.Simul} */
  #simul = null;
  #board;
  #allBoards = new AllBoards($("#boards"), (game) => this.goTo(game));
  /** From when the teacher is to be taken on. Null while they are to stay. @type {number} */
  #leavesAt = null;
  /** Whether the server may have another answer than when it was last asked for a board. */
  #hasNews = false;
  /** @type {number} */
  #setAside = null;

  constructor() {
    this.#board = new LargeBoard({ done: (hasEnded) => this.#leaveSoon(hasEnded), goTo: (game) => this.goTo(game) });
    onClick("#next", () => this.#goOn());
    link.on("greeting", ({ front }) => this.#put(/** @type {Wire.ChessFront} */ (front)));
    link.on("gone", ({ set_aside: game }) => {
      this.#setAside = game;
      this.#put(null);
    });
    setInterval(() => this.#leaveIfDue(), TICK_MS);
  }

  /** @param {Wire.Simul} simul */
  show(simul) {
    this.#simul = simul;
    this.#allBoards.show(simul);
    this.#hasNews = true;
    if (!simul.boards.length && this.#board.game) {
      this.#put(null);
      link.request("leave", {});
    }
    this.#drawNext();
    this.#leaveIfDue();
  }

  /** The teacher has chosen it, and so stays until they move or press Next. @param {number} game */
  async goTo(game) {
    this.#leavesAt = null;
    const refusal = await this.#bring(link.request("load", { game: String(game) }));
    if (refusal) toast(refusal, { refused: true });
    else $("#board").scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} hasEnded */
  #leaveSoon(hasEnded) {
    this.#leavesAt = performance.now() + (hasEnded ? AFTER_THE_END_MS : AFTER_A_MOVE_MS);
    this.#hasNews = true;
  }

  /** From a board that waits itself, it goes on down the queue, so that the teacher can put one off. */
  async #goOn() {
    const { waiting } = this.#simul;
    if (this.#board.game?.myTurn && waiting.includes(link.game) && waiting.length > 1)
      return this.goTo(waiting[(waiting.indexOf(link.game) + 1) % waiting.length]);
    this.#leavesAt = 0;
    const refusal = await this.#toLongestWaiting();
    if (refusal) toast(refusal);
  }

  #leaveIfDue() {
    if (!(link.up && this.#hasNews && this.#simul?.boards.length) || this.#board.isChanging) return;
    const isDue = this.#leavesAt !== null && performance.now() >= this.#leavesAt && !this.#board.isInUse;
    if (!this.#board.game) this.#toAnyBoard();
    else if (isDue && this.#simul.waiting.length) this.#toLongestWaiting();
  }

  /** The server chooses, since the list of those that wait may be a moment old. */
  async #toLongestWaiting() {
    const refusal = await this.#bring(link.request("next-board", {}));
    if (!refusal) this.#leavesAt = null;
    return refusal;
  }

  async #toAnyBoard() {
    this.#leavesAt = 0;
    if (this.#simul.waiting.length && !(await this.#toLongestWaiting())) return;
    const boards = this.#simul.boards.map(({ board }) => board);
    const board = boards.find(({ game, result }) => !result && game !== this.#setAside) ?? boards[0];
    if (board) await this.#bring(link.request("load", { game: String(board.game) }));
  }

  /** Resolves with any refusal. @param {Promise<Wire.Answer<Wire.Replies["load"]>>} asking */
  async #bring(asking) {
    this.#hasNews = false;
    this.#board.isChanging = true;
    const answer = await asking;
    this.#board.isChanging = false;
    if (!answer.error) this.#put(/** @type {Wire.ChessFront} */ (answer));
    return reasonOf(answer);
  }

  /** @param {Wire.ChessFront} front */
  #put(front) {
    const id = front?.match.players.black;
    const name = nameOf(this.#simul?.boards.find((each) => each.id === id) ?? { id });
    if (front && front.game !== link.game) speak([name, front.now.caption].filter(Boolean).join(". "));
    link.game = front?.game ?? 0;
    this.#hasNews ||= !front;
    this.#board.show(front && { ...front, name });
    this.#allBoards.markCurrent(front?.game);
    this.#drawNext();
  }

  #drawNext() {
    const count = this.#simul?.waiting.filter((game) => game !== link.game).length;
    $("#next").textContent = count ? tr("Next board ({count})", { count }) : tr("Next board");
    $("#next").classList.toggle("primary", count > 0);
  }
}
