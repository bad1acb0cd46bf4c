"""Reading a pupil's move. A refusal gets `frames` among its facts, which show on the board what its words say."""

from collections.abc import Mapping, Sequence

import chess
from msgspec import to_builtins

from server.games.chess.moves import find_spelled
from server.games.chess.spelling import Castling, read_spelling
from server.games.learn.exercise import Goal, stars_on
from server.games.learn.frames import Frame, attacks_on, circles, frame, names_of, reach
from server.games.learn.goals import leave_check
from server.games.learn.stages import STAGES
from server.games.refusal import Code, Refusal
from server.words import joined, tr

_EXPOSES_THE_KING = ("into-check", "in-check", "pinned")
# Chess's own words would name the piece that stands in for a star.
_OF_STARS = {
    "not-your-piece": tr("That is a star. Move your piece onto it."),
    "cannot-jump": tr("The star on {square} is in the way. Take that one first."),
    "pawn-blocked": tr("The star on {square} is in the way. A pawn takes only diagonally."),
}


def read_move(board: chess.Board, text: str, goal: Goal) -> chess.Move:
    """Where the goal is to leave a check, a move that fails to is not refused, so that it counts as a wrong try."""
    spelling = read_spelling(text)
    if isinstance(spelling, Castling) and board.king(chess.WHITE) is None:
        raise Refusal(Code.ILLEGAL_MOVE, tr("There is no king to castle with."), "castling-right")
    try:
        return find_spelled(board, spelling)
    except Refusal as refusal:
        facts = refusal.facts
        if goal is Goal.LEAVE_CHECK and refusal.reason in _EXPOSES_THE_KING:
            return _meant(facts)
        if refusal.reason in _OF_STARS and facts.get("square", facts["source"]) in names_of(stars_on(board)):
            refusal.message = _OF_STARS[refusal.reason].filled(square=facts.get("square"))
            facts["other" if "square" in facts else "piece"] = "star"
        if refusal.reason == "wrong-way":  # with no ranks, files or names of squares
            refusal.message = joined(" ", [tr("It cannot go there."), STAGES[str(facts["piece"])].rule])
        if refusal.reason == "no-such-piece":  # a lone square is read as a pawn's move
            refusal.message = tr("Give the square of your piece and then where it goes, such as d2d6.")
        facts["frames"] = to_builtins(_frames(board, refusal))
        raise


def _meant(facts: Mapping[str, object]) -> chess.Move:
    return chess.Move(*(chess.parse_square(str(facts[end])) for end in ("source", "target")))


def _frames(board: chess.Board, refusal: Refusal) -> Sequence[Frame]:
    facts = refusal.facts
    in_the_way = chess.BB_SQUARES[chess.parse_square(str(facts["square"]))] if "square" in facts else chess.BB_EMPTY
    if "wing" in facts:
        way = chess.BB_E1 | chess.between(chess.E1, chess.H1 if facts["wing"] == "kingside" else chess.B1)
        attacks = attacks_on(board, way, chess.BLACK) if refusal.reason != "castling-right" else []
        return [frame(board, circles(in_the_way, "bad") or attacks)]
    if not {"source", "target"} <= facts.keys():
        return []
    move = _meant(facts)
    if refusal.reason in _EXPOSES_THE_KING and (fault := leave_check(board, move)):
        return fault.frames
    no_way = circles(in_the_way or chess.BB_SQUARES[move.to_square], "bad")
    return [frame(board, [*no_way, *reach(board, move.from_square)])]
