"""What `help` says about chess."""

from server.games.interface import Manual

CHESS = Manual(
    "start [standard|960] [fen FEN]",
    "play chess alone, moving both sides",
    """\
Files a to h run left to right, and ranks 1 to 8 bottom to top. White is in
lower case and moves first. `style labels` prints the files and ranks.
  start           take the king to win. You may ignore a check, but the king
                  itself may not step onto an attacked square
  start standard  tournament rules: checkmate, stalemate and the usual draws
  start 960       tournament rules, with the back ranks shuffled
  start computer  against the computer; see `help computer`
Add `fen` and a FEN to begin from a position of your own.
Scores: queen 9, rook 5, bishop 3, knight 2.5, pawn 1, or 0.5 where pawns of
one side share a file. `end` gives the game to the higher score.
Against someone, see `help offers` for draws, takebacks and resigning.""",
)

MOVE = Manual(
    "move FROM TO",
    "as in `move e2 e4`; `e2e4` or `Nf3` alone work too",
    """\
Promote with a letter, q, r, b or n: `move e7 e8 q`, or `e8=Q`.
Castle with `O-O` or `O-O-O`, or move the king: `move e1 g1`.
Letter case matters only for b: `bxc4` is the pawn, `Bxc4` the bishop.""",
)

MOVES = Manual("moves [SQUARE]", "list the legal moves, or those of one piece")
DRAW = Manual("draw", "claim a draw, or offer or accept one", "A claim needs threefold repetition or the 50-move rule.")
UNDO = Manual("undo", "take back a move of a game that you play alone")
POSITION = Manual("position PLY", "look back at the board after that many half-moves")
TRY = Manual("try PLY MOVES", "try other moves from there, as in `try 4 Nf3 Nc6`", "They are not stored.")
FEN = Manual("fen", "print the position as FEN")
PGN = Manual("pgn", "print the game as PGN")

NOTHING_TO_CLAIM = (
    "nothing to claim: that takes the same position three times, or 50 moves with no capture or pawn move"
)
