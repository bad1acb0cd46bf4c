"""A pupil at one exercise."""

from enum import StrEnum

import chess

from server.games.learn.exercise import Exercise, Goal, after, stars_on
from server.games.learn.frames import circles, frame
from server.games.learn.goals import Fault, fault_of
from server.games.learn.stars import shortest_way
from server.words import tr

MOST_EARNED = 3
_SLIPS_FOR_TWO = 2


class Judged(StrEnum):
    WRONG = "wrong"
    RIGHT = "right"
    SOLVED = "solved"


class Trial:
    __slots__ = ("board", "exercise", "hinted", "made", "wrong")

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.wrong = 0
        self.hinted = False
        self.begin_again()

    def begin_again(self) -> None:
        """Wrong tries and a hint still count."""
        self.board = self.exercise.board()
        self.made = 0

    def play(self, move: chess.Move) -> tuple[Judged, Fault | None]:
        """After a wrong move the exercise stands at its start."""
        if self.exercise.goal is Goal.STARS:
            fault = self._dead_end(after(self.board, move))
        else:
            fault = fault_of(self.exercise.goal, self.board, move)
        if fault:
            self.wrong += 1
            self.begin_again()
            return Judged.WRONG, fault
        self.board = after(self.board, move)
        self.made += 1
        return Judged.RIGHT if stars_on(self.board) else Judged.SOLVED, None

    @property
    def earned(self) -> int:
        """A slip is a move over par, a wrong try, or taking hints."""
        slips = self.made - self.exercise.par + self.wrong + self.hinted
        return MOST_EARNED - (slips > 0) - (slips > _SLIPS_FOR_TWO)

    def way_on(self) -> list[chess.Move]:
        """A shortest one, from the position on the board."""
        return (self.made and self._way_from(self.board)) or self.exercise.moves

    def _way_from(self, board: chess.Board) -> list[chess.Move] | None:
        # A pawn that has passed a star could come back for it as a queen, which would only puzzle a beginner.
        return shortest_way(board, may_promote=any(move.promotion for move in self.exercise.moves))

    def _dead_end(self, board: chess.Board) -> Fault | None:
        """Only a pawn's move cannot be taken back, so no other needs the search."""
        if board.pawns == self.board.pawns or self._way_from(board) is not None:
            return None
        why = tr("Now you cannot get every star. A pawn never goes back.")
        return Fault(why, [frame(board, circles(stars_on(board), "bad"))])
