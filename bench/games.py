"""The games that every contestant plays, with the board expected after each move."""

from random import Random
from typing import NamedTuple

import chess

PLIES = 80


class Ply(NamedTuple):
    line: bytes
    board: bytes


def random_games(count: int, seed: int = 1) -> list[list[Ply]]:
    """Legal games of 80 plies that are not yet over."""
    chance = Random(seed)
    games: list[list[Ply]] = []
    while len(games) < count:
        board, plies = chess.Board(), list[Ply]()
        while len(plies) < PLIES and not board.is_game_over():
            move = chance.choice(sorted(board.legal_moves, key=chess.Move.uci))
            board.push(move)
            rows = str(board).replace(" ", "").swapcase().replace("\n", "\r\n")
            plies.append(Ply(f"move {move.uci()}\r\n".encode(), rows.encode()))
        if not board.is_game_over():
            games.append(plies)
    return games
