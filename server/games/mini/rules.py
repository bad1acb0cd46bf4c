"""The three goals. Pieces move as in chess, with no check, castling or en passant, and a king is an ordinary piece."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Self

import chess

from server.games.chess import explain
from server.games.chess.endings import ChessEnding, draw, side_of
from server.games.chess.moves import find_spelled
from server.games.chess.position import Position
from server.games.chess.spelling import Algebraic, Castling, read_spelling
from server.games.match.results import SENTENCES, MatchResult, ended
from server.games.refusal import Code, Refusal
from server.words import tr


class MiniEnding(StrEnum):
    LAST_RANK = "last-rank"
    FIRST_CAPTURE = "first-capture"
    ALL_TAKEN = "all-taken"
    NO_MOVE = "no-move"
    STOPPED = "stopped"


SENTENCES[MiniEnding.LAST_RANK] = {
    0: tr("White wins as a pawn has reached the far side"),
    1: tr("Black wins as a pawn has reached the far side"),
}
SENTENCES[MiniEnding.FIRST_CAPTURE] = {
    0: tr("White wins by the first capture"),
    1: tr("Black wins by the first capture"),
}
SENTENCES[MiniEnding.ALL_TAKEN] = {0: tr("White wins by taking every piece"), 1: tr("Black wins by taking every piece")}
SENTENCES[MiniEnding.NO_MOVE] = {0: tr("White wins as Black has no move"), 1: tr("Black wins as White has no move")}
SENTENCES[MiniEnding.STOPPED] = {None: tr("Ended before either side had won")}
STOPPED = MatchResult.of("*", SENTENCES[MiniEnding.STOPPED][None], MiniEnding.STOPPED)


class MiniBoard(chess.Board):
    """As it stands, it is won by taking every piece. Its FEN must give no right to castle or take en passant."""

    reached: MiniEnding | None = None  # by the last move. A position alone does not tell

    def goal_of(self, move: chess.Move) -> MiniEnding | None:
        """The goal that this move would reach."""
        return MiniEnding.ALL_TAKEN if self.occupied_co[not self.turn] == chess.BB_SQUARES[move.to_square] else None

    def is_variant_end(self) -> bool:
        return self.reached is not None

    def checkers_mask(self) -> chess.Bitboard:
        return chess.BB_EMPTY

    def is_into_check(self, move: chess.Move) -> bool:
        return False

    def generate_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        if not self.is_variant_end():
            yield from self.generate_pseudo_legal_moves(from_mask, to_mask)

    def push(self, move: chess.Move) -> None:
        self.reached = self.goal_of(move)
        super().push(move)
        self.ep_square = None

    def pop(self) -> chess.Move:
        self.reached = None
        return super().pop()

    def copy(self, *, stack: bool | int = True) -> Self:
        board = super().copy(stack=stack)
        board.reached = self.reached
        return board


class FirstCaptureBoard(MiniBoard):
    def goal_of(self, move: chess.Move) -> MiniEnding | None:
        return MiniEnding.FIRST_CAPTURE if self.is_capture(move) else None


class PromotionBoard(MiniBoard):
    """The pawn that arrives is written as a queen, so that other programs can read the move."""

    def goal_of(self, move: chess.Move) -> MiniEnding | None:
        return MiniEnding.LAST_RANK if move.promotion else super().goal_of(move)

    def generate_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        moves = super().generate_legal_moves(from_mask, to_mask)
        return (move for move in moves if move.promotion in (None, chess.QUEEN))


class MiniPosition(Position):
    """Without chess's shortcuts, which look for check and en passant."""

    __slots__ = ()

    def __init__(self, board: chess.Board) -> None:
        super().__init__(board)
        self.check = False

    def play(self, move: chess.Move) -> None:
        self.board.push(move)
        self.board.clear_stack()
        self.remember()


def find_move(board: chess.Board, text: str, check: bool) -> chess.Move:
    spelling = read_spelling(text)
    if board.is_variant_end():
        raise Refusal(Code.ILLEGAL_MOVE, tr("The game is over."), "goal-reached")
    if isinstance(spelling, Castling):
        raise Refusal(Code.ILLEGAL_MOVE, tr("There is no castling in a mini-game."), "no-castling")
    if isinstance(spelling, chess.Move):
        if _arrives(board, board.piece_type_at(spelling.from_square), spelling.to_square):
            spelling = chess.Move(spelling.from_square, spelling.to_square, chess.QUEEN)
        if not board.is_legal(spelling):
            raise explain.why_not_squares(board, spelling)
        return spelling
    if isinstance(spelling, Algebraic):
        could_be_a_pawn = spelling.or_b_pawn and board.pawns & chess.BB_FILE_B & board.attackers_mask(
            board.turn, spelling.target
        )
        if _arrives(board, chess.PAWN if could_be_a_pawn else spelling.piece, spelling.target):
            spelling = spelling._replace(promotion=chess.QUEEN)
    return find_spelled(board, spelling)


def _arrives(board: chess.Board, piece: chess.PieceType | None, target: chess.Square) -> bool:
    """Such a move ends the game, so it needs no letter, and any letter will do."""
    return type(board) is PromotionBoard and piece == chess.PAWN and bool(chess.BB_SQUARES[target] & chess.BB_BACKRANKS)


def can_never_meet(board: chess.Board) -> bool:
    """Only bishops are left, and the two sides' are on squares of different colours."""
    white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    shades = chess.BB_LIGHT_SQUARES, chess.BB_DARK_SQUARES
    return board.occupied == board.bishops and not any(white & shade and black & shade for shade in shades)


def result_of(position: Position) -> MatchResult | None:
    board = position.board
    assert isinstance(board, MiniBoard)
    if ending := board.reached or (None if any(board.generate_legal_moves()) else MiniEnding.NO_MOVE):
        return ended(ending, side_of(not board.turn))
    if position.occurrences >= 3:
        return draw(ChessEnding.THREEFOLD_REPETITION)
    return draw(ChessEnding.FIFTY_MOVES) if board.halfmove_clock >= 100 else None
