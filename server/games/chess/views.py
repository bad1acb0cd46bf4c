"""The board as users see it, in each style and from each side."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import chess

from server.games.chess.captions import Caption, whose_turn
from server.games.chess.diagram import Diagram
from server.games.chess.rules import CaptureBoard
from server.games.chess.score import scores
from server.games.chess.showing import ChessPosition, Frozen, san_and_legal
from server.games.views import Picture, Sided, Style, View
from server.words import Words, readers_language

_PLAIN = Style.PLAIN  # a member of an enum is slow to look up
_FIGURES = str.maketrans("pnbrqkPNBRQK.", "♙♘♗♖♕♔♟♞♝♜♛♚·")
_CASTLING_ROOKS = (("K", chess.BB_H1), ("Q", chess.BB_A1), ("k", chess.BB_H8), ("q", chess.BB_A8))


class BoardView(Sided, Picture):
    """Most views are only ever read as lines, so the FEN, the scores and `position` wait until they are asked for."""

    __slots__ = (
        "_can_capture_the_king",
        "_can_claim_draw",
        "_castling",
        "_check",
        "_drawing",
        "_en_passant",
        "_fullmove",
        "_halfmoves",
        "_last_move",
        "_move",
        "_over",
        "_position",
        "_rules_from",
        "_turn",
        "caption",
    )

    def __init__(
        self,
        board: chess.Board,
        diagram: Diagram,
        check: bool,
        caption: Words | Caption | None,
        last_move: str | None,
        over: bool,
        rules_from: Frozen | None = None,
        move: chess.Move | None = None,
        can_claim_draw: bool = False,
    ) -> None:
        """The last three are for `position`: the board, as it was before `move` if that has just been played."""
        self._drawing = diagram.drawing.decode()
        self._turn = board.turn
        self._castling = board.castling_xfen() if board.chess960 else board.castling_rights
        self._en_passant = board.ep_square if board.ep_square and board.has_legal_en_passant() else None
        self._halfmoves, self._fullmove = board.halfmove_clock, board.fullmove_number
        self._check = check
        self.caption = caption
        self._last_move = last_move
        self._over = over
        self._can_capture_the_king = type(board) is CaptureBoard and not over and board.was_into_check()
        self._rules_from, self._move, self._can_claim_draw = rules_from, move, can_claim_draw
        self._position: ChessPosition | None = None

    @property
    def position(self) -> ChessPosition:
        """It is made once, for all the pages that show the game."""
        if self._position is None:
            rows, check = self._drawing.split("\r\n"), self._check
            san, legal = san_and_legal(self._rules_from, self._move, check) if self._rules_from else (None, [])
            fen, turn = self._fen(rows), chess.COLOR_NAMES[self._turn]
            points = scores(rows) if not san or "x" in san or "=" in san else None
            self._position = ChessPosition(fen, turn, legal, points, self._last_move, san, check, self._can_claim_draw)
        return self._position

    def seen_by(self, side: int) -> View:
        return _FromBlack(self) if side else self

    def text(self, style: Style, turned: bool = False) -> str:
        board = self._drawing if style is _PLAIN else _labelled(self._drawing, style, turned)
        if self._over:
            return f"{self.caption!s}\r\n{board}\r\n"
        note = whose_turn(self._turn, self._check, self._can_capture_the_king, readers_language())
        return f"{self.caption!s}\r\n{board}\r\n{note}\r\n"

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


def _labelled(drawing: str, style: Style, turned: bool) -> str:
    rows = (drawing.translate(_FIGURES) if style is Style.UNICODE else drawing).split("\r\n")
    way = -1 if turned else 1
    ranks = [f"{rank} {' '.join(row[::way])}" for rank, row in zip("87654321", rows, strict=True)]
    return "\r\n".join([*ranks[::way], "  " + " ".join("abcdefgh"[::way])])
