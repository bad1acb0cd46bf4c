"""The three rule sets: what is legal, and when the game is over."""

from collections.abc import Iterator
from enum import StrEnum

import chess

from server.games.chess.endings import ChessEnding, draw, side_of, win
from server.games.chess.position import Position
from server.games.chess.shortcuts import plainly_has_a_move
from server.games.match.results import MatchResult

_PLIES_SEARCHED, _POSITIONS_SEARCHED = 6, 300  # stored results depend on them, so others need a new rules version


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


def position_on(board: chess.Board) -> Position:
    return Position(board, can_repeat=type(board) is not CaptureBoard)


def result_of(position: Position) -> MatchResult | None:
    """As `Board.outcome`, with the cheap tests first, since this runs after every move."""
    board, check = position.board, position.check
    capture = type(board) is CaptureBoard
    if capture and board.is_variant_loss():
        return win(not board.turn, ChessEnding.KING_CAPTURED)
    if not plainly_has_a_move(board, check) and next(board.generate_legal_moves(), None) is None:
        return _without_a_move(board.turn, check, capture)
    if capture:
        return None
    if not (board.pawns or board.rooks or board.queens) and board.is_insufficient_material():
        return draw(ChessEnding.INSUFFICIENT_MATERIAL)
    if board.halfmove_clock < 16:  # coming back to a position takes four plies
        return None
    if board.halfmove_clock >= 150:
        return draw(ChessEnding.SEVENTY_FIVE_MOVES)
    return draw(ChessEnding.FIVEFOLD_REPETITION) if position.occurrences >= 5 else None


def _without_a_move(side: chess.Color, check: bool, capture: bool) -> MatchResult:
    if not check:
        return draw(ChessEnding.STALEMATE)
    return win(not side, ChessEnding.KING_TRAPPED if capture else ChessEnding.CHECKMATE)


def lacks_material(board: chess.Board, colour: chess.Color) -> bool:
    if type(board) is CaptureBoard:  # a check may be ignored, so any piece but the king could still win
        return not board.occupied_co[colour] & ~board.kings
    return board.has_insufficient_material(colour)


def can_still_win(position: Position, colour: chess.Color, *, bounded: bool) -> bool:
    """False if every series of legal moves soon ends the game otherwise, or leaves too little to win with.

    One line that goes on is taken as a chance, so the search is short, and it misses a blocked position. Just
    before the 75-move rule every line ends, and there can be millions: if `bounded`, it gives up and says True.
    """
    chances = _chances(position, colour, _PLIES_SEARCHED)
    return any(is_chance or (bounded and count >= _POSITIONS_SEARCHED) for count, is_chance in enumerate(chances))


def _chances(position: Position, colour: chess.Color, plies: int) -> Iterator[bool]:
    """One for each position that is reached. Lazily, as the first line nearly always settles it."""
    if result := result_of(position):
        yield result.winner == side_of(colour)
    elif lacks_material(position.board, colour):
        yield False
    else:
        yield not plies
        for move in position.board.legal_moves if plies else ():
            yield from _chances(position.after(move), colour, plies - 1)


def claimable_draw(position: Position) -> MatchResult | None:
    """A draw that stands on the board now. python-chess's own claims look one move ahead."""
    if position.occurrences >= 3:
        return draw(ChessEnding.THREEFOLD_REPETITION)
    if position.board.halfmove_clock >= 100:
        return draw(ChessEnding.FIFTY_MOVES)
    return None
