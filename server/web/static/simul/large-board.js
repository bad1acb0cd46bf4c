// The board on which the teacher moves, with its clocks, offers and buttons. There are no premoves, since a piece in
// the hand keeps the teacher from the boards that wait.

import { Board } from "../board/board.js";
import { Hand } from "../board/hand.js";
import { typedMove, wrongLayout } from "../board/notation.js";
import { colourOf, pictureOf, targetsAmong } from "../board/position.js";
import { closePromotion, completeMove } from "../board/promotion.js";
import { play, warnOfLowTime } from "../board/sounds.js";
import { drawButtons } from "../chess/buttons.js";
import { Game } from "../chess/game.js";
import { drawNews } from "../chess/news.js";
import { drawOffers } from "../chess/offers.js";
import { PlayerBar } from "../chess/players.js";
import { addressOf } from "../common/addresses.js";
import { $, onSubmit } from "../common/dom.js";
import { reasonOf, short } from "../common/format.js";
import { link } from "../common/link.js";
import { confirmed, speak, toast } from "../common/messages.js";
import { callAttention } from "../common/title.js";
import { tr, trc } from "../common/words.js";

const TICK_MS = 100;

export class LargeBoard {
  /** @type {Game} */
  game = null;
  /** Another game is on its way, so no piece can be picked up. */
  isChanging = false;
  #board = new Board($("#board"));
  #bars = { white: new PlayerBar($("#near")), black: new PlayerBar($("#far")) };
  #hand;
  #round;

