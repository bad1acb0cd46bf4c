// An engine's look back at the game: its progress, the graph, marks on the moves, and the better move as an arrow.
// It is fetched when it is first asked for.

import { setMoves } from "../board/notation.js";
import { squaresOf, turnIn } from "../board/position.js";
import { $, button, element } from "../common/dom.js";
import { colourName, numberText, reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { speak, toast } from "../common/messages.js";
import { tr, trn } from "../common/words.js";
import { Graph } from "./graph.js";

/** @import { Game } from "./game.js" @import { Review } from "./review.js" */

const COLOURS = /** @type {const} */ (["white", "black"]);
const TENTHS = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
/** `white` and `black` label the button with that side's count. */
const JUDGEMENTS = {
  inaccuracy: {
    sign: "?!",
    heading: tr("Inaccuracies"),
    name: tr("Inaccuracy"),
    white: (count = 0) => tr("White's next inaccuracy, of {count}", { count }),
    black: (count = 0) => tr("Black's next inaccuracy, of {count}", { count }),
  },
  mistake: {
    sign: "?",
    heading: tr("Mistakes"),
    name: tr("Mistake"),
    white: (count = 0) => tr("White's next mistake, of {count}", { count }),
    black: (count = 0) => tr("Black's next mistake, of {count}", { count }),
  },
  blunder: {
    sign: "??",
    heading: tr("Blunders"),
    name: tr("Blunder"),
    white: (count = 0) => tr("White's next blunder, of {count}", { count }),
    black: (count = 0) => tr("Black's next blunder, of {count}", { count }),
  },
};

document.head.append(element("link", { rel: "stylesheet", href: new URL("analysis.css", import.meta.url).href }));

export class Analysis {
  isRunning = false;
  /** As the engine judged them. @type {Wire.JudgedMove[]} */
  #moves = null;
  /** Those that the game still has, since a solo game can be undone or go on. @type {Wire.JudgedMove[]} */
  #standing = [];
  /** @type {object} */
  #drawnFor = null;
  #game;
  #review;
  #changed;
  #graph;
  #progress = element("progress", { "aria-label": tr("Analysing…") });
  #waiting = element("p", { class: "row small muted" }, tr("Analysing…"), this.#progress);
  #remark = element("p", { role: "status" });
  #better = button("", () => this.#tryBetter(), { class: "small" });
  #verdict = element("div", { class: "verdict" }, this.#remark, this.#better);
  #summary = element("table", { class: "summary" });
  /** The better move, for the board. @type {import("../board/shapes.js").Shape[]} */
  shapes = [];

  /** @param {Game} game @param {Review} review @param {() => void} changed */
  constructor(game, review, changed) {
    this.#game = game;
    this.#review = review;
    this.#changed = changed;
    this.#graph = new Graph(tr("White's winning chances over the game"), (ply) => review.goTo(ply));
    this.root = element("div", { id: "analysis" }, this.#waiting, this.#graph.root, this.#verdict);
    $("#moves").before(this.root);
    $("#tools").before(this.#summary);
    link.on("analysing", (event) => this.#take(event));
    link.on("analysis", (event) => this.#take(event));
    link.on("analysis-failed", (event) => this.#fail(event.analysed, event.message));
    link.on("greeting", () => this.isRunning && this.ask()); // a restart forgets what it had not finished
  }

  /** Whether it covers the game as it is now. */
  get isWhole() {
    return this.#moves !== null && this.#standing.length === this.#game.history.san.length;
  }

  async ask() {
    this.isRunning = true;
    this.#progress.removeAttribute("value");
    this.#changed();
    const reply = await link.request("analyse", { game: this.#game.number });
    if (reply.error) this.#fail(this.#game.number, reasonOf(reply));
    else this.#take(reply);
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** `game` is the one on the page. @param {Game} game */
  draw(game) {
    if (this.#drawnFor !== this.#game.history) this.#drawMoves();
    const isShown = game === this.#game && this.#standing.length > 0;
    const move = isShown && !this.#review.position?.tried?.length ? this.#standing[this.#review.shownPly - 1] : null;
    this.#waiting.hidden = !this.isRunning;
    this.root.hidden = !isShown && !this.isRunning;
    this.#graph.root.hidden = this.#verdict.hidden = this.#summary.hidden = !isShown;
    this.#graph.pointAt(this.#review.shownPly);
    setMoves(
      this.#remark,
      move ? `${JUDGEMENTS[move.judgement]?.name ?? `${move.number} ${move.san}`}: ${score(move)}` : "",
    );
    this.#remark.dataset.judgement = move?.judgement ?? "";
    this.#better.hidden = !move?.judgement;
    setMoves(this.#better, move?.judgement ? tr("Better: {move}", { move: move.best_san }) : "");
    const [from, to] = squaresOf(move?.best);
    this.shapes = move?.judgement ? [{ from, to }] : [];
  }

  #take(/** @type {Partial<Wire.Analysed>} */ { analysed, analysis, done, total }) {
    if (analysed !== this.#game.number || !this.isRunning) return;
    if (analysis) {
      [this.#moves, this.#drawnFor, this.isRunning] = [analysis, null, false];
      const count = analysis.filter(({ judgement }) => judgement).length;
      speak(
        trn(
          "The analysis is done, and has {count} turning point.",
          "The analysis is done, and has {count} turning points.",
          { count },
        ),
      );
    } else Object.assign(this.#progress, { max: total, value: done });
    this.#changed();
  }

  /** @param {number} game @param {string} why */
  #fail(game, why) {
    if (game !== this.#game.number || !this.isRunning) return;
    toast(why, { refused: true });
    this.isRunning = false;
    this.#changed();
  }

  #drawMoves() {
    const history = this.#game.history;
    const parting = this.#moves?.findIndex(({ san }, index) => san !== history.san[index]);
    this.#drawnFor = history;
    this.#standing = this.#moves?.slice(0, parting < 0 ? undefined : parting) ?? [];
    this.#graph.show(this.#standing);
    for (const [index, move] of [...$("#moves").querySelectorAll("button")].entries()) {
      const judgement = this.#standing[index]?.judgement;
      Object.assign(move.dataset, { judgement: judgement ?? "", sign: JUDGEMENTS[judgement]?.sign ?? "" });
    }
    if (this.#standing.length) this.#drawSummary(turnIn(history.first_fen));
  }

  /** A press on a count goes to the next such move. */
  #drawSummary(/** @type {string} */ first) {
    const rows = Object.entries(JUDGEMENTS).map(([judgement, labels]) => {
      const counts = COLOURS.map((colour) => {
        const own = this.#standing.filter(({ ply }) => (ply % 2 === 1) === (colour === first));
        const plies = own.filter((move) => move.judgement === judgement).map(({ ply }) => ply);
        const next = () => this.#review.goTo(plies.find((ply) => ply > this.#review.ply) ?? plies[0]);
        const attributes = { class: "small", "aria-label": labels[colour](plies.length) };
        return element("td", {}, plies.length && button(plies.length, next, attributes));
      });
      return element("tr", { "data-judgement": judgement }, element("th", { scope: "row" }, labels.heading), ...counts);
    });
    const sides = COLOURS.map((colour) => element("th", {}, colourName(colour)));
    this.#summary.replaceChildren(element("tr", {}, element("td"), ...sides), ...rows);
  }

  #tryBetter() {
    const { ply, best } = this.#standing[this.#review.shownPly - 1];
    return this.#review.goTo(ply - 1, [best]);
  }
}

function score(/** @type {Wire.JudgedMove} */ { cp, mate, chances }) {
  if (cp !== undefined) return `${cp < 0 ? "−" : "+"}${numberText(Math.abs(cp) / 100, TENTHS)}`;
  const moves = Math.abs(mate);
  if (!moves) return tr("checkmate");
  return chances > 0 ? tr("White mates in {moves}", { moves }) : tr("Black mates in {moves}", { moves });
}
