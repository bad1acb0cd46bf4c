"""One puzzle in play. It makes no long search itself: it says which is needed, and is told what that has found."""

from collections.abc import Sequence
from enum import StrEnum

import chess

from server.games.puzzle.mates import LONGEST_MATE, Question, forces_mate_in_two, mates_in_one
from server.games.puzzle.puzzle import Puzzle


class Verdict(StrEnum):
    WRONG = "wrong"
    RIGHT = "right"
    SOLVED = "solved"


class Solving:
    __slots__ = ("_lines", "_spare", "board", "hinted", "last_move", "mate_in", "puzzle", "solver", "wrong")

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.board = board = puzzle.board()
        self.solver = board.turn
        self.last_move = puzzle.last_move
        self.wrong: list[str] = []  # in SAN
        self.hinted = False  # for this move
        # What is left of each.
        self._lines = [[*map(chess.Move.from_uci, each.split())] for each in (*puzzle.solutions, *puzzle.alternatives)]
        self._spare = 0  # moves in hand, after the solver has found a quicker mate than was asked for
        self.mate_in = self._moves_to_mate() or puzzle.mate_in

    @property
    def solution(self) -> list[chess.Move]:
        """From here on."""
        return self._lines[0]

    @property
    def is_begun(self) -> bool:
        return bool(self.board.move_stack or self.wrong or self.hinted)

    def comment_after(self, *moves: chess.Move) -> str | None:
        """The author's, on the last of these if they are played from here, or with none on the move that led here."""
        path = " ".join(move.uci() for move in (*self.board.move_stack, *moves))
        return self.puzzle.comments.get(path) if path else None

    def expects(self, move: chess.Move) -> bool:
        return any(line[0] == move for line in self._lines)

    def question_about(self, move: chess.Move) -> Question | None:
        """None if it is right or wrong with no search."""
        if self.expects(move) or _ends_in_mate(self.board, [move]):
            return None
        asked = self.board.fen(), self.puzzle.is_960, move.uci()
        if within := self._moves_to_mate():
            return Question(*asked, within) if 1 < within <= LONGEST_MATE else None
        if len(self.solution) > 1:
            return None
        stated = self.puzzle.mate_in or 0
        return Question(*asked, stated if 2 < stated <= LONGEST_MATE else 2, self.solution[0].uci())

    def play(self, move: chess.Move, to_mate: Sequence[chess.Move] = ()) -> Verdict:
        """After a right move the opponent's answer is on the board too, and after a wrong one nothing has moved.

        `to_mate` is what follows the move, if a search has found that it forces mate.
        """
        lines = [line[1:] for line in self._lines if line[0] == move]
        if to_mate and (within := self._moves_to_mate()):
            lines, self._spare = [[*to_mate]], within - 1 - len(to_mate) // 2
        elif to_mate:
            lines = [[]]  # only the key was asked for
        if (lines and not lines[0]) or _ends_in_mate(self.board, [move]):
            self._push(move)
            return Verdict.SOLVED
        if not lines:
            self.wrong.append(self.board.san(move))
            return Verdict.WRONG
        self._push(move)
        self._push(answer := lines[0][0])
        self._lines = [line[1:] for line in lines if line[:1] == [answer]]
        return Verdict.RIGHT

    def _moves_to_mate(self) -> int | None:
        return (len(self.solution) + 1) // 2 + self._spare if _ends_in_mate(self.board, self.solution) else None

    def _push(self, move: chess.Move) -> None:
        self.board.push(move)
        self.last_move, self.hinted = move.uci(), False


class SolvingByVersion1(Solving):
    """Another move was right only two moves from the end of a mate, and its step did not say what followed."""

    __slots__ = ()

    def question_about(self, move: chess.Move) -> None:
        return None

    def play(self, move: chess.Move, to_mate: Sequence[chess.Move] = ()) -> Verdict:
        board = self.board.copy(stack=False)
        if self.mate_in and len(self.solution) == 3 and not self.expects(move) and forces_mate_in_two(board, move):
            board.push(move)
            if answer := min(board.legal_moves, key=chess.Move.uci, default=None):
                board.push(answer)
                to_mate = [answer, min(mates_in_one(board), key=chess.Move.uci)]
        return super().play(move, to_mate)


def _ends_in_mate(board: chess.Board, moves: Sequence[chess.Move]) -> bool:
    after = board.copy(stack=False)
    for move in moves:
        after.push(move)
    return after.is_checkmate()
