"""The ways in which only chess ends, each with its words."""

from enum import StrEnum
from functools import cache

import chess

from server.games.match.results import SENTENCES, MatchResult, drawn, ended, won
from server.words import tr


class ChessEnding(StrEnum):
    CHECKMATE = "checkmate"
    KING_CAPTURED = "king-captured"
    KING_TRAPPED = "king-trapped"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient-material"
    THREEFOLD_REPETITION = "threefold-repetition"
    FIVEFOLD_REPETITION = "fivefold-repetition"
    FIFTY_MOVES = "fifty-moves"
    SEVENTY_FIVE_MOVES = "seventy-five-moves"
    POINTS = "points"
    RECORDED = "recorded"  # an imported game's own word for it


SENTENCES[ChessEnding.CHECKMATE] = {0: tr("White wins by checkmate"), 1: tr("Black wins by checkmate")}
SENTENCES[ChessEnding.KING_CAPTURED] = {
    0: tr("White wins by capturing the king"),
    1: tr("Black wins by capturing the king"),
}
SENTENCES[ChessEnding.KING_TRAPPED] = {
    0: tr("White wins as Black's king is attacked and no move is left"),
    1: tr("Black wins as White's king is attacked and no move is left"),
}
SENTENCES[ChessEnding.STALEMATE] = {None: tr("Draw by stalemate")}
SENTENCES[ChessEnding.INSUFFICIENT_MATERIAL] = {None: tr("Draw by insufficient material")}
SENTENCES[ChessEnding.THREEFOLD_REPETITION] = {None: tr("Draw by threefold repetition")}
SENTENCES[ChessEnding.FIVEFOLD_REPETITION] = {None: tr("Draw by fivefold repetition")}
SENTENCES[ChessEnding.FIFTY_MOVES] = {None: tr("Draw by the 50-move rule")}
SENTENCES[ChessEnding.SEVENTY_FIVE_MOVES] = {None: tr("Draw by the 75-move rule")}
SENTENCES[ChessEnding.POINTS] = {
    0: tr("White wins on points"),
    1: tr("Black wins on points"),
    None: tr("Draw on points"),
}
SENTENCES[ChessEnding.RECORDED] = {
    0: tr("White wins as recorded"),
    1: tr("Black wins as recorded"),
    None: tr("Draw as recorded"),
}


@cache
def win(winner: chess.Color, ending: ChessEnding) -> MatchResult:
    return ended(ending, side_of(winner))


@cache
def draw(ending: ChessEnding) -> MatchResult:
    return ended(ending)


def on_points(white: float, black: float) -> MatchResult:
    if white > black:
        return won(0, tr("White wins on points, {white} to {black}", white=white, black=black), ChessEnding.POINTS)
    if black > white:
        return won(1, tr("Black wins on points, {black} to {white}", white=white, black=black), ChessEnding.POINTS)
    return drawn(tr("Draw on points, {white} to {black}", white=white, black=black), ChessEnding.POINTS)


def side_of(colour: chess.Color) -> int:
    return 0 if colour == chess.WHITE else 1
