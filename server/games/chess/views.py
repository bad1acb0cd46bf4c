"""The board as users see it: rank 8 first, Black in upper case and White in lower case."""

from collections.abc import Mapping, Sequence

import chess

from server.games.chess.rules import SIDES, CaptureBoard
from server.games.chess.score import scores
from server.games.views import Sided, Style, View

_LETTERS = bytes.maketrans(b"01234569abcde", b".pnbrqkPNBRQK")
_FIGURES = str.maketrans("pnbrqkPNBRQK.", "♙♘♗♖♕♔♟♞♝♜♛♚·")
_CASTLING_ROOKS = (("K", chess.BB_H1), ("Q", chess.BB_A1), ("k", chess.BB_H8), ("q", chess.BB_A8))


def plain_rows(board: chess.BaseBoard) -> list[str]:
    """Ten times faster than `str(board)`, which would cost as much as the rest of a move.

    A bitboard written in binary and read as hexadecimal has one digit for each square. Four of those add up to
    a digit that holds the piece's type, plus 8 for Black.
    """
    digits = (
        int(f"{board.pawns | board.bishops | board.queens:b}", 16)
        | int(f"{board.knights | board.bishops | board.kings:b}", 16) << 1
        | int(f"{board.rooks | board.queens | board.kings:b}", 16) << 2
        | int(f"{board.occupied_co[chess.BLACK]:b}", 16) << 3
    )
    squares = (b"%064x" % digits).translate(_LETTERS).decode()[::-1]
    return [
        squares[56:], squares[48:56], squares[40:48], squares[32:40],
        squares[24:32], squares[16:24], squares[8:16], squares[:8],
    ]  # fmt: skip


def rows_after(rows: list[str], move: chess.Move) -> list[str] | None:
    """The plain rows after a move that only takes one piece from one square to another. None for any other."""
    y, x = 7 - (move.from_square >> 3), move.from_square & 7
    to_y, to_x = 7 - (move.to_square >> 3), move.to_square & 7
    piece, taken = rows[y][x], rows[to_y][to_x]
    if piece in "pP" and (move.promotion or (x != to_x and taken == ".")):
        return None
    if piece in "kK" and (abs(x - to_x) > 1 or taken in "rR"):  # it may be castling
        return None
    rows = rows.copy()
    rows[y] = f"{rows[y][:x]}.{rows[y][x + 1 :]}"
    rows[to_y] = f"{rows[to_y][:to_x]}{piece}{rows[to_y][to_x + 1 :]}"
    return rows


class BoardView(Sided):
    """Most views are only ever read as lines, so the FEN and the scores wait until they are asked for."""

    __slots__ = (
        "_caption",
        "_castling",
        "_check",
        "_clocks",
        "_en_passant",
        "_last_move",
        "_note",
        "_rows",
        "_turn",
    )

    def __init__(
        self,
        board: chess.Board,
        check: bool,
        caption: str,
        last_move: str | None,
        over: bool,
        rows: list[str] | None = None,
    ) -> None:
        self._rows = rows or plain_rows(board)
        self._turn = board.turn
        self._castling = board.castling_xfen() if board.chess960 else board.castling_rights
        self._en_passant = board.ep_square if board.ep_square and board.has_legal_en_passant() else None
        self._clocks = board.halfmove_clock, board.fullmove_number
        self._check = check
        self._caption = caption
        self._last_move = last_move
        self._note = None if over else _whose_turn(board, check)

    def seen_by(self, side: int) -> View:
        return _FromBlack(self) if side else self

    def lines(self, style: Style, turned: bool = False) -> Sequence[str]:
        rows = self._rows if style is Style.PLAIN else _labelled(self._rows, style, turned)
        return [self._caption, *rows, self._note] if self._note else [self._caption, *rows]

    def fields(self) -> Mapping[str, object]:
        return {
            "board": self._rows,
            "fen": self._fen(),
            "turn": chess.COLOR_NAMES[self._turn],
            "check": self._check,
            "last_move": self._last_move,
            "scores": scores(self._rows),
            "result": None,  # a Result view follows if there is one
        }

    def _fen(self) -> str:
        placement = "/".join(self._rows).swapcase()
        for length in range(8, 0, -1):
            placement = placement.replace("." * length, str(length))
        castling = self._castling
        if isinstance(castling, int):
            castling = "".join([letter for letter, rook in _CASTLING_ROOKS if castling & rook]) or "-"
        en_passant = chess.SQUARE_NAMES[self._en_passant] if self._en_passant else "-"
        return f"{placement} {'bw'[self._turn]} {castling} {en_passant} {self._clocks[0]} {self._clocks[1]}"


class _FromBlack:
    """The plain board has no labels, so it is never turned."""

    __slots__ = ("_view",)

    def __init__(self, view: BoardView) -> None:
        self._view = view

    def lines(self, style: Style) -> Sequence[str]:
        return self._view.lines(style, turned=True)

    def fields(self) -> Mapping[str, object]:
        return self._view.fields()


def _whose_turn(board: chess.Board, check: bool) -> str:
    line = f"{SIDES[board.turn]} to move."
    if check:
        line += f" Check: {SIDES[board.turn]}'s king is attacked."
    if type(board) is CaptureBoard and board.was_into_check():
        line += f" {SIDES[not board.turn]}'s king is attacked, and can be captured."
    return line


def _labelled(rows: Sequence[str], style: Style, turned: bool) -> list[str]:
    if style is Style.UNICODE:
        rows = [row.translate(_FIGURES) for row in rows]
    way = -1 if turned else 1
    ranks = [f"{rank} {' '.join(row[::way])}" for rank, row in zip("87654321", rows, strict=True)]
    return [*ranks[::way], "  " + " ".join("abcdefgh"[::way])]


def describe(board: chess.Board, move: chess.Move) -> str:
    """What a move does, told before it is played. Plain words, which are also cheaper than SAN."""
    side, piece = SIDES[board.turn], board.piece_type_at(move.from_square)
    if piece == chess.KING and board.is_castling(move):
        return f"{side} castles {'kingside' if board.is_kingside_castling(move) else 'queenside'}."
    source, target = chess.SQUARE_NAMES[move.from_square], chess.SQUARE_NAMES[move.to_square]
    text = f"{side}'s {chess.PIECE_NAMES[piece or 0]} moves from {source} to {target}"
    if taken := board.piece_type_at(move.to_square):
        text += f" and takes the {chess.PIECE_NAMES[taken]}"
    elif piece == chess.PAWN and move.to_square == board.ep_square:
        text += " and takes the pawn en passant"
    if move.promotion:
        text += f" and becomes a {chess.PIECE_NAMES[move.promotion]}"
    return text + "."
