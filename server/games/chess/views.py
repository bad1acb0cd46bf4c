"""The board as users see it, in each style and from each side."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import chess

from server.games.chess.diagram import Diagram
from server.games.chess.endings import NAME_OF_COLOUR
from server.games.chess.rules import CaptureBoard
from server.games.chess.score import scores
from server.games.views import Picture, Sided, Style, View

_PLAIN = Style.PLAIN  # a member of an enum is slow to look up
_TO_MOVE = [f"{side} to move." for side in NAME_OF_COLOUR]
_FIGURES = str.maketrans("pnbrqkPNBRQK.", "♙♘♗♖♕♔♟♞♝♜♛♚·")
_CASTLING_ROOKS = (("K", chess.BB_H1), ("Q", chess.BB_A1), ("k", chess.BB_H8), ("q", chess.BB_A8))


class BoardView(Sided, Picture):
    """Most views are only ever read as lines, so the FEN and the scores wait until they are asked for."""

    __slots__ = (
        "_caption",
        "_castling",
        "_check",
        "_drawing",
        "_en_passant",
        "_fullmove",
        "_halfmoves",
        "_last_move",
        "_note",
        "_turn",
    )

    def __init__(
        self,
        board: chess.Board,
        diagram: Diagram,
        check: bool,
        caption: str,
        last_move: str | None,
        over: bool,
    ) -> None:
        self._drawing = diagram.drawing.decode()
        self._turn = board.turn
        self._castling = board.castling_xfen() if board.chess960 else board.castling_rights
        self._en_passant = board.ep_square if board.ep_square and board.has_legal_en_passant() else None
        self._halfmoves, self._fullmove = board.halfmove_clock, board.fullmove_number
        self._check = check
        self._caption = caption
        self._last_move = last_move
        self._note = None if over else _whose_turn(board, check)

    def seen_by(self, side: int) -> View:
        return _FromBlack(self) if side else self

    def text(self, style: Style, turned: bool = False) -> str:
        board = self._drawing if style is _PLAIN else _labelled(self._drawing, style, turned)
        return f"{self._caption}\r\n{board}\r\n{self._note}\r\n" if self._note else f"{self._caption}\r\n{board}\r\n"

    def lines(self, style: Style) -> Sequence[str]:
        return self.text(style).splitlines()

    def fields(self) -> Mapping[str, object]:
        rows = self._drawing.split("\r\n")
        return {
            "board": rows,
            "fen": self._fen(rows),
            "turn": chess.COLOR_NAMES[self._turn],
            "check": self._check,
            "last_move": self._last_move,
            "scores": scores(rows),
            "result": None,  # a Result view follows if there is one
        }

    def _fen(self, rows: Sequence[str]) -> str:
        placement = "/".join(map(_rank_in_fen, rows))
        castling = self._castling
        if isinstance(castling, int):
            castling = "".join([letter for letter, rook in _CASTLING_ROOKS if castling & rook]) or "-"
        en_passant = chess.SQUARE_NAMES[self._en_passant] if self._en_passant else "-"
        return f"{placement} {'bw'[self._turn]} {castling} {en_passant} {self._halfmoves} {self._fullmove}"


class _FromBlack(Picture):
    """The plain board has no labels, so it is never turned."""

    __slots__ = ("_view",)

    def __init__(self, view: BoardView) -> None:
        self._view = view

    def text(self, style: Style) -> str:
        return self._view.text(style, True)

    def lines(self, style: Style) -> Sequence[str]:
        return self.text(style).splitlines()

    def fields(self) -> Mapping[str, object]:
        return self._view.fields()


@lru_cache(maxsize=4096)
def _rank_in_fen(row: str) -> str:
    for length in range(8, 0, -1):
        row = row.replace("." * length, str(length))
    return row.swapcase()


def _whose_turn(board: chess.Board, check: bool) -> str:
    line = _TO_MOVE[board.turn]
    if check:
        line += f" Check: {NAME_OF_COLOUR[board.turn]}'s king is attacked."
    if type(board) is CaptureBoard and board.was_into_check():
        line += f" {NAME_OF_COLOUR[not board.turn]}'s king is attacked, and can be captured."
    return line


def _labelled(drawing: str, style: Style, turned: bool) -> str:
    rows = (drawing.translate(_FIGURES) if style is Style.UNICODE else drawing).split("\r\n")
    way = -1 if turned else 1
    ranks = [f"{rank} {' '.join(row[::way])}" for rank, row in zip("87654321", rows, strict=True)]
    return "\r\n".join([*ranks[::way], "  " + " ".join("abcdefgh"[::way])])
