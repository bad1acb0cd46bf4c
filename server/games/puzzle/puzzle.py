"""A puzzle, and its one stored spelling."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import chess
import msgspec

from server.games.chess.moves import find_move
from server.games.chess.rules import RuleSet
from server.games.chess.setup import checked_fen
from server.games.chess.shortcuts import in_check
from server.games.puzzle.mates import mates_in_one
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.words import Words, joined, tr, trn

LONGEST_SOLUTION = 99  # half-moves
LONGEST_TITLE = 100
LARGEST_PUZZLE = 50_000  # characters, with its comments and other solutions


class Puzzle(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    fen: str  # with the solver to move
    solutions: Sequence[str]  # each is the moves of both sides in UCI spelling, and ends with one of the solver's
    title: str = ""
    last_move: str | None = None  # the opponent's, that led here
    is_960: bool = False
    task: str = ""
    alternatives: Sequence[str] = ()  # like `solutions`, but a pupil's work stays when they change
    comments: Mapping[str, str] = {}  # each by the moves up to the one that it is about, which may be a wrong one
    mate_in: int | None = None  # if the solutions give only the first move

    @classmethod
    def from_part(cls, part: str) -> Self:
        return msgspec.json.decode(part, type=cls)

    @property
    def part(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def fingerprint(self) -> str:
        """The same for the same position and solutions, whatever the title, the pack or the move counters."""
        return hashlib.sha256(" ".join([*self.fen.split()[:4], *sorted(self.solutions)]).encode()).hexdigest()[:32]

    def board(self) -> chess.Board:
        return chess.Board(self.fen, chess960=self.is_960)

    def after(self, solution: str) -> chess.Board:
        board = self.board()
        for move in solution.split():
            board.push(chess.Move.from_uci(move))
        return board


class Reading(NamedTuple):
    """What was made of an entry in a file."""

    puzzle: Puzzle
    remarks: Sequence[Words] = ()  # on what of it is left out, or not taken as it stands


def unusable(reason: str, why: Words) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, why, reason)


def require_short(moves: Sequence[object]) -> None:
    if len(moves) > LONGEST_SOLUTION:
        why = trn("A solution has at most {most} half-move.", "A solution has at most {most} half-moves.")
        raise unusable("long-solution", why.filled(most=LONGEST_SOLUTION))


def require_small(puzzle: Puzzle) -> None:
    if len(puzzle.part) > LARGEST_PUZZLE:
        why = trn(
            "With its comments and variations it has over {most} character.",
            "With its comments and variations it has over {most} characters.",
        )
        raise unusable("puzzle-too-large", why.filled(most=LARGEST_PUZZLE))


def require_no_mate_after(board: chess.Board) -> None:
    """The solver has just made the last move of a solution."""
    if mate := next(mates_in_one(board), None):
        why = tr("The pupil would have to walk into mate: after the solution comes {move}.", move=board.san(mate))
        raise unusable("walks-into-mate", why)


def marked_as_bad(move: str) -> Refusal:
    return unusable("marked-as-bad", tr("The pupil would have to play {move}, which is marked as bad.", move=move))


def checked_board(fen: str, *, is_960: bool) -> chess.Board:
    return chess.Board(checked_fen(RuleSet.CHESS960 if is_960 else RuleSet.STANDARD, fen), chess960=is_960)


def checked_puzzle(
    fen: str, solutions: Sequence[Sequence[str]], title: str = "", *, after: str | None = None, is_960: bool = False
) -> Puzzle:
    """From moves in any spelling. `after` is a move of the opponent's that is played first."""
    board = checked_board(fen, is_960=is_960)
    last_move = play_out(board, [after])[0] if after else None
    if not (solutions and all(solutions)):
        raise unusable("no-solution", tr("It has no solution."))
    require_short(max(solutions, key=len))
    lines = [play_out(board.copy(stack=False), moves) for moves in solutions]
    spelled = dict.fromkeys(" ".join(line if len(line) % 2 else line[:-1]) for line in lines)
    return Puzzle(board.fen(), [*spelled], " ".join(printable(title).split())[:LONGEST_TITLE], last_move, is_960)


def composed(fen: str, moves: Sequence[str], *, is_960: bool = False) -> Puzzle:
    """From a teacher's line. If the side that begins it is mated, the pupil gets the other."""
    puzzle = checked_puzzle(fen, [moves], is_960=is_960)
    if len(moves) % 2 == 0:  # the last move has been left out
        for_the_other = checked_puzzle(fen, [moves[1:]], after=moves[0], is_960=is_960)
        if for_the_other.after(for_the_other.solutions[0]).is_checkmate():
            return for_the_other
    require_no_mate_after(puzzle.after(puzzle.solutions[0]))
    return puzzle


def play_out(board: chess.Board, moves: Sequence[str]) -> list[str]:
    """Plays moves in any spelling on the board, and returns them in UCI."""
    spelled = []
    for text in moves:
        try:
            board.push(move := find_move(board, text, in_check(board)))
        except Refusal as refusal:
            move_text = printable(text)[:40]
            why = [refusal.message] if refusal.code is Code.ILLEGAL_MOVE else []
            message = joined(" ", [tr('"{move}" cannot be played.', move=move_text), *why])
            raise Refusal(refusal.code, message, "bad-move", move=move_text) from None
        spelled.append(move.uci())
    return spelled
