"""What the course says, and the example that opens each stage. Stored games name stages, so none may be dropped."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import chess
from msgspec.structs import replace

from server.games.learn.exercise import Goal, board_with
from server.games.learn.frames import BoardShape, Frame, frame, played_out, reach
from server.words import Sentence, tr

TASKS = {
    Goal.STARS: tr("Get all the stars."),
    Goal.CAPTURE: tr("Capture a black piece."),
    Goal.CAPTURE_MOST: tr("Capture the piece that is worth the most."),
    Goal.CAPTURE_SAFELY: tr("Capture a piece that is not protected."),
    Goal.ESCAPE: tr("Your piece is attacked. Move it to a safe square."),
    Goal.PROTECT: tr("Your piece is attacked. Protect it with another."),
    Goal.CHECK: tr("Give check to the black king."),
    Goal.LEAVE_CHECK: tr("Get your king out of check."),
    Goal.MATE: tr("Give checkmate in one move."),
    Goal.CASTLE: tr("Castle your king."),
    Goal.EN_PASSANT: tr("Capture the pawn en passant."),
    Goal.STALEMATE: tr("Make stalemate: no check, and no move for Black."),
}


class Stage(NamedTuple):
    title: Sentence
    rule: Sentence
    # The example. `before` and `after` are its dangers, as arrows such as `a1a8` and circles such as `h7`.
    fen: str
    moves: str
    stars: str = ""
    before: str = ""
    after: str = ""

    def board(self) -> chess.Board:
        return board_with(self.fen, self.stars)

    @property
    def line(self) -> list[chess.Move]:
        return [*map(chess.Move.from_uci, self.moves.split())]


STAGES = {
    "rook": Stage(
        tr("The rook"), tr("The rook moves in straight lines."),
        "8/8/8/8/3R4/8/8/8 w - - 0 1", "d4d7 d7g7", stars="d7 g7",
    ),
    "bishop": Stage(
        tr("The bishop"), tr("The bishop moves along diagonals."),
        "8/8/8/8/3B4/8/8/8 w - - 0 1", "d4b6 b6d8", stars="b6 d8",
    ),
    "queen": Stage(
        tr("The queen"), tr("The queen moves like a rook and like a bishop."),
        "8/8/8/8/3Q4/8/8/8 w - - 0 1", "d4d7 d7h3", stars="d7 h3",
    ),
    "king": Stage(
        tr("The king"), tr("The king moves one step, in any direction."),
        "8/8/8/8/3K4/8/8/8 w - - 0 1", "d4d5 d5e6", stars="d5 e6",
    ),
    "knight": Stage(
        tr("The knight"), tr("The knight jumps two squares, and one to the side."),
        "8/8/8/8/3N4/8/8/8 w - - 0 1", "d4e6 e6g5", stars="e6 g5",
    ),
    "pawn": Stage(
        tr("The pawn"), tr("The pawn walks straight ahead, but takes diagonally."),
        "8/8/8/8/8/8/3P4/8 w - - 0 1", "d2d4 d4d5 d5e6 e6e7 e7e8q", stars="e6",
    ),
    "capture": Stage(
        tr("Capturing"), tr("Move onto a black piece to capture it."),
        "8/8/3n4/8/8/8/3R4/8 w - - 0 1", "d2d6",
    ),
    "worth": Stage(
        tr("What pieces are worth"), tr("Some pieces are worth more than others."),
        "8/8/2n1b3/1p3r2/3N4/5q2/8/8 w - - 0 1", "d4f3",
    ),
    "safe-capture": Stage(
        tr("Capturing safely"), tr("If a piece is protected, Black can take back."),
        "8/2p5/3p4/8/8/3R2n1/8/8 w - - 0 1", "d3g3", before="c7d6",
    ),
    "escape": Stage(
        tr("Getting away"), tr("When your piece is attacked, it can run away."),
        "8/6b1/8/8/3R4/8/8/8 w - - 0 1", "d4a4", before="g7d4",
    ),
    "protect": Stage(
        tr("Protecting"), tr("Protect your piece, so that you can take back."),
        "3r4/8/8/8/3N4/8/8/7R w - - 0 1", "h1d1 d8d4 d1d4", before="d8d4",
    ),
    "check": Stage(
        tr("Check"), tr("An attack on the king is called check."),
        "8/4k3/8/8/8/8/1R6/6K1 w - - 0 1", "b2e2", after="e2e7",
    ),
    "out-of-check": Stage(
        tr("Getting out of check"), tr("In check, you must run, block or capture."),
        "4r1k1/8/8/8/8/8/8/4K3 w - - 0 1", "e1d2", before="e8e1",
    ),
    "mate": Stage(
        tr("Checkmate"), tr("A check with no way out is checkmate, and wins."),
        "6k1/5ppp/8/8/8/8/8/2R3K1 w - - 0 1", "c1c8", after="c8g8 f8 h8",
    ),
    "castling": Stage(
        tr("Castling"), tr("The king goes two steps, and the rook hops over it."),
        "4k3/8/8/8/8/8/5PPP/4K2R w K - 0 1", "e1g1",
    ),
    "en-passant": Stage(
        tr("En passant"), tr("A pawn that runs past your pawn can be captured at once."),
        "8/3p4/8/4P3/8/8/8/8 b - - 0 1", "d7d5 e5d6",
    ),
    "stalemate": Stage(
        tr("Stalemate"), tr("No check and no move is stalemate, and nobody wins."),
        "7k/8/8/8/8/8/2K3Q1/8 w - - 0 1", "g2g6", after="g8 g7 h7",
    ),
}  # fmt: skip


@cache
def example(name: str) -> Sequence[Frame]:
    stage = STAGES[name]
    board = stage.board()
    first = reach(board, stage.line[0].from_square) if stage.stars else _dangers(stage.before)
    *between, last = played_out(board, stage.line)
    return [frame(board, first), *between, replace(last, shapes=_dangers(stage.after))]


def _dangers(text: str) -> list[BoardShape]:
    return [BoardShape(each[:2], each[-2:], "bad") for each in text.split()]
