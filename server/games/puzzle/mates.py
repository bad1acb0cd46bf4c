"""Short mates, by trying every move. The board is as it was afterwards."""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import chess

LONGEST_MATE = 4  # moves of the solver's


class Question(NamedTuple):
    """Whether a move that is not the solution's forces mate within so many moves, itself included."""

    fen: str
    is_960: bool
    move: str
    within: int
    key: str | None = None  # a solution that stops short of the mate, and must force it too


class Finding(NamedTuple):
    line: tuple[str, ...] = ()  # from the move to the mate, against the longest defence. Empty if there is none
    gave_up: bool = False


@lru_cache(maxsize=4096)  # a class tries the same moves
def examine(question: Question, most_moves: int) -> Finding:
    """The bound counts the moves that are tried and not time, so the finding is the same on any machine."""
    search = _Search(chess.Board(question.fen, chess960=question.is_960), most_moves)
    move, within = chess.Move.from_uci(question.move), question.within
    try:
        if question.key and not search.forces(chess.Move.from_uci(question.key), within):
            return Finding()
        return Finding(search.line_from(move, within) if search.forces(move, within) else ())
    except _GaveUp:
        return Finding(gave_up=True)


def mates_in_one(board: chess.Board) -> Iterator[chess.Move]:
    return _mates_among(board, _likely_checks(board))


def forces_mate_in_two(board: chess.Board, move: chess.Move) -> bool:
    return _Search(board.copy(stack=False), sys.maxsize).forces(move, 2)


def mate_in_two(board: chess.Board) -> tuple[str, ...]:
    """The moves of both sides, against the longest defence. Empty if there is none."""
    search = _Search(board.copy(stack=False), sys.maxsize)
    key = next((move for move in board.legal_moves if search.forces(move, 2)), None)
    return search.line_from(key, 2) if key else ()


class _GaveUp(Exception):
    pass


class _Search:
    """Moves that have worked elsewhere in the search are tried first, which is what makes a mate in four affordable."""

    def __init__(self, board: chess.Board, most_moves: int) -> None:
        self._board = board
        self._moves_left = most_moves
        self._known: dict[tuple[object, ...], chess.Move | None] = {}
        self._worked: list[Counter[chess.Move]] = [Counter() for _ in range(2 * LONGEST_MATE + 1)]  # by depth

    def forces(self, move: chess.Move, within: int) -> bool:
        board = self._board
        board.push(move)
        is_forced = self._is_lost(within - 1)
        board.pop()
        return is_forced

    def line_from(self, move: chess.Move, within: int) -> tuple[str, ...]:
        """For a move that `forces` has proved, so nearly all that this asks is known."""
        board, self._moves_left = self._board, sys.maxsize
        board.push(move)
        mates = {}
        for reply in [*board.legal_moves]:
            board.push(reply)
            mates[reply] = self._quickest(within - 1)
            board.pop()
        if not mates:
            return (move.uci(),)
        board.push(reply := max(mates, key=lambda each: mates[each] or (0,)))
        mate = mates[reply]
        assert mate
        return (move.uci(), reply.uci(), *self.line_from(chess.Move.from_uci(mate[1]), mate[0]))

    def _is_lost(self, within: int) -> bool:
        """For the defender, who is to move."""
        board, worked = self._board, self._worked[2 * within + 1]
        if not (replies := [*board.legal_moves]):
            return board.is_check()
        if not within:
            return False
        checks = {*_likely_checks(board)} if within > 1 else ()
        replies.sort(key=lambda reply: (worked[reply], reply in checks, board.is_capture(reply)), reverse=True)
        for reply in replies:
            board.push(reply)
            escapes = self._quickest(within) is None
            board.pop()
            if escapes:
                worked[reply] += 1
                return False
        return True

    def _quickest(self, within: int) -> tuple[int, str] | None:
        """How many moves the side to move needs to mate, and the first."""
        return next(((moves, key.uci()) for moves in range(1, within + 1) if (key := self._key(moves))), None)

    def _key(self, within: int) -> chess.Move | None:
        board = self._board
        pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
        position = (within, *pieces, board.occupied_co[chess.WHITE], board.castling_rights, board.ep_square)
        if position not in self._known:
            self._known[position] = self._find_key(within)
        return self._known[position]

    def _find_key(self, within: int) -> chess.Move | None:
        board, worked = self._board, self._worked[2 * within]
        checks = _likely_checks(board)
        self._moves_left -= 2 + len(checks)  # with the two that led here
        if self._moves_left < 0:
            raise _GaveUp
        if within == 1:
            return next(_mates_among(board, checks), None)
        for move in sorted(board.legal_moves, key=lambda move: (worked[move], move in checks), reverse=True):
            if self.forces(move, within):
                worked[move] += 1
                return move
        return None


def _mates_among(board: chess.Board, moves: list[chess.Move]) -> Iterator[chess.Move]:
    for move in moves:
        board.push(move)
        is_mate = board.is_checkmate()
        board.pop()
        if is_mate:
            yield move


def _likely_checks(board: chess.Board) -> list[chess.Move]:
    """Every legal move that gives check, and a few that do not."""
    king, own, occupied = board.king(not board.turn), board.occupied_co[board.turn], board.occupied
    assert king is not None
    diagonal = chess.BB_DIAG_ATTACKS[king][chess.BB_DIAG_MASKS[king] & occupied]
    straight = chess.BB_RANK_ATTACKS[king][chess.BB_RANK_MASKS[king] & occupied]
    straight |= chess.BB_FILE_ATTACKS[king][chess.BB_FILE_MASKS[king] & occupied]
    # These may check from anywhere: by promoting, en passant, castling, or leaving the line of a piece behind them.
    special = board.pawns & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2)
    special |= board.pawns if board.ep_square else 0
    special |= board.kings if board.castling_rights else 0
    for rays, sliders in (diagonal, board.bishops), (straight, board.rooks):
        for square in chess.scan_forward(rays & own):
            if chess.ray(king, square) & own & (sliders | board.queens) & ~chess.BB_SQUARES[square]:
                special |= chess.BB_SQUARES[square]
    knights, pawns = chess.BB_KNIGHT_ATTACKS[king], chess.BB_PAWN_ATTACKS[not board.turn][king]
    targets = (0, pawns, knights, diagonal, straight, diagonal | straight, 0)  # by type of piece
    moves = [
        move
        for move in board.generate_legal_moves(~special & own, diagonal | straight | knights)
        if chess.BB_SQUARES[move.to_square] & targets[board.piece_type_at(move.from_square) or 0]
    ]
    return [*moves, *board.generate_legal_moves(special)] if special & own else moves
