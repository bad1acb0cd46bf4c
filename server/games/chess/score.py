"""The score calculator."""

import chess

_VALUES = {chess.QUEEN: 9, chess.ROOK: 5, chess.BISHOP: 3, chess.KNIGHT: 2.5}
_PAWN_SHARING_A_FILE = 0.5


def score(board: chess.BaseBoard, side: chess.Color) -> float:
    """A whole score is an int, so that it prints as 38."""
    total = sum(value * board.pieces_mask(piece, side).bit_count() for piece, value in _VALUES.items())
    pawns = board.pieces_mask(chess.PAWN, side)
    for file in chess.BB_FILES:
        count = (pawns & file).bit_count()
        total += count * _PAWN_SHARING_A_FILE if count > 1 else count
    return int(total) if total == int(total) else total
