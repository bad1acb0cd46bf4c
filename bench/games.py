"""The games that every contestant plays, with the board expected after each move."""

from functools import cache
from random import Random
from typing import NamedTuple

import chess

PLIES = 80


class Ply(NamedTuple):
    line: bytes
    board: bytes
    fen: bytes = b""

    @property
    def uci(self) -> bytes:
        return self.line[5:-2]


@cache
def random_games(count: int, seed: int = 1) -> list[list[Ply]]:
    """Legal games of 80 plies that are not yet over, even by chess.js, which ends one at a third repetition."""
    chance = Random(seed)
    games: list[list[Ply]] = []
    while len(games) < count:
        board, plies = chess.Board(), list[Ply]()
        while len(plies) < PLIES and not _is_over(board):
            move = chance.choice(sorted(board.legal_moves, key=chess.Move.uci))
            board.push(move)
            rows = str(board).replace(" ", "").swapcase().replace("\n", "\r\n")
            plies.append(Ply(f"move {move.uci()}\r\n".encode(), rows.encode(), board.fen().encode()))
        if not _is_over(board):
            games.append(plies)
    return games


def _is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition(3)
