"""The three rule sets: what is legal, and when the game is over."""

from collections.abc import Iterator
from enum import StrEnum

import chess

from server.games.chess.endings import ChessEnding, draw, side_of, win
from server.games.chess.shortcuts import plainly_has_a_move, plainly_safe
from server.games.match.results import MatchResult

_SHORT_STACK = 6
_PLIES_SEARCHED = 6  # stored results depend on it, so another number needs a new rules version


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


def push(board: chess.Board, move: chess.Move) -> None:
    """Play a legal move."""
    board.push(move)
    # The stack serves only to find repetitions, and takes 400 bytes a move. But a push on an empty one is slower.
    if len(board.move_stack) > _SHORT_STACK and (not board.halfmove_clock or type(board) is CaptureBoard):
        board.clear_stack()


def in_check(board: chess.Board) -> bool:
    king = (board.kings & board.occupied_co[board.turn]).bit_length() - 1  # -1 once it is captured
    return king >= 0 and not plainly_safe(board, king) and board.attackers_mask(not board.turn, king) != 0


def result_of(board: chess.Board, check: bool) -> MatchResult | None:
    """As `Board.outcome`, with the cheap tests first, since this runs after every move."""
    capture = type(board) is CaptureBoard
    if capture and board.is_variant_loss():
        return win(not board.turn, ChessEnding.KING_CAPTURED)
    if (check or not plainly_has_a_move(board)) and next(board.generate_legal_moves(), None) is None:
        return _without_a_move(board.turn, check, capture)
    if capture:
        return None
    if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
        return draw(ChessEnding.INSUFFICIENT_MATERIAL)
    if board.halfmove_clock >= 150:
        return draw(ChessEnding.SEVENTY_FIVE_MOVES)
    if board.halfmove_clock >= 16 and board.is_repetition(5):  # coming back to a position takes four plies
        return draw(ChessEnding.FIVEFOLD_REPETITION)
    return None


def _without_a_move(side: chess.Color, check: bool, capture: bool) -> MatchResult:
    if not check:
        return draw(ChessEnding.STALEMATE)
    return win(not side, ChessEnding.KING_TRAPPED if capture else ChessEnding.CHECKMATE)


def lacks_material(board: chess.Board, colour: chess.Color) -> bool:
    if type(board) is CaptureBoard:  # a check may be ignored, so any piece but the king could still win
        return not board.occupied_co[colour] & ~board.kings
    return board.has_insufficient_material(colour)


def can_still_win(board: chess.Board, colour: chess.Color, plies: int = _PLIES_SEARCHED) -> bool:
    """False if every series of legal moves soon ends the game otherwise, or leaves too little to win with.

    One line that goes on is taken as a chance, so the search is short, and it misses a blocked position.
    """
    if result := result_of(board, in_check(board)):
        return result.winner == side_of(colour)
    if lacks_material(board, colour):
        return False
    if not plies:
        return True
    for move in board.legal_moves:  # lazily, as the first nearly always settles it
        board.push(move)
        can_win = can_still_win(board, colour, plies - 1)
        board.pop()
        if can_win:
            return True
    return False


def claimable_draw(board: chess.Board) -> MatchResult | None:
    """A draw that stands on the board now. python-chess's own claims look one move ahead."""
    if board.is_repetition(3):
        return draw(ChessEnding.THREEFOLD_REPETITION)
    if board.halfmove_clock >= 100:
        return draw(ChessEnding.FIFTY_MOVES)
    return None
