"""One exercise, as its pack stores it. It holds no sentence, so a game shows in any language. The pupil has White."""

import hashlib
from collections.abc import Iterator
from enum import StrEnum
from typing import Self

import chess
import msgspec


class Goal(StrEnum):
    """All but the first are met in one move."""

    STARS = "stars"
    CAPTURE = "capture"
    CAPTURE_MOST = "capture-most"
    CAPTURE_SAFELY = "capture-safely"
    ESCAPE = "escape"
    PROTECT = "protect"
    CHECK = "check"
    LEAVE_CHECK = "leave-check"
    MATE = "mate"
    CASTLE = "castle"
    EN_PASSANT = "en-passant"
    STALEMATE = "stalemate"


class StarBoard(chess.Board):
    """Only White moves. Each star is a black piece, so it blocks and is taken like one, but it attacks nothing."""

    def is_into_check(self, move: chess.Move) -> bool:
        return False

    def generate_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        return self.generate_pseudo_legal_moves(from_mask, to_mask)

    def checkers_mask(self) -> chess.Bitboard:
        return chess.BB_EMPTY


class Exercise(msgspec.Struct, frozen=True):
    stage: str
    goal: Goal
    fen: str
    answer: str  # one shortest way, in UCI. Any other that meets the goal is right too
    stars: str = ""  # their squares

    @classmethod
    def from_part(cls, part: str) -> Self:
        return msgspec.json.decode(part, type=cls)

    @property
    def fingerprint(self) -> str:
        """Work on it is kept under this, wherever it comes to stand in the course."""
        return hashlib.sha256(f"learn {self.goal} {self.fen} {self.stars}".encode()).hexdigest()[:32]

    @property
    def moves(self) -> list[chess.Move]:
        return [*map(chess.Move.from_uci, self.answer.split())]

    @property
    def par(self) -> int:
        return len(self.answer.split())

    def board(self) -> chess.Board:
        return board_with(self.fen, self.stars)


def board_with(fen: str, stars: str) -> chess.Board:
    board = StarBoard(fen) if stars else chess.Board(fen)
    for name in stars.split():
        board.set_piece_at(chess.parse_square(name), chess.Piece(chess.KNIGHT, chess.BLACK))
    return board


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    moved = board.copy(stack=False)
    moved.push(move)
    if isinstance(moved, StarBoard):
        moved.turn, moved.ep_square = chess.WHITE, None
    return moved


def stars_on(board: chess.Board) -> chess.Bitboard:
    return board.occupied_co[chess.BLACK] if isinstance(board, StarBoard) else chess.BB_EMPTY
