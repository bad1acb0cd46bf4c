"""A teacher's changes to a puzzle, and what of its other solutions and comments then still fits."""

from collections.abc import Sequence
from typing import NamedTuple

import chess
from msgspec import Struct
from msgspec.structs import replace

from server.games.chess.record import move_number
from server.games.puzzle.puzzle import (
    LONGEST_TITLE,
    Puzzle,
    checked_puzzle,
    composed,
    require_no_mate_after,
    require_small,
    unusable,
)
from server.games.refusal import shortened
from server.games.text import printable
from server.words import Words, tr

LONGEST_TASK = 1000  # characters that are typed. A file's may be longer
MOST_LINES = 100

_TOO_MANY = tr("A puzzle that is changed here has at most {most} solutions.", most=MOST_LINES)
_TOO_LONG = tr("A title has at most {title} characters, and a task {task}.", title=LONGEST_TITLE, task=LONGEST_TASK)
_NEVER_REACHED = tr("{moves} is left out. A further solution must branch off at one of the pupil's moves.")
_AFRESH = tr("Without one of its solutions it is a new puzzle, which pupils solve afresh.")
_COMMENT_GOES = tr('The comment on {move} no longer fits, and is left out: "{comment}"')


class Draft(Struct, frozen=True, forbid_unknown_fields=True):
    """What is None stays as it is."""

    title: str | None = None
    task: str | None = None
    lines: Sequence[str] | None = None  # the solution, and then those that are right too. Spaces part the moves


class Revision(NamedTuple):
    puzzle: Puzzle
    new_lines: Sequence[Sequence[str]]  # for an engine to check
    losses: Sequence[Words]


def lines_of(puzzle: Puzzle) -> list[str]:
    return [*puzzle.solutions, *puzzle.alternatives]


def notation(puzzle: Puzzle, line: str) -> str:
    return puzzle.board().variation_san(map(chess.Move.from_uci, line.split()))


def drafted(fen: str, is_960: bool, draft: Draft) -> Revision:
    first, *others = draft.lines or [""]
    puzzle = composed(fen, first.split(), is_960=is_960)
    if puzzle.last_move:  # the pupil has the other side, so the lines begin a move later
        parted = [each.partition(" ") for each in others]
        if any(move != first.split()[0] for move, _, _ in parted):
            raise unusable("which-side", tr("The solutions do not agree on which side the pupil has."))
        others = [rest for _, _, rest in parted]
    revision = revised(puzzle, replace(draft, lines=[*puzzle.solutions, *others]))
    return revision._replace(new_lines=[each.split() for each in lines_of(revision.puzzle)])


def revised(old: Puzzle, draft: Draft) -> Revision:
    puzzle, losses = (old, []) if draft.lines is None else _with_lines(old, draft.lines)
    title, task = _text(draft.title, old.title, LONGEST_TITLE), _text(draft.task, old.task, LONGEST_TASK)
    require_small(puzzle := replace(puzzle, title=title, task=task))
    return Revision(puzzle, [each.split() for each in lines_of(puzzle) if each not in lines_of(old)], losses)


def _text(typed: str | None, old: str, longest: int) -> str:
    if typed is None:
        return old
    if len(text := printable(" ".join(typed.split()))) > longest:
        raise unusable("text-too-long", _TOO_LONG)
    return text


def _with_lines(old: Puzzle, given: Sequence[str]) -> tuple[Puzzle, list[Words]]:
    if len(given) > MOST_LINES:
        raise unusable("too-many-solutions", _TOO_MANY)
    lines, losses = list[str](), list[Words]()
    for line in checked_puzzle(old.fen, [each.split() for each in given], is_960=old.is_960).solutions:
        if all(_branches_at_solver(line, earlier) for earlier in lines):
            require_no_mate_after(old.after(line))
            lines.append(line)
        else:
            losses.append(_NEVER_REACHED.filled(moves=notation(old, line)))
    # Pupils' work is kept under `solutions`, so those stay for as long as they are all right and one of them leads.
    stays = lines[0] in old.solutions and {*old.solutions} <= {*lines}
    solutions = [each for each in lines if each in old.solutions] if stays else lines[:1]
    if not stays and lines[0] == old.solutions[0]:  # nobody would expect that while the first is the same
        losses.append(_AFRESH)
    was_right, is_right, comments = _paths(lines_of(old)), _paths(lines), {}
    for path, comment in old.comments.items():
        before, _, last = path.rpartition(" ")
        # Praise for a move that is now wrong would mislead, as would blame for one that is now right.
        if before in is_right and (path in was_right) == (path in is_right):
            comments[path] = comment
        else:
            board = old.after(before)
            move = f"{move_number(board.ply())} {board.san(chess.Move.from_uci(last))}"
            losses.append(_COMMENT_GOES.filled(move=move, comment=shortened(comment)))
    alternatives = [each for each in lines if each not in solutions]
    mate_in = old.mate_in if stays else None
    return replace(
        old, solutions=solutions, alternatives=alternatives or (), comments=comments, mate_in=mate_in
    ), losses


def _branches_at_solver(line: str, earlier: str) -> bool:
    """The opponent answers as in the earlier line, and the puzzle ends where that does, so no other branch is met."""
    pairs = zip(line.split(), earlier.split(), strict=False)
    return next((ply % 2 == 0 for ply, (one, other) in enumerate(pairs) if one != other), False)


def _paths(lines: Sequence[str]) -> set[str]:
    """Every beginning of one, the empty one too."""
    return {" ".join(moves[:count]) for moves in map(str.split, lines) for count in range(len(moves) + 1)}
