// The game as the server last told it, with the move that is on its way there.

import { otherThan, plyOf } from "../board/position.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { attempt } from "../common/messages.js";
import { tr } from "../common/words.js";

/**
 * @typedef {Pick<Wire.ChessFront, "rules" | "goal" | "tags"> & Wire.ChessPlayers & Wire.ChessPosition & Wire.ChessEnd &
 *   Wire.ChessStep} Facts Only a game with two sides has players, and only a finished one an end.
 * @typedef {(before: Facts, step: Wire.ChessStep) => void} Stepped
 */

export class Game {
  step = -1;
  /** @type {Facts} */
  facts;
  /** @type {Wire.ChessHistory} */
  history;
  name = "";
  clocksAt = 0;
  /** Sent, and not yet answered. @type {{ text: string, step: number, dragged: boolean }} */
  pending = null;
  refusal = "";
  /** Why the computer has not moved. */
  stalled = "";
  /** When a win can be claimed against an opponent who has left. */
  claimAt = 0;
  /** The challenge that offers a rematch, and the colour here of whoever sent it. @type {{ id: string, by: string }} */
  rematch = null;
  /** @type {Wire.ChessFront} */
  #front;
  #refreshing = false;
  #changed;
  #stepped;

  /**
   * `stepped` hears of each step that is taken while the page looks on.
   * @param {number} number @param {() => void} changed @param {Stepped} stepped
   */
  constructor(number, changed, stepped) {
    this.number = number;
    this.#changed = changed;
    this.#stepped = stepped;
  }

  get over() {
    return Boolean(this.facts.result);
  }

  get solo() {
    return !this.facts.players;
  }

  get watching() {
    return !this.solo && !this.facts.side;
  }

  /** The players' names by colour, unless one user moves both sides. An imported game has them in its tags. */
  get names() {
    const { players, tags, computer: level, side } = this.facts;
    if (level && side) return { ...players, [otherThan(side)]: tr("Computer level {level}", { level }) };
    if (!tags) return players;
    return tags.White === "?" && tags.Black === "?" ? null : { white: tags.White, black: tags.Black };
  }

  /** The user has played it to its end, against someone else. */
  get mayBePractised() {
    const { side, rules, goal } = this.facts;
    return this.over && Boolean(side) && rules === "standard" && !goal && this.ply > 0;
  }

  /** No move can be made, though the game is not over. */
  get movesStopped() {
    return ["adjourned", "organiser"].includes(this.facts.paused);
  }

  /** The colour whose pieces the user may touch. */
  get mine() {
    if (this.over) return null;
    return this.solo ? this.facts.turn : this.facts.side;
  }

  get myTurn() {
    return this.mine === this.facts.turn;
  }

  /** How many half-moves have been played. */
  get ply() {
    return plyOf(this.facts.fen) - plyOf(this.history.first_fen);
  }

  /** What is left on a clock now. @param {string} colour */
  leftMs(colour) {
    const { clocks, running } = this.facts;
    return Math.max(0, clocks[colour] - (running === colour ? performance.now() - this.clocksAt : 0));
  }

  /** At each connection. @param {Wire.ChessFront} front */
  catchUp(front) {
    this.claimAt = 0;
    this.name = front.name;
    const unanswered = this.pending;
    this.#takeWhole(front);
    this.check(this.step);
    if (this.pending !== unanswered) return; // a premove has just gone out
    if (this.pending?.step === this.step && !this.over) this.#send();
    else this.#settle("");
  }

  /** Takes in a reply or an event. @param {Wire.ChessStep} step */
  take(step) {
    if (step.game !== this.number) return;
    const { position } = step;
    const known = step.step > this.step + 1 ? 0 : Infinity; // a step that was missed may have been a takeback
    if (position) {
      const { first_fen, moves, san } = this.history;
      const kept = Math.min(known, plyOf(position.fen) - plyOf(first_fen) - (position.san ? 1 : 0));
      const then = (/** @type {string[]} */ list, /** @type {string} */ last) =>
        list.slice(0, kept).concat(position.san ? [last] : []);
      this.history = { first_fen, moves: then(moves, position.last_move), san: then(san, position.san) };
    }
    if (step.step !== this.step) this.stalled = "";
    this.#standAs(step);
    if (known) this.check(step.step);
    else this.#refresh();
  }

  /** Asks for the whole game if the page lacks any of it. @param {number} step the server's count */
  check(step) {
    if (step !== this.step || this.history.san.length !== this.ply) this.#refresh();
  }

  /** A player has been forgotten. */
  followRenaming() {
    this.#refresh();
  }

  /** @param {string} name */
  rename(name) {
    this.name = name;
    this.#changed();
  }

  /**
   * With a `step` it is refused if the game has moved on from there.
   * @param {Wire.Act["action"]} action @param {number} [step]
   */
  async act(action, step) {
    this.take(asStep(await attempt("act", { game: this.number, action, step })));
  }

  /** The same for one of solo chess's own commands. @param {"undo" | "draw"} command @param {number} step */
  async command(command, step) {
    this.take(asStep(await attempt("play", { game: this.number, command, step })));
  }

  /** Resolves with whether the move was played. @param {string} text */
  async move(text, dragged = false) {
    if (this.pending) return false;
    if (!link.up) return this.#settle(tr("There is no connection just now, so the move was not played."));
    this.pending = { text, step: this.step, dragged };
    this.refusal = "";
    const played = this.#send();
    this.#changed();
    return played;
  }

  /** The server refuses it if the game has moved on from its step, so sending it twice does no harm. */
  async #send() {
    const { text, step } = this.pending;
    const reply = await link.request("play", { game: this.number, command: "move", arguments: text, step });
    const code = reply.error?.code;
    if (code === "stale" || code === "storage") await this.#refresh();
    if (code && !link.up) return false; // it stays pending until `catchUp` learns what became of it
    if (code === "stale") return this.#settle(tr("The game moved on before your move arrived."));
    if (code) return this.#settle(code === "storage" && this.step !== step ? "" : reasonOf(reply));
    this.pending = null;
    this.take(asStep(reply));
    return true;
  }

  /** @param {string} refusal */
  #settle(refusal) {
    this.pending = null;
    this.refusal = refusal;
    this.#changed();
    return false;
  }

  async #refresh() {
    if (this.#refreshing) return;
    this.#refreshing = true;
    const front = await link.request("show-chess", { game: this.number });
    this.#refreshing = false;
    if (!front.error) this.#takeWhole(front);
  }

  /** @param {Wire.ChessFront} front */
  #takeWhole(front) {
    [this.#front, this.history, this.stalled] = [front, front.history, front.stalled];
    this.#standAs(front.now);
  }

  /** @param {Wire.ChessStep} step */
  #standAs(step) {
    const [before, { rules, goal, tags, match }] = [this.facts, this.#front];
    const { position = before.position, ended = before?.ended } = step;
    this.facts = {
      rules,
      goal,
      tags,
      ...match,
      scores: before?.scores,
      ...position,
      ...ended,
      ...step,
      position,
      ended,
    };
    this.clocksAt = performance.now();
    if (step.step !== this.step) {
      [this.step, this.refusal] = [step.step, ""];
      if (before) this.#stepped(before, step);
    }
    this.#changed();
  }
}

/** A game of chess is answered in its own shape. @param {Wire.Replies["play"]} reply */
const asStep = (reply) => /** @type {Wire.ChessStep} */ (reply);
