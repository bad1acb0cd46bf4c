// A run through a pack of exercises. A reply holds the position to solve next, so what led there is shown first.

import { play } from "../board/sounds.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";

/**
 * The game, from a greeting, a reply or an event, with what the step did.
 * @typedef {Omit<Wire.GameShown, "event"> & Wire.PuzzleOnPage & { follows?: number }
 *   & Partial<Wire.PuzzleTry & Wire.PuzzleHint & Wire.PuzzleSolution>} Shown
 */
/** @typedef {{ fen: string, last_move?: string, check?: boolean, verdict?: Shown["verdict"] }} Position */
/** @typedef {{ text?: string, dragged?: boolean }} Pending */

const SHOWN_MS = { wrong: 600, right: 450, solved: 1100 };

/**
 * What the puzzles and the course share.
 * @template {Omit<Wire.GameShown, "event"> & { fen: string }} Facts
 */
export class Run {
  /** As the server last told it. @type {Facts} */
  facts;
  /** The facts to come, while something else is on the board. @type {Facts} */
  following = null;
  /** Sent, and not yet answered. @type {Pending} */
  pending = null;
  /** Why the last thing that was sent was refused. @type {Wire.Problem} */
  problem = null;

  /** @param {Facts} facts @param {() => void} changed */
  constructor(facts, changed) {
    this.facts = facts;
    this.changed = changed;
  }

  get isOpen() {
    return !(this.facts.result || this.pending || this.following);
  }

  get refusal() {
    return reasonOf({ error: this.problem });
  }

  take(/** @type {Facts} */ message) {
    if (message.game !== this.facts.game || !(message.fen || message.result)) return;
    if (this.following) this.following = message;
    else this.adopt(message);
    this.changed();
  }

  /**
   * With the step, so that nothing is done to an exercise that the user has not seen. Resolves with null if it was refused.
   * @param {string} command @param {Pending} pending @returns {Promise<Facts>}
   */
  async send(command, pending = {}) {
    if (!this.isOpen) return null;
    Object.assign(this, { pending, problem: null });
    this.changed();
    const { game, step } = this.facts;
    const asFacts = (/** @type {unknown} */ message) => /** @type {Facts} */ (message);
    const reply = await link.request("play", { game, step, command, arguments: pending.text ?? "" });
    if (["stale", "storage"].includes(reply.error?.code)) this.take(asFacts(await link.request("show", { game })));
    this.pending = null;
    if (!reply.error) return asFacts(reply);
    this.problem = reply.error;
    this.changed();
    return null;
  }

  adopt(/** @type {Facts} */ facts) {
    if (facts.step !== this.facts.step) this.problem = null;
    this.facts = { ...this.facts, ...facts };
  }
}

/** @extends {Run<Shown>} */
export class Solver extends Run {
  /** On the board for a moment, in place of the facts. @type {Position} */
  passing = null;
  /** Of the puzzle that was just skipped, until `next`. @type {{ from: string, moves: Wire.SolutionMove[], at: number }} */
  solution = null;
  /** Of the last move, until something else happens. @type {Shown["verdict"]} */
  verdict = null;
  /** The reply to the last move, for as long as its verdict. @type {Shown} */
  answer = null;
  /** @type {Partial<Wire.PuzzleHint>} */
  hint = null;

  /** The author has something to say on the move that solved it, so the position stays until `next`. */
  get lingers() {
    return this.passing?.verdict === "solved" && Boolean(this.answer.feedback);
  }

  /** Resolves with whether it was a legal move. */
  async move(/** @type {string} */ text, dragged = false) {
    const reply = await this.send("move", { text, dragged });
    if (!reply) return false;
    const { verdict, played, played_fen: fen } = reply;
    Object.assign(this, { verdict, answer: reply });
    this.passing = { fen, last_move: played, verdict };
    this.following = reply;
    play(verdict === "solved" ? "end" : "move");
    this.changed();
    if (!this.lingers) setTimeout(() => this.next(verdict === "solved" ? null : verdict), SHOWN_MS[verdict]);
    return true;
  }

  async askHint() {
    const reply = await this.send("hint");
    if (!reply) return;
    this.adopt(reply);
    this.hint = reply;
    this.changed();
  }

  async skip() {
    const reply = await this.send("skip");
    if (!reply) return;
    this.solution = { from: reply.solution_from, moves: reply.solution, at: 1 };
    this.following = reply;
    this.changed();
  }

  /** `at` counts the solution's moves that are on the board. */
  showSolution(/** @type {number} */ at) {
    if (this.solution && at >= 0 && at <= this.solution.moves.length) this.solution.at = at;
    this.changed();
  }

  next(/** @type {Shown["verdict"]} */ verdict = null) {
    if (!this.following) return;
    const hint = verdict === "wrong" ? this.hint : null;
    const answer = verdict && this.answer;
    this.adopt(this.following);
    Object.assign(this, { passing: null, solution: null, verdict, answer, hint });
    this.following = null;
    this.changed();
  }

  adopt(/** @type {Shown} */ facts) {
    if (facts.step !== this.facts.step) Object.assign(this, { verdict: null, answer: null, hint: null });
    super.adopt(facts);
  }
}

/** The protocol's types are for a game of any kind. */
export const asShown = (/** @type {unknown} */ message) => /** @type {Shown} */ (message);
