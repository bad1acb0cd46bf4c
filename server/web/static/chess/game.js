// The game as the server last told it, with the move that is on its way there.

import { link } from "../common/link.js";
import { speak } from "../common/messages.js";
import { reasonOf } from "../common/words.js";

const FACTS = [
  ...["fen", "turn", "check", "last_move", "scores", "result", "reason", "rating_changes", "tags"],
  ...["players", "ratings", "side", "terms", "computer", "clocks", "running", "paused", "offers", "can_abort"],
];
// A move's news has no SAN, and `history` writes out the whole game, so a crowd of spectators asks less often.
const HISTORY_EVERY_MS = { playing: 150, watching: 1000 };

export class Game {
  step = -1;
  facts = {};
  rules = null;
  clocksAt = 0;
  history = { san: [], first_fen: null };
  legal = [];
  /** `{ text, step, dragged }`: sent, and not yet answered. */
  pending = null;
  refusal = "";
  /** When a win can be claimed against an opponent who has left. */
  claimAt = null;
  #legalKnown = Promise.resolve();
  #historyWanted = false;
  #changed;

  constructor(number, changed) {
    this.number = number;
    this.#changed = changed;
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
    const { players, tags } = this.facts;
    return tags ? { white: tags.White, black: tags.Black } : players;
  }

  /** The colour whose pieces the user may touch. */
  get mine() {
    if (this.over) return null;
    return this.solo ? this.facts.turn : this.facts.side;
  }

  get myTurn() {
    return this.mine === this.facts.turn;
  }

  /** The server refuses a guarded command if the game has moved on, so sending one twice does no harm. */
  guarded(line, step = this.step) {
    return `${line} @${this.number}:${step}`;
  }

  /** At each connection. */
  catchUp(greeting) {
    this.claimAt = null;
    this.take(greeting, true);
    this.#askRules();
    if (this.pending?.step === this.step && !this.over) this.#send();
    else this.#settle("");
  }

  /** Takes in a reply or an event. */
  take(message, afresh = false) {
    if (message.game !== this.number || message.error) return;
    if ("absent" in message) this.claimAt = message.absent ? performance.now() + message.claim_in_ms : null;
    const told = FACTS.filter((fact) => fact in message);
    for (const fact of told) this.facts[fact] = message[fact];
    if ("clocks" in message) this.clocksAt = performance.now();
    if (told.length && (afresh || message.step !== this.step)) {
      if (!afresh && message.fen) speak(message.lines[0] + (message.check ? " Check." : ""));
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

  async legalMoves() {
    await this.#legalKnown;
    return this.legal;
  }

  /** Resolves with whether the move was played. */
  async move(text, dragged = false) {
    if (this.pending) return false;
    this.pending = { text, step: this.step, dragged };
    this.refusal = "";
    if (!link.up) return this.#settle("There is no connection just now, so the move was not played.");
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
    if (code === "stale") return this.#settle("The game moved on before your move arrived.");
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
    this.rules ??= (await link.ask("status")).rules;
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
