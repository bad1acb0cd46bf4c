// A position as the board draws it: a map from squares to pieces, such as "e1" to "white king".

const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
export const FILES = "abcdefgh";

export const colourOf = (piece) => piece?.split(" ")[0];
export const partsOf = (piece) => ({ colour: colourOf(piece), kind: piece.split(" ")[1] });
export const otherThan = (colour) => (colour === "white" ? "black" : "white");
export const pieceOf = (colour, letter) => `${colour} ${NAMES[letter]}`;
export const squaresOf = (move) => (move ? [move.slice(0, 2), move.slice(2, 4)] : []);

export const isBySquares = (move) => /^([a-h][1-8]){2}[qrbn]?$/.test(move);
export const turnIn = (fen) => (fen.split(" ")[1] === "w" ? "white" : "black");

export const targetsAmong = (moves, square) =>
  moves.filter((move) => move.startsWith(square)).map((move) => squaresOf(move)[1]);

/** Its square in a list, which is empty if there is no check. */
export const checkedKing = (pieces, { check, turn }) =>
  [...pieces.keys()].filter((square) => check && pieces.get(square) === `${turn} king`);

/** How many half-moves lie before the position. A takeback lowers it. */
export function plyOf(fen) {
  const [, turn, , , , moveNumber] = fen.split(" ");
  return 2 * (moveNumber - 1) + (turn === "b");
}

export function piecesIn(fen) {
  const pieces = new Map();
  const ranks = fen.split(" ")[0].split("/");
  ranks.forEach((rank, row) => {
    [...rank.replace(/\d/g, (empty) => ".".repeat(empty))].forEach((letter, column) => {
      const small = letter.toLowerCase();
      if (letter !== ".") pieces.set(FILES[column] + (8 - row), pieceOf(letter === small ? "black" : "white", small));
    });
  });
  return pieces;
}

/** Only carries the piece over. What else the move does is for the server to say. */
export function withPieceMoved(pieces, move) {
  const [from, to] = squaresOf(move);
  const piece = pieces.get(from);
  if (!piece || colourOf(pieces.get(to)) === colourOf(piece)) return pieces;
  const moved = new Map(pieces).set(to, move[4] ? pieceOf(colourOf(piece), move[4]) : piece);
  moved.delete(from);
  return moved;
}

/** What a move did, from the positions before and after it. */
export function whatMoved(fenBefore, fenAfter, move) {
  const [before, after] = [piecesIn(fenBefore), piecesIn(fenAfter)];
  const [from, to] = squaresOf(move);
  if (!before.has(from)) return null; // other steps lay between, while the connection was down
  const piece = partsOf(before.get(from));
  const ontoOwnRook = colourOf(before.get(to)) === piece.colour; // how Chess960 spells it
  const castles = piece.kind === "king" && (ontoOwnRook || Math.abs(FILES.indexOf(from[0]) - FILES.indexOf(to[0])) > 1);
  return { piece, from, to, castles, captures: after.size < before.size, becomes: NAMES[move[4]] };
}