  /**
   * `done` is called once the teacher has nothing more to do in this game for now.
   * @param {{ done(hasEnded: boolean): void, goTo(game: number): unknown }} round
   */
  constructor(round) {
    this.#round = round;
    this.#hand = new Hand(this.#board, {
      mayPickUp: (square) => this.#mayMove && colourOf(this.#board.pieces.get(square)) === "white",
      targetsOf: (square) => targetsAmong(this.game.facts.legal, square),
      move: (from, to, dragged) => this.#move(from + to, dragged),
      letGo: () => {},
      changed: () => this.#draw(),
    });
    onSubmit($("#typed"), ({ move }) => this.#type(typedMove(move)));
    link.on("chess-step", (step) => {
      this.game?.take(step);
      if (step.note) toast(step.note);
    });
    link.on("presence", ({ absent, claim_in_ms: claimInMs }) => {
      if (this.game) this.game.claimAt = absent ? performance.now() + claimInMs : 0;
      this.#draw();
    });
    link.on("talk", ({ said }) => toast(`${short(said.name)}: ${short(said.text, 64)}`));
    link.on("renamed", () => this.game?.followRenaming());
    link.on("heartbeat", ({ step }) => this.game?.check(step));
    setInterval(() => this.game?.facts.running && this.#tick(), TICK_MS);
  }

  /** Whether another game in its place could get a move or an answer that was meant for this one. */
  get isInUse() {
    const isAsked = Object.values(this.game?.facts.offers ?? {}).includes("black");
    return Boolean(
      this.#hand.selected || this.game?.pending || isAsked || $("#typed input").value || $("dialog[open]"),
    );
  }

  /** @param {Wire.ChessFront} front */
  show(front) {
    if (this.game?.number !== front?.game) {
      this.#hand.selected = null;
      $("#typed input").value = "";
      closePromotion();
      const stepped = this.#stepped.bind(this);
      this.game = front && new Game(front.game, () => this.#draw(), stepped);
    }
    if (front) this.game.catchUp(front);
    else for (const key of ["turn", "offer"]) callAttention(key, null);
  }

  get #mayMove() {
    const { game } = this;
    return Boolean(game?.myTurn && !game.movesStopped && !game.pending && !this.isChanging);
  }

  /** @param {string} squares @param {boolean} dragged */
  async #move(squares, dragged) {
    const { game } = this;
    const { step } = game;
    const text = await completeMove(this.#board, game.facts.legal, squares, "white");
    if (text && this.game === game && game.step === step) game.move(text, dragged && text === squares);
    else this.#draw();
  }

  /** @param {string} text */
  async #type(text) {
    const [{ game }, field] = [this, $("#typed input")];
    if (!text || !game || this.isChanging) return;
    if (wrongLayout(text)) return toast(wrongLayout(text), { refused: true });
    if (await game.move(text)) field.value = "";
    else field.select();
  }

  /** @param {import("../chess/game.js").Facts} before @param {Wire.ChessStep} step */
  #stepped(before, { position, caption, ended }) {
    closePromotion();
    if (caption) speak(position.check ? `${caption} ${tr("Check!")}` : caption);
    if (ended) play("end");
    else if (position) play(position.san?.includes("x") ? "capture" : "move");
    if (ended || (before.turn === "white" && !this.game.myTurn)) this.#round.done(Boolean(ended));
  }

  #draw() {
    const { game } = this;
    if (!game?.facts) return;
    const { pieces, marks, dropped } = pictureOf(game.facts, game.pending?.step === game.step ? game.pending : null);
    if (!this.#mayMove) this.#hand.selected = null;
    const { selected } = this.#hand;
    const chosen = { selected: [selected], target: selected ? targetsAmong(game.facts.legal, selected) : [] };
    this.#board.draw({ pieces, bottom: "white", marks: { ...marks, ...chosen }, dropped });
    this.#board.root.dataset.mine = this.#mayMove ? "white" : "";
    drawNews(game, null, false);
    $("#typed").hidden = game.over;
    $("#whole-game").href = addressOf("chess", game.number);
    drawButtons($("#actions"), game.over ? this.#afterTheGame() : this.#inTheGame());
    this.#tick();
  }

  #tick() {
    for (const [colour, bar] of Object.entries(this.#bars)) bar.draw(this.game, colour);
    drawOffers(this.game);
    warnOfLowTime(this.game);
  }

  /** A button outlives the game that it was drawn for, so it reads `game` when pressed. */
  #inTheGame() {
    const { can_abort: canAbort, can_claim_draw: canClaim, offers = {} } = this.game.facts;
    /** @type {(label: string, question: string, action: Wire.Act["action"]) => import("../chess/buttons.js").Button} */
    const asking = (label, question, action) => ({ label, press: () => this.#ifSure(question, label, action) });
    const draw = /** @type {const} */ ({ type: "Propose", offer: "draw" });
    return [
      canClaim
        ? asking(tr("Claim draw"), tr("Claim a draw?"), draw)
        : { ...asking(trc("to offer one", "Draw"), tr("Offer a draw?"), draw), disabled: offers.draw },
      canAbort
        ? { ...asking(tr("Abort"), tr("Call this game off?"), { type: "Abort" }), look: "danger" }
        : { ...asking(tr("Resign"), tr("Resign this game?"), { type: "Resign" }), look: "danger" },
    ];
  }

  /** @param {string} question @param {string} verb @param {Wire.Act["action"]} action */
  async #ifSure(question, verb, action) {
    const { game } = this;
    if (await confirmed(question, verb, game.name)) await game.act(action);
  }

  #afterTheGame() {
    const again = async () => {
      const problem = await this.#startAgain(this.game, null);
      if (problem) toast(problem, { refused: true });
    };
    const withOdds = async () => {
      const { game } = this;
      (await import("./forms.js")).openAgain(game.name, (terms) => this.#startAgain(game, terms));
    };
    return [
      { label: tr("Play again"), press: again },
      { label: tr("Other odds…"), press: withOdds },
    ];
  }

  /** Resolves with the problem, if no game has begun. @param {Game} game @param {Wire.Terms} terms */
  async #startAgain(game, terms) {
    const people = { ids: [game.facts.players.black] };
    const answer = await link.request("begin-simul", { people, terms, goes_on: true });
    if (!answer.games?.length) return reasonOf(answer) || answer.summary;
    await this.#round.goTo(answer.games[0].game);
  }
}
