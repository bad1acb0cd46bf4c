"""A position as a small value that can be a key, and how it is read and changed.

Squares count from 0 at a1 to 63 at h8. A piece is its letter in FEN.
"""

from typing import NamedTuple

EMPTY = "."
PIECES = {True: "PNBRQK", False: "pnbrqk"}  # by whether the side is White

_NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
_SPELL_OUT = {ord(str(count)): EMPTY * count for count in range(1, 9)}


class Move(NamedTuple):
    """A king castles by moving onto its own rook."""

    source: int
    target: int
    promotion: str = ""  # the new piece


class Position(NamedTuple):
    squares: str
    white: bool  # is to move
    castling: tuple[int, ...]  # the squares of the rooks that still may
    en_passant: int | None


def read_fen(fen: str, chess960: bool) -> tuple[Position, int]:
    """With the half-moves since the last capture or pawn move."""
    rows, turn, rights, passed, clock = fen.split()[:5]
    squares = "".join(reversed(rows.translate(_SPELL_OUT).split("/")))
    rooks = [_castling_rook(squares, right, chess960) for right in rights.strip("-")]
    castling = tuple(rook for rook in rooks if rook is not None)
    return Position(squares, turn == "w", castling, None if passed == "-" else _NAMES.index(passed)), int(clock)


def _castling_rook(squares: str, right: str, chess960: bool) -> int | None:
    """The right names a file, or else the outermost rook on one wing."""
    first, king, rook = (0, "K", "R") if right.isupper() else (56, "k", "r")
    row, right = squares[first : first + 8], right.lower()
    file = {"k": row.rfind(rook), "q": row.find(rook)}.get(right, ord(right) - ord("a"))
    if king not in row or row[file] != rook or not (chess960 or (row[4] == king and file in (0, 7))):
        return None
    is_on_the_wrong_wing = right == ("k" if file < row.index(king) else "q")
    return None if is_on_the_wrong_wing else first + file


def read_uci(position: Position, uci: str) -> Move:
    source, target = _NAMES.index(uci[:2]), _NAMES.index(uci[2:4])
    if position.squares[source] in "Kk" and abs(target - source) == 2 and position.squares[target] == EMPTY:
        target = source + 3 if target > source else source - 4
    return Move(source, target, uci[4:].upper() if position.white else uci[4:])


def write_uci(position: Position, move: Move, chess960: bool) -> str:
    source, target, promotion = move
    if not chess960 and position.squares[target] in PIECES[position.white]:
        target = castled_squares(source, target)[0]
    return _NAMES[source] + _NAMES[target] + promotion.lower()


def castled_squares(king: int, rook: int) -> tuple[int, int]:
    """Where the two end up."""
    first = king & 56
    return (first + 6, first + 5) if rook > king else (first + 2, first + 3)


def is_irreversible(position: Position, move: Move) -> bool:
    """It takes something or moves a pawn, so the fifty moves count afresh."""
    return position.squares[move.source] in "Pp" or position.squares[move.target] in PIECES[not position.white]


def after(position: Position, move: Move) -> Position:
    squares, white, castling, _ = position
    source, target, promotion = move
    piece, victim, en_passant = squares[source], squares[target], None
    squares = f"{squares[:source]}{EMPTY}{squares[source + 1 :]}"
    if castling and (piece in "Kk" or source in castling or target in castling):
        home = source >> 3 if piece in "Kk" and source >> 3 == (0 if white else 7) else None
        castling = tuple(rook for rook in castling if rook not in (source, target) and rook >> 3 != home)
    if piece in "Pp":
        if abs(target - source) == 16:
            en_passant = (source + target) // 2 if _has_beside(squares, target, piece.swapcase()) else None
        elif victim == EMPTY and (target - source) % 8:
            squares = _put(squares, source & 56 | target & 7, EMPTY)
    elif victim in PIECES[white]:
        king, rook = castled_squares(source, target)
        squares, target = _put(_put(squares, target, EMPTY), rook, victim), king
    return Position(f"{squares[:target]}{promotion or piece}{squares[target + 1 :]}", not white, castling, en_passant)


def _put(squares: str, square: int, piece: str) -> str:
    return f"{squares[:square]}{piece}{squares[square + 1 :]}"


def _has_beside(squares: str, square: int, piece: str) -> bool:
    return (square % 8 > 0 and squares[square - 1] == piece) or (square % 8 < 7 and squares[square + 1] == piece)
