// An imported game's comments, marks, arrows and variations, in place of the plain list of moves.
// It is fetched only for a game that has some. To `Review`, a variation is moves that are tried from the main line.

import { shapesOf } from "../board/drawing.js";
import { $, element, isShortcut } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { link } from "../common/link.js";
import { speak, toast } from "../common/messages.js";
import { tr } from "../common/words.js";
import { MoveTree } from "../tree/tree.js";

/** @import { Game } from "./game.js" @import { Review } from "./review.js" */

/** @type {Record<string, number>} */
const SIDESTEPS = { ArrowDown: 1, ArrowUp: -1 };

document.head.append(element("link", { rel: "stylesheet", href: new URL("annotations.css", import.meta.url).href }));

export class Annotations {
  /** The author's own, for the board. @type {import("../board/shapes.js").Shape[]} */
  shapes = [];
  /** The game that the tree is of. @type {Game} */
  #game = null;
  /** By half-move. @type {Wire.Node[]} */
  #mainLine = [];
  /** The ids that lead to the move last picked, since two variations can begin with the same move. */
  #trail = new Set();
  /** @type {Wire.Node} */
  #announced = null;
  #root = element("div", { id: "notes", role: "group", "aria-label": tr("Moves"), "aria-describedby": "notes-help" });
  #tree = new MoveTree(this.#root, { onPick: (id) => this.#pick(id) });
  #review;

  /** @param {Review} review */
  constructor(review) {
    this.#review = review;
    const help = tr("The up and down arrow keys go from a move to its alternatives.");
    this.#root.hidden = true;
    $("#moves").after(this.#root, element("p", { id: "notes-help", hidden: true }, help));
    addEventListener("keydown", (event) => event.key in SIDESTEPS && isShortcut(event) && this.#sidestep(event));
  }

  /** Until it is done, or if it fails, the page has the plain list. @param {Game} game */
  async open(game) {
    if (game === this.#game) return;
    const reply = await link.request("read-annotations", { game: game.number });
    if (game === this.#game || game.number !== this.#review.game) return;
    if (reply.error && !link.up) return; // the next greeting asks again
    if (reply.error) return toast(reasonOf(reply), { refused: true });
    this.#game = game;
    this.#tree.show(reply.nodes, game.history.first_fen);
    this.#mainLine = [];
    for (let node = reply.nodes[0]; node; node = this.#tree.children(node.id)[0]) this.#mainLine.push(node);
    const { position, ply, tried } = this.#review;
    await (position ? this.#review.goTo(ply, tried) : this.#review.goTo(0)); // notes are read from their beginning
  }

  /** `game` is the one on the page. @param {Game} game */
  draw(game) {
    const isShown = Boolean(game) && game === this.#game;
    this.#review.notes = isShown ? this : null;
    this.#root.hidden = !isShown;
    $("#moves").hidden = isShown;
    this.shapes = [];
    if (!isShown) return;
    const { node, beyond } = this.#follow(this.#review.shownPly, this.#review.position?.asked);
    this.#tree.select(node.id);
    if (!beyond) this.shapes = shapesOf(node.shapes);
    if (!beyond && node !== this.#announced)
      for (const text of [node.preface, this.#tree.inWords(node.id), node.comment]) if (text) speak(text);
    this.#announced = beyond ? null : node;
  }

  /** Those of the moves on show, in SAN, that are the user's own and not the author's. */
  get ownMoves() {
    const { position, shownPly } = this.#review;
    const { beyond } = this.#follow(shownPly, position?.asked);
    return beyond ? position.tried.slice(-beyond) : null;
  }

  /** Along the line that the user is in. From moves of their own, it goes on from where they left that line. */
  stepForward() {
    const { node } = this.#follow(this.#review.ply, this.#review.tried);
    return this.#pick((this.#tree.children(node.id)[0] ?? node).id);
  }

  /** @param {KeyboardEvent} event */
  #sidestep(event) {
    if (!this.#review.notes) return;
    const { node, beyond } = this.#follow(this.#review.ply, this.#review.tried);
    const choices = this.#tree.children(node.parent);
    if (beyond || choices.length < 2) return;
    event.preventDefault();
    this.#pick(choices.at((choices.indexOf(node) + SIDESTEPS[event.key]) % choices.length).id);
  }

  /** @param {number} id */
  #pick(id) {
    const path = [];
    for (let node = this.#tree.node(id); node.move; node = this.#tree.node(node.parent)) path.push(node);
    path.reverse();
    const parting = path.findIndex((node, index) => node !== this.#mainLine[index + 1]);
    const ply = parting < 0 ? path.length : parting;
    const variation = path.slice(ply);
    this.#trail = new Set(variation.map((node) => node.id));
    return this.#review.goTo(
      ply,
      variation.map((node) => node.move),
    );
  }

  /** The last node that these moves reach, and how many of them lie beyond it. @param {number} ply @param {string[]} moves */
  #follow(ply, moves = []) {
    let node = this.#mainLine[ply] ?? this.#mainLine.at(-1);
    for (const [index, move] of moves.entries()) {
      const fitting = this.#tree.children(node.id).filter((child) => child.move === move);
      if (!fitting.length) return { node, beyond: moves.length - index };
      node = fitting.find(({ id }) => this.#trail.has(id)) ?? fitting[0];
    }
    return { node, beyond: 0 };
  }
}
