"""A board in play, with what the rules must remember of its past."""

from typing import Self

import chess

from server.games.chess.shortcuts import in_check, push


class Position:
    """Change the board only through `play`. It has no move stack, unless it `keeps_moves` for an engine."""

    __slots__ = ("_seen", "board", "check", "keeps_moves")

    def __init__(self, board: chess.Board, *, can_repeat: bool = True) -> None:
        """Without `can_repeat` nothing is remembered, for rules that let a game go round in circles for ever."""
        self.board = board
        self.check = in_check(board)
        self.keeps_moves = False
        # Since the last capture or pawn move, which no position can be repeated across.
        self._seen = [_key(board)] if can_repeat else None

    @property
    def occurrences(self) -> int:
        return self._seen.count(self._seen[-1]) if self._seen else 1

    def play(self, move: chess.Move) -> None:
        """A legal one."""
        board = self.board
        if self.keeps_moves:
            board.push(move)
            if not board.halfmove_clock:
                board.clear_stack()
        else:
            push(board, move)
        self.check = in_check(board)
        self.remember()

    def remember(self) -> None:
        if self._seen:
            if not self.board.halfmove_clock:
                self._seen.clear()
            self._seen.append(_key(self.board))

    def after(self, move: chess.Move) -> Self:
        position = type(self)(self.board.copy(stack=False))
        position._seen = self._seen and self._seen.copy()
        position.play(move)
        return position


def _key(board: chess.Board) -> tuple[int, ...]:
    """What must be the same for a repetition, but for the pawns."""
    return (
        board.occupied_co[False], board.knights, board.bishops, board.rooks, board.queens, board.kings, board.turn,
        board.castling_rights, board.ep_square is not None and board.has_legal_en_passant(),
    )  # fmt: skip
