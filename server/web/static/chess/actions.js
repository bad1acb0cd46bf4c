// The buttons that begin a game, act on it, and keep it.

import { addressOf } from "../common/addresses.js";
import { $ } from "../common/dom.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { isOrganiser } from "../common/shell.js";
import { openStart, startChess } from "../common/starting.js";
import { words } from "../words/chess.js";
import { drawButtons } from "./buttons.js";
import { toStandings } from "./tournament.js";

// Safari does not tell the second tap of a double tap from a first one, and the computer grants a takeback at once.
const TAKEBACK_EVERY_MS = 500;

const { chess, common, starting } = words;

const keeping = () => import("./keeping.js");

export class Actions {
  scoresShown = false;
  #game = null;
  #asking = false;
  #arbiter = null;
  #study;

  /** `study` has `analyse()`, `compose()`, and `analysis()`, which gives null until one is asked for. */
  constructor(study) {
    this.#study = study;
  }

  /** Only an organiser's browser fetches these. */
  async addArbiter() {
    this.#arbiter = await import("../organising/arbiter.js");
    this.draw(this.#game);
  }

  draw(game) {
    if (this.#asking && !game?.mine) $("#confirm").close(); // the game has ended under the question
    this.#game = game;
    const analysis = this.#study.analysis();
    const mayStudy = game && (game.over || game.solo) && game.facts.rules !== "capture";
    const mayAnalyse = mayStudy && game.history.san.length > 0 && !analysis?.isWhole;
    const analyse = mayAnalyse && { label: chess.analyse, press: this.#study.analyse, disabled: analysis?.isRunning };
    drawButtons($("#actions"), game ? [...this.#atTheBoard(game), game.over && analyse] : beginnings());
    drawButtons($("#tools"), [
      game && !game.watching && { label: chess.save, press: async () => (await keeping()).openSave(this.#game) },
      { label: chess.load, press: async () => (await keeping()).openLoad() },
      game && { label: chess.pgn, press: async () => (await keeping()).downloadPgn(this.#game) },
      mayStudy &&
        analysis?.isWhole && {
          label: chess.analysedPgn,
          press: async () => (await keeping()).downloadPgn(this.#game, true),
        },
      !game?.over && analyse,
      mayStudy && isOrganiser && { label: chess.compose, press: this.#study.compose },
      game &&
        !game.solo &&
        !game.facts.computer && { label: chess.share, press: async () => (await keeping()).openShare() },
      game && (game.solo || game.facts.computer) && { label: chess.otherGame, press: () => leaveFor("/chess?game=0") },
    ]);
  }

  #atTheBoard(game) {
    const { computer, can_abort: canAbort, rules, offers = {}, tags, in_tournament: place } = game.facts;
    const status = { label: chess.status, press: () => this.#showScores() };
    const standings = place && { label: chess.standings, press: () => toStandings(this.#game) };
    if (game.watching && isOrganiser && this.#arbiter)
      return [
        ...this.#arbiter.arbiterButtons(() => ({ game: this.#game.number, ...this.#game.facts })),
        standings,
        status,
      ];
    if (game.watching || tags) return [standings, status];
    if (game.over && place) return [{ ...standings, look: "primary" }, status];
    if (game.over && game.solo)
      return [{ label: chess.newGame, press: () => begin(this.#game.facts.rules), look: "primary" }, status];
    if (game.over)
      return [{ label: chess.rematch, press: () => this.#rematch(), look: "primary", disabled: game.rematch }, status];
    const end = this.#afterAsking(chess.end, "end", "danger");
    const claim = rules !== "capture" && this.#afterAsking(chess.claimDraw, "draw");
    if (game.solo)
      return [
        { label: chess.undo, press: () => this.#takeBack("undo"), disabled: !game.history.san.length },
        status,
        claim,
        end,
      ];
    const giveUp = this.#afterAsking(...(canAbort ? [chess.abort, "abort"] : [chess.resign, "resign"]), "danger");
    const takeBack = { press: () => this.#takeBack("takeback") };
    if (computer) return [{ label: chess.takeBack, ...takeBack }, claim, giveUp, status, end];
    // While an offer is open its word would accept it, which is for the offer's own button to do.
    const draw = { ...this.#afterAsking(chess.offerDraw, "draw"), disabled: offers.draw };
    if (place) return [draw, giveUp, !game.facts.clocks && standings, status];
    return [
      { label: chess.askTakeback, ...takeBack, disabled: offers.takeback },
      draw,
      giveUp,
      { label: chess.adjourn, press: () => this.#act("adjourn"), disabled: offers.adjourn || game.halted },
      status,
    ];
  }

  /** Guarded, so that it is done to the position that the user saw. */
  async #act(word, step = this.#game.step) {
    const game = this.#game;
    game.take(await attempt(game.guarded(word, step)));
  }

  #afterAsking({ label, question, verb, detail }, word, look) {
    const press = async () => {
      const { step, facts } = this.#game;
      this.#asking = true;
      const sure = await confirmed(question, verb, detail?.(facts));
      this.#asking = false;
      if (!sure || !this.#game?.mine) return;
      // The other side may move while the question is open. That matters only if the question described the position.
      if (detail) await this.#act(word, step);
      else this.#game.take(await attempt(word));
    };
    return { label, press, look };
  }

  #takeBack(word) {
    return Promise.all([this.#act(word), new Promise((resolve) => setTimeout(resolve, TAKEBACK_EVERY_MS))]);
  }

  async #rematch() {
    const game = this.#game;
    const reply = await attempt("rematch");
    if (reply.fen) leaveFor(addressOf(reply.kind, reply.game));
    else await game.askRematch();
  }

  async #showScores() {
    this.scoresShown = true;
    this.#game.take(await attempt("status"));
  }
}

const beginnings = () => [
  { label: common.start, press: () => begin("standard"), look: "primary" },
  { label: chess.otherRules, press: () => openStart("solo") },
  { label: starting.computer, press: () => openStart("computer") },
  { label: chess.findOpponent, press: () => leaveFor("/") },
];

const leaveFor = (address) => location.assign(address);

async function begin(rules) {
  const problem = await startChess(rules);
  if (problem) toast(problem, { refused: true });
}
