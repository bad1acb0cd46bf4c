"""The score calculator. It reads the plain board: Black in upper case and White in lower case."""

from collections.abc import Sequence
from functools import lru_cache

_VALUES = {"q": 9, "r": 5, "b": 3, "n": 2.5}
_PAWN_SHARING_A_FILE = 0.5


def scores(rows: Sequence[str]) -> dict[str, float]:
    squares, white, black = "".join(rows), 0.0, 0.0
    for file in range(8):
        more_white, more_black = _scores_on_a_file(squares[file::8])
        white += more_white
        black += more_black
    return {"white": _plain_number(white), "black": _plain_number(black)}


@lru_cache(maxsize=4096)  # JSON has the scores after each move, which leaves most files alone
def _scores_on_a_file(squares: str) -> tuple[float, float]:
    return _score_of_lower_case(squares), _score_of_lower_case(squares.swapcase())


def _score_of_lower_case(squares: str) -> float:
    pawns = squares.count("p")
    pieces = sum([value * squares.count(piece) for piece, value in _VALUES.items()])
    return pieces + (pawns * _PAWN_SHARING_A_FILE if pawns > 1 else pawns)


def _plain_number(score: float) -> float:
    return int(score) if score.is_integer() else score  # so that it prints as 38
