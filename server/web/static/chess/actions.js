// The buttons that begin a game, act on it, and keep it.

import { $ } from "../common/dom.js";
import { attempt, confirmed } from "../common/messages.js";
import { isStaff } from "../common/shell.js";
import { goToGame, openStart } from "../common/starting.js";
import { tr, trc } from "../common/words.js";
import { drawButtons } from "./buttons.js";

/** @import { Button } from "./buttons.js" @import { Game } from "./game.js" */

// Safari does not tell the second tap of a double tap from a first one, and the computer grants a takeback at once.
const TAKEBACK_EVERY_MS = 500;

const isSimple = () => Boolean(document.body.dataset.simple);
const saving = () => import("./saving.js");
const beginning = () => import("./beginning.js");

export class Actions {
  scoresShown = false;
  /** @type {Game} */
  #game = null;
  #asking = false;
  /** @type {typeof import("../organising/arbiter.js")} */
  #arbiter = null;
  #page;

  /**
   * `analysis` gives null until one is asked for.
   * @param {{ analyse(): unknown, compose(): unknown, changed(): void,
   *   analysis(): import("./analysis.js").Analysis }} page
   */
  constructor(page) {
    this.#page = page;
  }

  /** Only the browser of one who may use them fetches these. */
  async addArbiter() {
    this.#arbiter = await import("../organising/arbiter.js");
    this.draw(this.#game);
  }

  /** @param {Game} game */
  draw(game) {
    if (this.#asking && !game?.mine) $("#confirm").close(); // the game has ended under the question
    this.#game = game;
    const analysis = this.#page.analysis();
    const mayStudy = game && (game.over || game.solo) && game.facts.rules !== "capture" && !game.facts.goal;
    const mayAnalyse = mayStudy && game.ply > 0 && !analysis?.isWhole;
    const analyse = mayAnalyse && { label: tr("Analyse"), press: this.#page.analyse, disabled: analysis?.isRunning };
    const isAlone = game && (game.solo || Boolean(game.facts.computer));
    const download = async (/** @type {boolean} */ analysed) => (await saving()).downloadPgn(this.#game, analysed);
    const home = { label: tr("Home"), press: () => location.assign("/") };
    if (!game) drawButtons($("#actions"), isSimple() ? [home] : beginnings());
    else drawButtons($("#actions"), [...this.#atTheBoard(game), game.over && (isSimple() ? home : analyse)]);
    drawButtons($("#tools"), [
      game && !game.watching && { label: tr("Save"), press: async () => (await saving()).openSave(this.#game) },
      { label: tr("Load"), press: async () => (await saving()).openLoad(this.#game) },
      game && { label: "PGN", press: () => download(false) },
      mayStudy && analysis?.isWhole && { label: tr("PGN with analysis"), press: () => download(true) },
      !game?.over && analyse,
      mayStudy && isStaff && { label: tr("Make a puzzle…"), press: this.#page.compose },
      game && !isAlone && { label: tr("Share"), press: async () => (await saving()).openShare() },
      isAlone && { label: tr("Another game"), press: () => location.assign("/chess?game=0") },
    ]);
  }

  /** A button outlives the drawing that made it, so it reads `#game` when pressed. @param {Game} game @returns {Button[]} */
  #atTheBoard(game) {
    const { computer, rules, goal, offers = {}, tags, in_tournament: place } = game.facts;
    const status = !(goal || isSimple()) && {
      label: trc("the points for captured pieces", "Status"),
      press: () => this.#showScores(),
    };
    const toStandings = async () => (await import("./tournament.js")).toStandings(this.#game);
    const standings = place && { label: tr("Standings"), press: toStandings };
    if (game.watching && isStaff && this.#arbiter)
      return [...this.#arbiter.arbiterButtons(() => forArbiter(this.#game)), standings, status];
    if (game.watching || tags) return [standings, status];
    if (game.over && place) return [{ ...standings, look: "primary" }, status];
    if (game.over && game.facts.in_simul) return [status]; // only its giver starts a board again
    if (game.over && game.solo)
      return [
        { label: tr("New game"), press: async () => (await beginning()).beginAgain(this.#game), look: "primary" },
        status,
      ];
    if (game.over && computer && isSimple())
      return [
        { label: tr("Play again"), press: async () => (await beginning()).playAgain(this.#game), look: "primary" },
      ];
    if (game.over) {
      const press = async () => goToGame(await attempt("rematch", { game: this.#game.number }));
      return [{ label: tr("Rematch"), press, look: "primary", disabled: game.rematch }, status];
    }
    const end = { label: tr("End"), press: () => this.#end(), look: "danger" };
    const mayClaim = rules !== "capture" && !goal && (!isSimple() || game.facts.can_claim_draw);
    const claim = mayClaim && { label: tr("Claim draw"), press: () => this.#claimDraw() };
    const isPaused = game.facts.paused === "organiser";
    const takeBack = () => this.#takeBack();
    if (game.solo) return [{ label: tr("Undo"), press: takeBack, disabled: !game.ply }, status, claim, end];
    const giveUp = game.facts.can_abort
      ? this.#giveUp(tr("Abort"), tr("Call this game off?"), "Abort")
      : this.#giveUp(tr("Resign"), tr("Resign this game?"), "Resign");
    if (computer)
      return [
        { label: tr("Take back"), press: takeBack, disabled: isPaused },
        claim,
        giveUp,
        status,
        !goal && !isSimple() && end,
      ];
    // While an offer is open the same action would accept it, which is for the offer's own button to do.
    const offer = !isSimple() && {
      label: trc("to offer one", "Draw"),
      press: () => this.#offerDraw(),
      disabled: offers.draw,
    };
    const draw = game.facts.can_claim_draw ? claim : offer;
    if (place) return [draw, giveUp, !game.facts.clocks && standings, status];
    const adjourn = () => this.#propose("adjourn", this.#game.step);
    return [
      { label: tr("Take back"), press: takeBack, disabled: offers.takeback || isPaused },
      draw,
      giveUp,
      !isSimple() && { label: tr("Adjourn"), press: adjourn, disabled: offers.adjourn || game.movesStopped },
      status,
    ];
  }

  /** @param {string} label @param {string} question @param {"Abort" | "Resign"} type */
  #giveUp(label, question, type) {
    return { label, press: () => this.#ifSure(question, label, { type }), look: "danger" };
  }

  /** @param {Wire.Propose["offer"]} offer @param {number} step */
  #propose(offer, step) {
    return this.#game.act({ type: "Propose", offer }, step);
  }

  /** @param {string} question @param {string} verb */
  async #isSure(question, verb, detail = "") {
    this.#asking = true;
    const sure = await confirmed(question, verb, detail);
    this.#asking = false;
    return sure && Boolean(this.#game?.mine);
  }

  /**
   * The other side may move while the question is open, which does not matter to these.
   * @param {string} question @param {string} verb @param {Wire.Act["action"]} action
   */
  async #ifSure(question, verb, action) {
    if (await this.#isSure(question, verb)) await this.#game.act(action);
  }

  /** The same action claims a draw that can be claimed, which the other side's move may bring about meanwhile. */
  async #offerDraw() {
    if (!(await this.#isSure(tr("Offer a draw?"), tr("Offer")))) return;
    await (this.#game.facts.can_claim_draw ? this.#claimDraw() : this.#propose("draw", this.#game.step));
  }

  async #claimDraw() {
    const { step, solo } = this.#game;
    const detail = tr(
      "The game ends if the position has stood three times, or after 50 moves with no capture or pawn move.",
    );
    if (!(await this.#isSure(tr("Claim a draw?"), tr("Claim"), detail))) return;
    await (solo ? this.#game.command("draw", step) : this.#propose("draw", step));
  }

  async #end() {
    const { step, scores, goal } = this.#game.facts;
    let detail = tr("It is decided on material. White has {white} and Black {black}, so it is a draw.", scores);
    if (scores.white > scores.black)
      detail = tr("It is decided on material. White has {white} and Black {black}, so White wins.", scores);
    if (scores.white < scores.black)
      detail = tr("It is decided on material. White has {white} and Black {black}, so Black wins.", scores);
    if (goal) detail = tr("Nobody wins.");
    if (await this.#isSure(tr("End the game now?"), tr("End"), detail)) await this.#game.act({ type: "End" }, step);
  }

  #takeBack() {
    const { step, solo } = this.#game;
    const done = solo ? this.#game.command("undo", step) : this.#propose("takeback", step);
    return Promise.all([done, new Promise((resolve) => setTimeout(resolve, TAKEBACK_EVERY_MS))]);
  }

  #showScores() {
    this.scoresShown = true;
    this.#page.changed();
  }
}

/** @param {Game} game */
const forArbiter = ({ facts }) => ({ ...facts, players: { white: facts.players.white, black: facts.players.black } });

const beginnings = () => [
  { label: tr("Start"), press: async () => (await beginning()).begin("standard"), look: "primary" },
  { label: tr("Other rules…"), press: () => openStart("solo") },
  { label: tr("Play the computer"), press: () => openStart("computer") },
  { label: tr("Play someone"), press: () => location.assign("/") },
];
