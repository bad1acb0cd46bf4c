"""What a position is worth to White at a glance, in hundredths of a pawn."""

from collections.abc import Callable
from functools import cache
from operator import getitem

from server.games.search.moves import plain_moves
from server.games.search.pawns import NEVER, Pawns, pawns_of
from server.games.search.position import EMPTY, Position

# A king's value counts where it can be taken, and as the taker's when captures are put in order.
_VALUES = {"P": 100, "N": 310, "B": 325, "R": 500, "Q": 930, "K": 300}
VALUES = _VALUES | {piece.lower(): value for piece, value in _VALUES.items()} | {EMPTY: 0, "": 0}

_ENDING_BELOW = 1400  # of the other side's pieces, a king comes out
_PASSED = (0, 110, 65, 35, 18, 8)  # by the moves that it needs

_Table = list[dict[str, int]]  # for each square, by what stands there


class ChessWorth:
    """The kings' places and the plan are chosen once, by the position that the search starts from."""

    def __init__(self, root: Position) -> None:
        white, black = (sum(VALUES[each] for each in root.squares if each in side) for side in ("NBRQ", "nbrq"))
        self._table = _chess_table(black < _ENDING_BELOW, white < _ENDING_BELOW)
        # The side that is to drive a king to the edge, as a sign.
        self._hunter = 0 if min(white, black) > 400 or abs(white - black) < 400 else 1 if white > black else -1

    def __call__(self, position: Position) -> int:
        squares = position.squares
        if squares.count(EMPTY) >= 60 and _nobody_can_force_mate(squares):
            return 0
        white, black = pawns_of(squares)
        worth: int = sum(map(getitem, self._table, squares)) + _structure(white) - _structure(black)
        worth += 30 * ((squares.count("B") > 1) - (squares.count("b") > 1))
        if self._hunter:
            hunter, prey = (squares.index(king) for king in "Kk"[:: self._hunter])
            apart = abs(hunter % 8 - prey % 8) + abs(hunter // 8 - prey // 8)
            worth += self._hunter * (14 * _off_centre(prey % 8, prey // 8) - 14 * apart)
        return worth


def worth_in_a_race(position: Position) -> int:
    """Where the first pawn to arrive wins."""
    squares = position.squares
    white, black = pawns_of(squares)
    white_pawns, black_pawns = squares.count("P"), squares.count("p")
    if white_pawns + black_pawns + squares.count(EMPTY) < 64:
        return worth_in_material(position)
    worth = 100 * (white_pawns - black_pawns) + 8 * (white.spare_moves - black.spare_moves)
    worth += 12 * (black.nearest - white.nearest)
    if min(white.fastest, black.fastest) == NEVER:
        return worth
    if white.fastest - position.white < black.fastest:
        return worth + _lead(white, black, position.white)
    return worth - _lead(black, white, not position.white)


def worth_in_material(position: Position) -> int:
    worth: int = sum(map(getitem, _mini_table(), position.squares))
    return worth


def worth_in_room(position: Position) -> int:
    """Where the first capture wins, material is nothing. Whoever has more moves has more ways to threaten."""
    white, black = (len(plain_moves(position._replace(white=side))[1]) for side in (True, False))
    return 5 * (white - black)


def _lead(leader: Pawns, other: Pawns, is_to_move: bool) -> int:
    """A passed pawn has won, unless one of the other side's might still break through sooner."""
    return (1500 if leader.fastest - is_to_move < other.nearest else 400) - 50 * leader.fastest


def _structure(pawns: Pawns) -> int:
    return sum(map(_PASSED.__getitem__, pawns.passed)) - 12 * pawns.weak


def _nobody_can_force_mate(squares: str) -> bool:
    pieces = "".join(sorted(squares.replace(EMPTY, "").replace("K", "").replace("k", "")))
    return pieces in ("", "B", "N", "b", "n", "NN", "nn", "Bb", "Bn", "Nb", "Nn")


@cache
def _chess_table(white_king_is_safe: bool, black_king_is_safe: bool) -> _Table:
    def bonus(piece: str, file: int, rank: int) -> int:
        is_ending = white_king_is_safe if piece.isupper() else black_king_is_safe
        return _placing(piece.upper(), file, rank, is_ending)

    return _table(bonus)


def _placing(piece: str, file: int, rank: int, is_ending: bool) -> int:
    central, is_at_home = 3 - _off_centre(file, rank), rank == 0
    if piece == "P":
        if is_ending:
            return 7 * (rank - 1)
        return (0, 0, 7, 17, 17, 0, 0, 0)[file] * min(rank - 1, 2) + 4 * max(rank - 3, 0) + 8 * (rank == 1 and file > 4)
    if piece == "N":
        return 9 * central - 10 * is_at_home
    if piece == "B":
        return 4 * central - 16 * is_at_home
    if piece == "R":
        return 20 * (rank == 6) + 8 * (file in (3, 4))
    if piece == "Q":
        return 4 * central if is_ending else central - 8 * (rank > 1)
    return 9 * central if is_ending else (25, 35, 25, -5, 0, 0, 40, 25)[file] - 30 * min(rank, 3)


@cache
def _mini_table() -> _Table:
    def bonus(piece: str, file: int, rank: int) -> int:
        return 5 * (rank - 1) ** 2 if piece in "Pp" else -3 * _off_centre(file, rank)

    return _table(bonus)


def _table(bonus: Callable[[str, int, int], int]) -> _Table:
    """`bonus` gets a piece, its file, and its rank as counted from its own side."""
    return [
        {EMPTY: 0}
        | {piece: VALUES[piece] + bonus(piece, file, rank) for piece in "PNBRQK"}
        | {piece: -VALUES[piece] - bonus(piece, file, 7 - rank) for piece in "pnbrqk"}
        for rank in range(8)
        for file in range(8)
    ]


def _off_centre(file: int, rank: int) -> int:
    """From 0 in the middle to 6 in a corner."""
    return max(3 - file, file - 4) + max(3 - rank, rank - 4)
