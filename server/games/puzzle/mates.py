"""Short mates, by trying every move. The board is as it was afterwards."""

from collections.abc import Iterator

import chess


def mates_in_one(board: chess.Board) -> Iterator[chess.Move]:
    for move in [*board.legal_moves]:
        board.push(move)
        is_mate = board.is_checkmate()
        board.pop()
        if is_mate:
            yield move


def forces_mate_in_two(board: chess.Board, move: chess.Move) -> bool:
    """Whether it leaves the opponent some move, and each of those allows a mate."""
    after = board.copy(stack=False)
    after.push(move)
    replies = [*after.legal_moves]
    for reply in replies:
        after.push(reply)
        if not any(mates_in_one(after)):
            return False
        after.pop()
    return bool(replies)
