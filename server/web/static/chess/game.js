// The game as the server last told it, with the move that is on its way there.

import { link } from "../common/link.js";
import { words } from "../words/chess.js";
import { reasonOf } from "../words/refusals.js";
import { otherThan } from "./position.js";

const FACTS = [
  ...["fen", "turn", "check", "last_move", "scores", "result", "ending", "winner", "rating_changes", "tags"],
  ...["players", "ratings", "side", "computer", "clocks", "running", "paused", "offers", "can_abort", "stalled"],
  ...["rules", "clock", "rated", "set_position", "bots", "in_tournament", "first_move_ms", "waits_for_both"],
];
// A move's news has no SAN, and `history` writes out the whole game, so a crowd of spectators asks less often.
const HISTORY_EVERY_MS = { playing: 150, watching: 1000 };

export class Game {
  step = -1;
  facts = {};
  name = null;
  clocksAt = 0;
  history = { san: [], first_fen: null };
  legal = [];
  /** `{ text, step, dragged }`: sent, and not yet answered. */
  pending = null;
  refusal = "";
  /** When a win can be claimed against an opponent who has left. */
  claimAt = null;
  /** `{ id, by }`: the challenge that offers a rematch, and the colour here of whoever sent it. */
  rematch = null;
  #legalKnown = Promise.resolve();
  #historyWanted = false;
  #changed;
  #stepped;

  /** `stepped(before, after)` gets the facts on both sides of a step that is taken while the page looks on. */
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
    const { players, tags, computer, side } = this.facts;
    if (computer && side) return { ...players, [otherThan(side)]: words.chess.computerName(computer) };
    return tags ? { white: tags.White, black: tags.Black } : players;
  }

  /** No move can be made, though the game is not over. */
  get halted() {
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

  /** What is left on a clock now. */
  leftMs(colour) {
    const { clocks, running } = this.facts;
    return Math.max(0, clocks[colour] - (running === colour ? performance.now() - this.clocksAt : 0));
  }

  /** The server refuses a guarded command if the game has moved on, so sending one twice does no harm. */
  guarded(line, step = this.step) {
    return `${line} @${this.number}:${step}`;
  }

  /** At each connection. */
  catchUp(greeting) {
    this.claimAt = null;
    this.name = greeting.name;
    this.take(greeting, true);
    this.#askRules();
    this.askRematch();
    if (this.pending?.step === this.step && !this.over) this.#send();
    else this.#settle("");
  }

  /** Takes in a reply or an event. */
  take(message, afresh = false) {
    if (message.game !== this.number || message.error) return;
    if ("absent" in message) this.claimAt = message.absent ? performance.now() + message.claim_in_ms : null;
    const told = FACTS.filter((fact) => fact in message);
    const before = { ...this.facts };
    const isNew = told.length && (afresh || message.step !== this.step);
    if (isNew) this.facts.stalled = null; // it is told only while it holds
    if (isNew && message.result) this.facts.rating_changes = null; // a game that is ruled void has none
    for (const fact of told) this.facts[fact] = message[fact];
    if ("clocks" in message) this.clocksAt = performance.now();
    if (isNew) {
      if (before.fen && message.step !== this.step) this.#stepped(before, this.facts);
      this.step = message.step;
      this.refusal = "";
      this.legal = [];
      if (this.myTurn) this.#legalKnown = this.#askLegalMoves();
      this.#askHistory();
    }
    this.#changed();
  }

  async refresh() {
    this.take(await link.ask("board"), true);
  }

  rename(name) {
    this.name = name;
    this.#changed();
  }

  async askRematch() {
    const { side, computer } = this.facts;
    if (!this.over || !side || computer) return;
    const { challenges, sent } = await link.ask("lobby");
    if (!challenges) return;
    const [theirs, mine] = [challenges, sent].map((list) => list.find((each) => each.rematch_of === this.number));
    this.rematch = theirs ? { id: theirs.id, by: otherThan(side) } : mine ? { id: mine.id, by: side } : null;
    this.#changed();
  }

  async legalMoves() {
    await this.#legalKnown;
    return this.legal;
  }

  /** Resolves with whether the move was played. */
  async move(text, dragged = false) {
    if (this.pending) return false;
    this.pending = { text, step: this.step, dragged };
    this.refusal = "";
    if (!link.up) return this.#settle(words.chess.notSent);
    this.#changed();
    return this.#send();
  }

  async #send() {
    const reply = await link.ask(this.guarded(`move ${this.pending.text}`, this.pending.step));
    const code = reply.error?.code;
    if (code === "offline") return false; // it stays pending until `catchUp` learns what became of it
    const { step } = this.pending;
    if (code === "stale" || code === "storage") await this.refresh();
    if (code && !link.up) return false;
    this.pending = null;
    this.take(reply);
    if (code === "stale") return this.#settle(words.chess.movedOn);
    if (reply.error?.bishop_could) return this.#settle(`${reasonOf(reply)} ${words.chess.capitalB}`);
    this.#settle(code === "storage" && this.step !== step ? "" : reasonOf(reply));
    return !code;
  }

  #settle(refusal) {
    this.pending = null;
    this.refusal = refusal;
    this.#changed();
    return false;
  }

  async #askLegalMoves() {
    const reply = await link.ask("moves");
    if (reply.error || reply.step !== this.step) return;
    this.legal = reply.moves;
    this.#changed();
  }

  async #askRules() {
    this.facts.rules ??= (await link.ask("status")).rules;
    this.#changed();
  }

  async #askHistory() {
    if (this.#historyWanted) return;
    this.#historyWanted = true;
    const asked = this.step;
    const reply = await link.ask("history");
    if (reply.san && reply.game === this.number) this.history = reply;
    this.#changed();
    await new Promise((resolve) => setTimeout(resolve, HISTORY_EVERY_MS[this.watching ? "watching" : "playing"]));
    this.#historyWanted = false;
    if (this.step !== asked || (reply.error && link.up)) this.#askHistory();
  }
}
