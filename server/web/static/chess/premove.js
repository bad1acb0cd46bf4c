// A move that is chosen before the opponent's, in a game with a clock, and sent as soon as that one arrives.

import { colourOf, FILES, isBySquares, partsOf, piecesIn } from "../board/position.js";

/** @import { Game } from "./game.js" */

/** The king can be put on its rook to castle, which the legal moves of standard chess spell as its two steps. */
const CASTLING = new Map(Object.entries({ e1h1: "e1g1", e1a1: "e1c1", e8h8: "e8g8", e8a8: "e8c8" }));

/**
 * How many moves come before the user can move again, their own among them if one is on its way.
 * With no clock there is no hurry, and no premove.
 * @param {Game} game
 */
export function movesAhead(game) {
  if (!game.facts.clocks || !game.mine) return 0;
  if (!game.myTurn) return 1;
  return game.pending?.step === game.step ? 2 : 0;
}

export class Premove {
  #game;
  #step;
  #ply;

  /** @param {Game} game @param {string} text two squares, or whatever was typed */
  constructor(game, text) {
    this.squares = isBySquares(text) ? text : "";
    /** Only the server can read this, so it is not marked on the board. */
    this.notation = this.squares ? "" : text;
    this.#game = game;
    this.#step = game.step + movesAhead(game);
    this.#ply = game.ply + movesAhead(game);
  }

  get isDue() {
    return this.#step === this.#game.step && !this.#game.pending;
  }

  /** Whether every step since was a move that it expected, and none a takeback. @param {Game} game */
  standsIn(game) {
    if (game !== this.#game || !game.mine || game.movesStopped || game.refusal) return false;
    const ahead = this.#step - game.step;
    return ahead >= 0 && this.#ply - game.ply === ahead;
  }

  /** By squares, a pawn becomes a queen, and a move that has turned out illegal is dropped without a word. */
  play() {
    const { squares, notation } = this;
    const { fen, legal, turn, rules } = this.#game.facts;
    const mayCastle = rules !== "960" && piecesIn(fen).get(squares.slice(0, 2)) === `${turn} king`;
    const meant = [squares, `${squares}q`, mayCastle && CASTLING.get(squares)];
    const chosen = notation || legal.find((each) => meant.includes(each));
    if (chosen) this.#game.move(chosen);
  }
}

/**
 * The user's own pieces that the one on `from` could take back on, or castle with in Chess960. Only those that the
 * opponent can take count, so that a click on any other still picks that one up.
 * @param {Game} game @param {Map<string, string>} pieces @param {string} from
 */
export function recaptures({ facts, mine, myTurn }, pieces, from) {
  const { kind } = partsOf(pieces.get(from));
  return [...pieces.keys()].filter((to) => {
    const piece = pieces.get(to);
    if (colourOf(piece) !== mine || to === from) return false;
    if (facts.rules === "960" && kind === "king" && piece === `${mine} rook` && to[1] === from[1]) return true;
    // While the user's own move is on its way, the opponent's legal moves are not known yet.
    const canBeTaken = myTurn || facts.legal.some((move) => move.slice(2, 4) === to);
    return canBeTaken && guards(kind, mine, from, to);
  });
}

/** As on an empty board. @param {string} kind @param {string} colour @param {string} from @param {string} to */
function guards(kind, colour, from, to) {
  const ahead = (Number(to[1]) - Number(from[1])) * (colour === "white" ? 1 : -1);
  const [files, ranks] = [Math.abs(FILES.indexOf(to[0]) - FILES.indexOf(from[0])), Math.abs(ahead)];
  if (kind === "pawn") return files === 1 && ahead === 1;
  if (kind === "knight") return files * ranks === 2;
  if (kind === "king") return Math.max(files, ranks) === 1;
  return (kind !== "rook" && files === ranks) || (kind !== "bishop" && files * ranks === 0);
}
