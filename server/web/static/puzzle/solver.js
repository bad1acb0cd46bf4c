// A run through a pack of puzzles. A reply holds the position to solve next, so what led there is shown first.

import { play } from "../chess/sounds.js";
import { link } from "../common/link.js";
import { words } from "../words/puzzle.js";
import { reasonOf } from "../words/refusals.js";

const SHOWN_MS = { wrong: 600, right: 450, solved: 1100 };

export class Solver {
  /** As the server last told it. */
  facts;
  legal = [];
  /** `{ fen, last_move, verdict }`: on the board for a moment, in place of the facts. */
  passing = null;
  /** `{ text, dragged }`: sent, and not yet answered. */
  pending = null;
  /** `{ from, moves, at }`: of the puzzle that was just skipped. It stays until `next`. */
  solution = null;
  /** Of the last move, until something else happens. */
  verdict = null;
  /** The reply to the last move, for as long as its verdict. */
  answer = null;
  hint = null;
  refusal = "";
  #following = null;
  #legalKnown = Promise.resolve();
  #changed;

  constructor(facts, changed) {
    this.#changed = changed;
    this.#adopt(facts);
  }

  get isOpen() {
    return !(this.facts.result || this.pending || this.passing || this.solution);
  }

  /** The author has something to say on the move that solved it, so the position stays until `next`. */
  get lingers() {
    return this.passing?.verdict === "solved" && Boolean(this.answer.feedback);
  }

  /** From a greeting, a reply or an event. */
  take(message) {
    if (message.game !== this.facts.game || message.error || !(message.fen || message.result)) return;
    if (this.passing || this.solution) this.#following = message;
    else this.#adopt(message);
    this.#changed();
  }

  async refresh() {
    this.take(await link.ask("board"));
  }

  async legalMoves() {
    await this.#legalKnown;
    return this.legal;
  }

  /** Resolves with whether it was a legal move. */
  async move(text, dragged = false) {
    const reply = await this.#send(`move ${text}`, { text, dragged });
    if (!reply) return false;
    const { verdict, played, played_fen: fen } = reply;
    Object.assign(this, { verdict, answer: reply });
    this.passing = { fen, last_move: played, verdict };
    this.#following = reply;
    play(verdict === "solved" ? "end" : "move");
    this.#changed();
    if (!this.lingers) setTimeout(() => this.next(verdict === "solved" ? null : verdict), SHOWN_MS[verdict]);
    return true;
  }

  async askHint() {
    const reply = await this.#send("hint");
    if (!reply) return;
    this.#adopt(reply);
    this.hint = reply.hint;
    this.#changed();
  }

  async skip() {
    const reply = await this.#send("skip");
    if (!reply) return;
    this.solution = { from: reply.solution_from, moves: reply.solution, at: 1 };
    this.#following = reply;
    this.#changed();
  }

  /** `at` counts the solution's moves that are on the board. */
  showSolution(at) {
    if (this.solution && at >= 0 && at <= this.solution.moves.length) this.solution.at = at;
    this.#changed();
  }

  next(verdict = null) {
    if (!this.#following) return;
    const hint = verdict === "wrong" ? this.hint : null;
    const answer = verdict && this.answer;
    this.#adopt(this.#following);
    Object.assign(this, { passing: null, solution: null, verdict, answer, hint });
    this.#following = null;
    this.#changed();
  }

  /** Guarded, so that nothing is done to a puzzle that the user has not seen. Resolves with null if it was refused. */
  async #send(line, pending = {}) {
    if (!this.isOpen) return null;
    Object.assign(this, { pending, refusal: "" });
    this.#changed();
    const reply = await link.ask(`${line} @${this.facts.game}:${this.facts.step}`);
    if (["stale", "storage"].includes(reply.error?.code)) await this.refresh();
    this.pending = null;
    if (!reply.error) return reply;
    this.refusal = reply.error.bishop_could ? `${reasonOf(reply)} ${words.chess.capitalB}` : reasonOf(reply);
    this.#changed();
    return null;
  }

  #adopt(facts) {
    if (facts.step !== this.facts?.step) Object.assign(this, { verdict: null, answer: null, hint: null, refusal: "" });
    if (facts.fen !== this.facts?.fen) this.legal = [];
    this.facts = { ...this.facts, ...facts };
    if (!this.legal.length && !this.facts.result) this.#legalKnown = this.#askLegalMoves();
  }

  async #askLegalMoves() {
    const { fen } = this.facts;
    const { moves, game } = await link.ask("moves");
    if (!moves || game !== this.facts.game || fen !== this.facts.fen) return;
    this.legal = moves;
    this.#changed();
  }
}
