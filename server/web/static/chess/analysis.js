// An engine's look back at the game: its progress, the graph, marks on the moves, and the better move as an arrow.
// It is fetched when it is first asked for.

import { $, button, element, setText, svg } from "../common/dom.js";
import { link } from "../common/link.js";
import { speak, toast } from "../common/messages.js";
import { words } from "../words/analysis.js";
import { reasonOf } from "../words/refusals.js";
import { Graph } from "./graph.js";
import { FILES, squaresOf, turnIn } from "./position.js";

const { analysis: said, common } = words;

document.head.append(element("link", { rel: "stylesheet", href: new URL("analysis.css", import.meta.url) }));

export class Analysis {
  isRunning = false;
  /** As the engine judged them. */
  #moves = null;
  /** Those that the game still has, since a solo game can be undone or go on. */
  #standing = [];
  #drawnFor = null;
  #game;
  #review;
  #changed;
  #graph;
  #progress = element("progress", { "aria-label": said.running });
  #waiting = element("p", { class: "row small muted" }, said.running, this.#progress);
  #remark = element("p", { role: "status" });
  #better = button("", () => this.#tryBetter(), { class: "small" });
  #verdict = element("div", { class: "verdict" }, this.#remark, this.#better);
  #summary = element("table", { class: "summary" });
  #arrow = svg("svg", { class: "arrow", viewBox: "0 0 8 8", "aria-hidden": true });

  constructor(game, review, changed) {
    [this.#game, this.#review, this.#changed] = [game, review, changed];
    this.#graph = new Graph(said.graph, (ply) => review.goTo(ply));
    this.root = element("div", { id: "analysis" }, this.#waiting, this.#graph.root, this.#verdict);
    $("#moves").before(this.root);
    $("#tools").before(this.#summary);
    $(".stage").append(this.#arrow);
    for (const name of ["analysing", "analysis", "analysis-failed"]) link.on(name, (event) => this.#take(event));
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
    const reply = await link.ask(`analyse ${this.#game.number}`);
    this.#take(reply.error ? { analysed: this.#game.number, why: reply.error } : reply);
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** `game` is the one on the page, and `bottom` the colour at the foot of its board. */
  draw(game, bottom) {
    if (this.#drawnFor !== this.#game.history) this.#drawMoves();
    const isShown = game === this.#game && this.#standing.length > 0;
    const move = isShown && !this.#review.position?.tried && this.#standing[this.#review.shownPly - 1];
    this.#waiting.hidden = !this.isRunning;
    this.root.hidden = !isShown && !this.isRunning;
    this.#graph.root.hidden = this.#verdict.hidden = this.#summary.hidden = !isShown;
    this.#graph.pointAt(this.#review.shownPly);
    setText(this.#remark, move ? said.remark(move) : "");
    this.#remark.dataset.judgement = move?.judgement ?? "";
    this.#better.hidden = !move?.judgement;
    setText(this.#better, move?.judgement ? said.better(move) : "");
    this.#arrow.replaceChildren(...(move?.judgement ? [arrow(move.best, bottom)] : []));
  }

  #take({ analysed, analysis, done, total, why }) {
    if (analysed !== this.#game.number || !this.isRunning) return;
    if (why) toast(reasonOf({ error: why }), { refused: true });
    else if (!analysis) Object.assign(this.#progress, { max: total, value: done });
    else {
      [this.#moves, this.#drawnFor] = [analysis, null];
      speak(said.done(analysis.filter(({ judgement }) => judgement).length));
    }
    this.isRunning = !why && !analysis;
    this.#changed();
  }

  #drawMoves() {
    const history = this.#game.history;
    const parting = this.#moves?.findIndex(({ san }, index) => san !== history.san[index]);
    this.#drawnFor = history;
    this.#standing = this.#moves?.slice(0, parting < 0 ? undefined : parting) ?? [];
    this.#graph.show(this.#standing);
    $("#moves")
      .querySelectorAll("button")
      .forEach((each, index) => {
        const judgement = this.#standing[index]?.judgement ?? "";
        Object.assign(each.dataset, { judgement, sign: said.signs[judgement] ?? "" });
      });
    if (this.#standing.length) this.#drawSummary(turnIn(history.first_fen));
  }

  /** A press on a count goes to the next such move. */
  #drawSummary(first) {
    const colours = Object.keys(common.colours);
    const count = (judgement, colour) => {
      const isOwn = ({ ply }) => (ply % 2 === 1) === (colour === first);
      const plies = this.#standing.filter((move) => move.judgement === judgement && isOwn(move)).map(({ ply }) => ply);
      const next = () => this.#review.goTo(plies.find((ply) => ply > this.#review.ply) ?? plies[0]);
      const label = said.count(colour, judgement, plies.length);
      return element("td", {}, plies.length ? button(plies.length, next, { class: "small", "aria-label": label }) : 0);
    };
    this.#summary.replaceChildren(
      element("tr", {}, element("td"), ...colours.map((colour) => element("th", {}, common.colours[colour]))),
      ...Object.entries(said.plurals).map(([judgement, name]) =>
        element(
          "tr",
          { "data-judgement": judgement },
          element("th", { scope: "row" }, name),
          ...colours.map((colour) => count(judgement, colour)),
        ),
      ),
    );
  }

  #tryBetter() {
    const { ply, best } = this.#standing[this.#review.shownPly - 1];
    return this.#review.goTo(ply - 1, [best]);
  }
}

function arrow(move, bottom) {
  const [[x, y], [toX, toY]] = squaresOf(move).map(([file, rank]) => {
    const place = [FILES.indexOf(file) + 0.5, 8.5 - rank];
    return bottom === "white" ? place : place.map((each) => 8 - each);
  });
  const [length, degrees] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  const d = `M0.15 -0.09 H${length - 0.42} v-0.17 L${length} 0 l-0.42 0.26 v-0.17 H0.15 Z`;
  return svg("path", { d, transform: `translate(${x} ${y}) rotate(${degrees})`, "data-move": move });
}
