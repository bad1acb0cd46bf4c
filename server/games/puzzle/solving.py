"""One puzzle in play."""

from enum import StrEnum

import chess

from server.games.puzzle.mates import forces_mate_in_two, mates_in_one
from server.games.puzzle.puzzle import Puzzle


class Verdict(StrEnum):
    WRONG = "wrong"
    RIGHT = "right"
    SOLVED = "solved"


class Solving:
    __slots__ = ("_lines", "board", "hinted", "last_move", "mate_in", "puzzle", "solver", "wrong")

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.board = board = puzzle.board()
        self.solver = board.turn
        self.last_move = puzzle.last_move
        self.wrong: list[str] = []  # in SAN
        self.hinted = False  # for this move
        self._lines = [[*map(chess.Move.from_uci, each.split())] for each in puzzle.solutions]  # what is left of each
        ending = board.copy()
        for move in self._lines[0]:
            ending.push(move)
        self.mate_in = (len(self._lines[0]) + 1) // 2 if ending.is_checkmate() else None

    @property
    def solution(self) -> list[chess.Move]:
        """From here on."""
        return self._lines[0]

    def play(self, move: chess.Move) -> Verdict:
        """After a right move the opponent's answer is on the board too, and after a wrong one nothing has moved."""
        board = self.board
        lines = [line[1:] for line in self._lines if line[0] == move]
        if (lines and not all(lines)) or _gives_mate(board, move):
            self._push(move)
            return Verdict.SOLVED
        if lines:
            self._push(move)
            self._push(answer := lines[0][0])
            self._lines = [line[1:] for line in lines if line[0] == answer]
        elif self.mate_in and len(self.solution) == 3 and forces_mate_in_two(board, move):
            self._push(move)
            self._push(min(board.legal_moves, key=chess.Move.uci))  # so that a replay finds the same
            self._lines = [[min(mates_in_one(board), key=chess.Move.uci)]]
        else:
            self.wrong.append(board.san(move))
            return Verdict.WRONG
        return Verdict.RIGHT

    def _push(self, move: chess.Move) -> None:
        self.board.push(move)
        self.last_move, self.hinted = move.uci(), False


def _gives_mate(board: chess.Board, move: chess.Move) -> bool:
    after = board.copy(stack=False)
    after.push(move)
    return after.is_checkmate()
