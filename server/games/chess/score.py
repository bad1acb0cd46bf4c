"""The score calculator. It reads the plain board: Black in upper case and White in lower case."""

from collections.abc import Sequence

_VALUES = {"q": 9, "r": 5, "b": 3, "n": 2.5}
_PAWN_SHARING_A_FILE = 0.5


def scores(rows: Sequence[str]) -> dict[str, float]:
    squares = "".join(rows)
    return {"white": _score_of_lower_case(squares), "black": _score_of_lower_case(squares.swapcase())}


def _score_of_lower_case(squares: str) -> float:
    total: float = sum([value * squares.count(piece) for piece, value in _VALUES.items()])
    for file in range(8):
        pawns = squares[file::8].count("p")
        total += pawns * _PAWN_SHARING_A_FILE if pawns > 1 else pawns
    return int(total) if total == int(total) else total  # so that it prints as 38
