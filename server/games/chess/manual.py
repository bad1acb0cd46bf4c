"""What `help` says about chess."""

from server.games.interface import Manual
from server.words import joined, tr

_STARTS = {
    "start": tr("take the king to win; you may ignore a check"),
    "start standard": tr("tournament rules: checkmate, stalemate and the usual draws"),
    "start 960": tr("tournament rules, with the back ranks shuffled"),
    "start computer": tr("against the computer; see `help computer`"),
}
_CHESS = [
    tr(
        "Files a to h run left to right, and ranks 1 to 8 bottom to top. White is in lower case and moves first. "
        "`style labels` prints the files and ranks."
    ),
    *(joined("", [f"  {line:16}", meaning]) for line, meaning in _STARTS.items()),
    tr("A king may never step onto an attacked square. Add `fen` and a FEN to begin from a position of your own."),
    tr(
        "Scores: queen 9, rook 5, bishop 3, knight 2.5, pawn 1, or 0.5 where pawns of one side share a file. "
        "`end` gives the game to the higher score."
    ),
    tr("Against someone, see `help offers` for draws, takebacks and resigning."),
]
_MOVE = [
    tr("Promote with a letter, q, r, b or n: `move e7 e8 q`, or `e8=Q`."),
    tr("Castle with `O-O` or `O-O-O`, or move the king: `move e1 g1`."),
    tr("Letter case matters only for b: `bxc4` is the pawn, `Bxc4` the bishop."),
]

CHESS = Manual("start [standard|960] [fen FEN]", tr("play chess alone, moving both sides"), joined("\n", _CHESS))
MOVE = Manual("move FROM TO", tr("as in `move e2 e4`; `e2e4` or `Nf3` alone work too"), joined("\n", _MOVE))
MOVES = Manual("moves [SQUARE]", tr("list the legal moves, or those of one piece"))
DRAW = Manual(
    "draw", tr("claim a draw, or offer or accept one"), tr("A claim needs threefold repetition or the 50-move rule.")
)
UNDO = Manual("undo", tr("take back a move of a game that you play alone"))
POSITION = Manual("position PLY", tr("look back at the board after that many half-moves"))
TRY = Manual("try PLY MOVES", tr("try other moves from there, as in `try 4 Nf3 Nc6`"), tr("They are not stored."))
FEN = Manual("fen", tr("print the position as FEN"))
PGN = Manual("pgn", tr("print the game as PGN"))
