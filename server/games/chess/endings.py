"""The ways in which only chess ends, each with its words."""

from enum import StrEnum

import chess

from server.games.match.results import MatchResult, drawn, won

NAME_OF_COLOUR = ("Black", "White")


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


_HOW = {
    ChessEnding.CHECKMATE: "by checkmate",
    ChessEnding.KING_CAPTURED: "by capturing the king",
    ChessEnding.KING_TRAPPED: "as {loser}'s king is attacked and no move is left",
    ChessEnding.STALEMATE: "by stalemate",
    ChessEnding.INSUFFICIENT_MATERIAL: "by insufficient material",
    ChessEnding.THREEFOLD_REPETITION: "by threefold repetition",
    ChessEnding.FIVEFOLD_REPETITION: "by fivefold repetition",
    ChessEnding.FIFTY_MOVES: "by the 50-move rule",
    ChessEnding.SEVENTY_FIVE_MOVES: "by the 75-move rule",
    ChessEnding.RECORDED: "as recorded",
}


def win(winner: chess.Color, ending: ChessEnding) -> MatchResult:
    return won(side_of(winner), _HOW[ending].format(loser=NAME_OF_COLOUR[not winner]), ending)


def draw(ending: ChessEnding) -> MatchResult:
    return drawn(_HOW[ending], ending)


def on_points(white: float, black: float) -> MatchResult:
    how = f"on points, {max(white, black)} to {min(white, black)}"
    return drawn(how, ChessEnding.POINTS) if white == black else won(side_of(white > black), how, ChessEnding.POINTS)


def side_of(colour: chess.Color) -> int:
    return 0 if colour == chess.WHITE else 1
