// A position as the board draws it: a map from squares to pieces, such as "e1" to "white king".

/** @typedef {Map<string, string>} Pieces */

/** @type {Record<string, string>} */
const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
export const FILES = "abcdefgh";

export const colourOf = (/** @type {string} */ piece) => piece?.split(" ")[0];
export const partsOf = (/** @type {string} */ piece) => ({ colour: colourOf(piece), kind: piece.split(" ")[1] });
export const otherThan = (/** @type {string} */ colour) => (colour === "white" ? "black" : "white");
export const pieceOf = (/** @type {string} */ colour, /** @type {string} */ letter) => `${colour} ${NAMES[letter]}`;
export const squaresOf = (/** @type {string} */ move) => (move ? [move.slice(0, 2), move.slice(2, 4)] : []);

export const isBySquares = (/** @type {string} */ move) => /^([a-h][1-8]){2}[qrbn]?$/.test(move);
export const turnIn = (/** @type {string} */ fen) => (fen.split(" ")[1] === "w" ? "white" : "black");

/** @param {string[]} moves @param {string} square */
export const targetsAmong = (moves, square) =>
  moves.filter((move) => move.startsWith(square)).map((move) => squaresOf(move)[1]);

/**
 * Its square in a list, which is empty if there is no check.
 * @param {Pieces} pieces @param {{ check?: boolean, turn: string }} position
 */
export const checkedKing = (pieces, { check, turn }) =>
  [...pieces.keys()].filter((square) => check && pieces.get(square) === `${turn} king`);

/** How many half-moves lie before the position. A takeback lowers it. @param {string} fen */
export function plyOf(fen) {
  const [, turn, , , , moveNumber] = fen.split(" ");
  return 2 * (Number(moveNumber) - 1) + Number(turn === "b");
}

/** @param {string} fen */
export function piecesIn(fen) {
  /** @type {Pieces} */
  const pieces = new Map();
  const ranks = fen.split(" ")[0].split("/");
  ranks.forEach((rank, row) => {
    [...rank.replace(/\d/g, (empty) => ".".repeat(Number(empty)))].forEach((letter, column) => {
      const small = letter.toLowerCase();
      if (letter !== ".") pieces.set(FILES[column] + (8 - row), pieceOf(letter === small ? "black" : "white", small));
    });
  });
  return pieces;
}

/**
 * The pieces and marks to draw. A move that is `pending` shows as made if it was given by its squares.
 * @param {{ fen: string, last_move?: string, check?: boolean }} position
 * @param {{ text?: string, dragged?: boolean }} [pending]
 */
export function pictureOf({ fen, last_move: last, check }, pending) {
  const pieces = piecesIn(fen);
  if (isBySquares(pending?.text)) {
    const marks = { pending: squaresOf(pending.text) };
    return { pieces: withPieceMoved(pieces, pending.text), marks, dropped: pending.dragged && marks.pending[1] };
  }
  return { pieces, marks: { last: squaresOf(last), check: checkedKing(pieces, { check, turn: turnIn(fen) }) } };
}

/**
 * Only carries the piece over. What else the move does is for the server to say.
 * @param {Pieces} pieces @param {string} move
 */
function withPieceMoved(pieces, move) {
  const [from, to] = squaresOf(move);
  const piece = pieces.get(from);
  if (!piece || colourOf(pieces.get(to)) === colourOf(piece)) return pieces;
  const moved = new Map(pieces).set(to, move[4] ? pieceOf(colourOf(piece), move[4]) : piece);
  moved.delete(from);
  return moved;
}
