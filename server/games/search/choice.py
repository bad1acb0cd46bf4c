"""The built-in opponent's choice of a move."""

from collections.abc import Sequence
from random import Random

import chess


def choose(fen: str, moves: Sequence[str], rules: str, level: int, seed: int, most_s: float) -> str:
    """A legal move in UCI, after `moves` from `fen`. It takes the most valuable piece that it can."""
    board = chess.Board(fen, chess960=rules == "960")
    for move in moves:
        board.push(chess.Move.from_uci(move))
    if rules in ("standard", "960"):
        legal = list(board.legal_moves)
    else:
        board.ep_square, board.castling_rights = None, 0
        legal = list(board.pseudo_legal_moves)
    legal = [move for move in legal if move.promotion in (None, chess.QUEEN)]
    Random(seed).shuffle(legal)
    return max(legal, key=lambda move: (move.promotion or 0, board.piece_type_at(move.to_square) or 0)).uci()
