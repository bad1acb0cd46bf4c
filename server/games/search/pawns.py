"""What one side's pawns can do about the other's, if no piece takes part."""

from functools import lru_cache
from typing import NamedTuple

NEVER = 9  # more moves than any pawn needs

_BOARD = (1 << 64) - 1
_A_FILE = sum(1 << 8 * rank for rank in range(8))
_ONLY_PAWNS = str.maketrans("NBRQKnbrqk", "..........")
_OURS, _THEIRS = str.maketrans("Pp.", "100"), str.maketrans("Pp.", "010")


class Pawns(NamedTuple):
    passed: tuple[int, ...]  # the moves that each passed pawn needs to arrive
    fastest: int  # the least of those
    nearest: int  # the moves that the foremost pawn would need, if nothing stopped it
    spare_moves: int  # steps forward that lose no pawn
    weak: int  # doubled or isolated


def pawns_of(squares: str) -> tuple[Pawns, Pawns]:
    """White's and Black's."""
    return _both(squares.translate(_ONLY_PAWNS))


@lru_cache(maxsize=20_000)
def _both(pawns: str) -> tuple[Pawns, Pawns]:
    return _going_up(pawns[::-1]), _going_up(pawns.swapcase())


def _going_up(digits: str) -> Pawns:
    """For the side in capitals. The string is read as a number, a bit a square, so its goal is at the left."""
    ours, theirs = int(digits.translate(_OURS), 2), int(digits.translate(_THEIRS), 2)
    attacked = _beside(theirs >> 8)
    passed, moves = ours & ~_and_below(theirs >> 8 | attacked), []
    while passed:
        moves.append(_moves_to_arrive(passed))
        passed ^= 1 << passed.bit_length() - 1
    safe, front, spare_moves = _BOARD & ~(ours | theirs | attacked & ~_beside(ours << 8)), ours, 0
    while front := front << 8 & safe:
        spare_moves += front.bit_count()
    files = _and_below(ours) & 0xFF
    weak = ours.bit_count() - (files & _beside(files)).bit_count()
    return Pawns(
        tuple(moves), moves[0] if moves else NEVER, _moves_to_arrive(ours) if ours else NEVER, spare_moves, weak
    )


def _moves_to_arrive(pawns: int) -> int:
    """Of the foremost. A pawn at home has a double step."""
    return min(7 - (pawns.bit_length() - 1) // 8, 5)


def _beside(squares: int) -> int:
    return (squares & ~_A_FILE) >> 1 | (squares & ~(_A_FILE << 7)) << 1


def _and_below(squares: int) -> int:
    squares |= squares >> 8
    squares |= squares >> 16
    return squares | squares >> 32
