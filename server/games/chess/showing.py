"""What a page needs to show a game and to let its user move. It is worked out only when a page is there to get it."""

from collections.abc import Mapping, Sequence

import chess
from msgspec import Struct

from server.games.chess.shortcuts import legal_spellings, san_and_push
from server.games.views import Style
from server.words import Words

Frozen = tuple[type[chess.Board], bool, chess.Color, int, int, int, int, int, int, int, int, chess.Square | None]


class ChessPosition(Struct, omit_defaults=True, gc=False):
    fen: str
    turn: str
    legal: Sequence[str]  # in UCI, for whoever is to move
    scores: Mapping[str, float] | None = None  # left out after a move that cannot have changed them
    last_move: str | None = None
    san: str | None = None  # of the last move, if it has just been played
    check: bool = False
    can_claim_draw: bool = False


class ChessHistory(Struct):
    first_fen: str
    moves: Sequence[str]
    san: Sequence[str]


class Example(Struct, omit_defaults=True):
    """A position with an arrow for a winning move, and one for the other side's if it wins in another way.

    Only the corner of four squares by four that holds the move is shown, on the queen's side.
    """

    fen: str
    move: str
    other: str | None = None


class Goal(Struct):
    """What wins a game that is not won by checkmate."""

    goal: str
    title: Words
    sentence: Words
    example: Example


class ChessRecord(Struct):
    """A view for pages alone: the game so far."""

    rules: str
    goal: Goal | None
    history: ChessHistory
    tags: Mapping[str, str] | None  # of an imported game
    has_notes: bool = False  # comments, marks or variations

    def lines(self, style: Style) -> Sequence[str]:
        return ()

    def fields(self) -> Mapping[str, object]:
        return {}


def frozen(board: chess.Board) -> Frozen:
    """All that decides which moves are legal. Every move makes one, and `Board.copy` takes ten times as long."""
    return (
        type(board), board.chess960, board.turn, board.occupied_co[True], board.pawns, board.knights, board.bishops,
        board.rooks, board.queens, board.kings, board.castling_rights, board.ep_square,
    )  # fmt: skip


def san_and_legal(position: Frozen, move: chess.Move | None, check: bool) -> tuple[str | None, list[str]]:
    """That move in SAN, and the legal ones after it. `check` is whether the side that is then to move is in check."""
    board = position[0](None)
    (
        _, board.chess960, board.turn, white, board.pawns, board.knights, board.bishops,
        board.rooks, board.queens, board.kings, board.castling_rights, board.ep_square,
    ) = position  # fmt: skip
    board.occupied = board.pawns | board.knights | board.bishops | board.rooks | board.queens | board.kings
    board.occupied_co = [board.occupied ^ white, white]
    return san_and_push(board, move) if move else None, legal_spellings(board, check)
