// A position as the board draws it: a map from squares to pieces, such as "e1" to "white king".

const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
export const FILES = "abcdefgh";

export const colourOf = (piece) => piece?.split(" ")[0];
export const otherThan = (colour) => (colour === "white" ? "black" : "white");
export const pieceOf = (colour, letter) => `${colour} ${NAMES[letter]}`;
export const squaresOf = (move) => (move ? [move.slice(0, 2), move.slice(2, 4)] : []);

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
