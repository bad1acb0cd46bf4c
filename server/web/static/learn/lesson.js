// A way through the course. Between the pupil's moves the board plays films: an example, an answer, or why a move is wrong.

import { squaresOf } from "../board/position.js";
import { play } from "../board/sounds.js";
import { prefersStillness } from "../common/dom.js";
import { Run } from "../puzzle/solver.js";

/**
 * The game, from a greeting, a reply or an event, with what the step did.
 * @typedef {Omit<Wire.GameShown, "event"> & Omit<Wire.LessonFacts, "result"> & Wire.LessonOnPage
 *   & Partial<Wire.LessonTry & Wire.LessonHint>} Shown
 */
/** @typedef {"example" | "opening" | "wrong" | "solved" | "answer"} Mood */

/** How long each frame stays, and the last one. `opening` only outlasts the second tap of a double tap. */
const FRAME_MS = {
  example: [1200, 2000],
  opening: [0, 350],
  wrong: [1300, 1800],
  solved: [0, 1600],
  answer: [1000, 1400],
};

/** @extends {Run<Shown>} */
export class Lesson extends Run {
  /** @type {{ mood: Mood, frames: Wire.Frame[], at: number, earned?: number }} */
  film = null;
  /** Why the last move was wrong, or a hint, until the pupil goes on. @type {{ text: string, isFault: boolean }} */
  remark = null;
  /** Likewise, on the board. @type {import("../board/shapes.js").Shape[]} */
  shapes = null;
  #timer = 0;

  get isOpen() {
    return super.isOpen && !this.film;
  }

  get frame() {
    return this.film?.frames[this.film.at] ?? this.facts.frame;
  }

  /** Call this once, to put it on the board. */
  open() {
    if (this.facts.opens_stage && !this.facts.result) this.#roll("example", this.facts.example);
    this.changed();
  }

  close() {
    clearTimeout(this.#timer);
    this.film = null;
  }

  showExample() {
    if (!this.isOpen) return;
    this.#roll("example", this.facts.example);
    this.changed();
  }

  leaveExample() {
    if (this.film?.mood !== "example") return;
    this.#roll("opening", [this.facts.frame]);
    this.changed();
  }

  /** @param {string} text @param {boolean} dragged */
  async move(text, dragged) {
    const starsBefore = this.frame.stars.length;
    const reply = await this.#ask("move", { text, dragged });
    if (!reply) return this.#showRefusal();
    const { verdict, frames, earned, why } = reply;
    play(earned ? "end" : frames[0].stars.length < starsBefore ? "capture" : "move");
    if (verdict === "right") this.adopt(reply);
    else this.#showFirst(reply, verdict, earned);
    this.remark = why && { text: why, isFault: true };
    this.changed();
  }

  async askHint() {
    const reply = await this.#ask("hint");
    if (!reply) return;
    this.adopt(reply);
    const [from, to] = squaresOf(reply.hint);
    this.shapes = [{ from, to: to || from, look: "hint" }];
    this.remark = { text: reply.hint_text, isFault: false };
    this.changed();
  }

  async again() {
    const reply = await this.#ask("again");
    if (reply) this.take(reply);
  }

  async skip() {
    const reply = await this.#ask("skip");
    if (!reply) return;
    this.#showFirst(reply, "answer");
    this.changed();
  }

  adopt(/** @type {Shown} */ facts) {
    const { step, exercise } = this.facts;
    super.adopt(facts);
    if (facts.step === step) return;
    this.close();
    this.shapes = null;
    if (!(this.remark?.isFault && facts.exercise === exercise)) this.remark = null;
    if (facts.opens_stage) this.#roll("example", facts.example);
  }

  /** @param {string} command @param {import("../puzzle/solver.js").Pending} [pending] */
  #ask(command, pending) {
    if (this.isOpen) this.remark = this.shapes = null;
    return this.send(command, pending);
  }

  /** An illegal move. Arrows on the position as it stands stay there, and hold nobody up. */
  #showRefusal() {
    const frames = /** @type {Wire.Frame[]} */ (this.problem?.facts?.frames);
    if (!frames?.length) return;
    if (frames[0].fen === this.facts.fen) this.shapes = frames[0].shapes;
    else this.#roll("wrong", frames);
    this.changed();
  }

  /** @param {Shown} reply @param {Mood} mood @param {number} [earned] */
  #showFirst(reply, mood, earned) {
    this.following = reply;
    this.#roll(mood, reply.frames);
    this.film.earned = earned;
  }

  /** @param {Mood} mood @param {Wire.Frame[]} frames */
  #roll(mood, frames, at = 0) {
    this.close();
    this.film = { mood, frames, at };
    const isLast = at === frames.length - 1;
    if (isLast && mood === "example" && prefersStillness()) return;
    const goOn = () => {
      if (isLast && mood !== "example") this.#endFilm();
      else this.#roll(mood, frames, (at + 1) % frames.length);
      this.changed();
    };
    this.#timer = setTimeout(goOn, FRAME_MS[mood][Number(isLast)]);
  }

  #endFilm() {
    const next = this.following;
    this.film = this.following = null;
    if (next) this.adopt(next);
  }
}

/** The protocol's types are for a game of any kind. */
export const asShown = (/** @type {unknown} */ message) => /** @type {Shown} */ (message);
