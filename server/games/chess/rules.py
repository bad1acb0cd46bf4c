"""The three rule sets: what is legal, and when the game is over."""

from collections.abc import Iterator
from enum import StrEnum

import chess

from server.games.chess.shortcuts import plainly_has_a_move, plainly_safe
from server.games.views import Result

NAME_OF_COLOUR = ("Black", "White")
DRAW = "1/2-1/2"
_SHORT_STACK = 6


class RuleSet(StrEnum):
    CAPTURE = "capture"
    STANDARD = "standard"
    CHESS960 = "960"


class CaptureBoard(chess.Board):
    """A check may be ignored, and taking the king wins. Only the king itself must stay off attacked squares."""

    def is_variant_end(self) -> bool:
        return not (self.kings & self.occupied_co[chess.WHITE] and self.kings & self.occupied_co[chess.BLACK])

    def is_variant_loss(self) -> bool:
        return not self.kings & self.occupied_co[self.turn]

    def is_into_check(self, move: chess.Move) -> bool:
        source = chess.BB_SQUARES[move.from_square]
        if not self.kings & source or self.is_castling(move):  # castling has its usual tests already
            return False
        # With the king lifted off, or it would hide from a rook in its own shadow.
        return bool(self.attackers_mask(not self.turn, move.to_square, self.occupied ^ source))

    def generate_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        if not self.is_variant_end():
            for move in self.generate_pseudo_legal_moves(from_mask, to_mask):
                if not self.is_into_check(move):
                    yield move


def new_board(rules: RuleSet, fen: str) -> chess.Board:
    if rules is RuleSet.CAPTURE:
        return CaptureBoard(fen)
    return chess.Board(fen, chess960=rules is RuleSet.CHESS960)


def win(winner: chess.Color, how: str) -> Result:
    return Result("1-0" if winner == chess.WHITE else "0-1", f"{NAME_OF_COLOUR[winner]} wins {how}")


def draw(how: str) -> Result:
    return Result(DRAW, f"Draw {how}")


def push(board: chess.Board, move: chess.Move) -> None:
    """Play a legal move."""
    board.push(move)
    # The stack serves only to find repetitions, and takes 400 bytes a move. But a push on an empty one is slower.
    if len(board.move_stack) > _SHORT_STACK and (not board.halfmove_clock or type(board) is CaptureBoard):
        board.clear_stack()


def in_check(board: chess.Board) -> bool:
    king = (board.kings & board.occupied_co[board.turn]).bit_length() - 1  # -1 once it is captured
    return king >= 0 and not plainly_safe(board, king) and board.attackers_mask(not board.turn, king) != 0


def result_of(board: chess.Board, check: bool) -> Result | None:
    """As `Board.outcome`, with the cheap tests first, since this runs after every move."""
    capture = type(board) is CaptureBoard
    if capture and board.is_variant_loss():
        return win(not board.turn, "by capturing the king")
    if (check or not plainly_has_a_move(board)) and next(board.generate_legal_moves(), None) is None:
        return _without_a_move(board.turn, check, capture)
    if capture:
        return None
    if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
        return draw("by insufficient material")
    if board.halfmove_clock >= 150:
        return draw("by the 75-move rule")
    if board.halfmove_clock >= 16 and board.is_repetition(5):  # coming back to a position takes four plies
        return draw("by fivefold repetition")
    return None


def _without_a_move(side: chess.Color, check: bool, capture: bool) -> Result:
    if not check:
        return draw("by stalemate")
    return win(
        not side, f"as {NAME_OF_COLOUR[side]}'s king is attacked and no move is left" if capture else "by checkmate"
    )


def claimable_draw(board: chess.Board) -> Result | None:
    """A draw that stands on the board now. python-chess's own claims look one move ahead."""
    if board.is_repetition(3):
        return draw("by threefold repetition")
    if board.halfmove_clock >= 100:
        return draw("by the 50-move rule")
    return None
