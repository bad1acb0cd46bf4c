"""A puzzle from a game in PGN, such as a chapter of a Lichess study: whose it is, what solves it, and its comments."""

import re
from collections.abc import Iterator, Mapping

import chess
import msgspec

from server.games.chess.moves import find_move
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.findings import Fault, Unplayable
from server.games.chess.pgn.written import Line, WrittenGame
from server.games.chess.record import move_number
from server.games.chess.rules import RuleSet
from server.games.puzzle.puzzle import (
    Reading,
    checked_puzzle,
    marked_as_bad,
    require_no_mate_after,
    require_short,
    require_small,
    unusable,
)
from server.games.refusal import Code, Refusal, quoted, shortened
from server.words import Words, joined, tr

_GOOD, _BAD = {"$1", "$3"}, {"$2", "$4"}  # ! and !!, ? and ??
_CODE = re.compile(r"\[%[^\[\]]*\]")
_WINNERS = {"1-0": chess.WHITE, "0-1": chess.BLACK}
_GOAL = re.compile(r"(draw|equalize) in \d+|promotion\b.*", re.IGNORECASE)  # as Lichess's Practice writes them
_SIDES = {"white": chess.WHITE, "black": chess.BLACK}
# A puzzle has no use for a result, and `_Solutions` tells of its variations.
_IGNORED_FAULTS = (Fault.NO_RESULT, Fault.OTHER_RESULT, Fault.ODD_RESULT, Fault.VARIATION_DROPPED)

_NO_PUZZLE = tr('It has no FEN tag, nor ChapterMode "gamebook", so it is a game and no puzzle.')
_TURNED_ROUND = tr(
    "The first move is taken for the opponent's, so it is played first, and the pupil has the other side."
)
_WHICH_SIDE = tr(
    'Nothing says which side the pupil has. Add [Orientation "white"] or [Orientation "black"], '
    "or export the study with ?orientation=true."
)
_HAS_NO_MOVE = {
    chess.WHITE: tr("Its Orientation gives the pupil White, who has no move in it."),
    chess.BLACK: tr("Its Orientation gives the pupil Black, who has no move in it."),
}
_LAST_MOVE = tr("The last move is the opponent's, so the puzzle ends before it.")
_UNMARKED = tr("Variations that are not marked ! are left out, so their moves are wrong unless they mate as quickly.")
_OPPONENTS = tr("Variations at the opponent's moves are left out.")
_UNSOUND = tr(
    "A variation is left out, as it cannot be played, is too long, or has a move marked ? or one that allows mate."
)
_REPLACED = tr("A move of the main line is marked ?, so the variation marked ! is the solution.")


def puzzle_in(game: WrittenGame) -> Reading:
    """A refusal names the chapter, since whoever has exported a study knows that and not its line."""
    try:
        return _read(game)
    except Refusal as refusal:
        name = game.charset.legible(game.tags.get("ChapterName") or game.tags.get("Event", "").rpartition(": ")[2])
        why = joined(": ", [quoted(name), refusal.message]) if name.strip("? ") else refusal.message
        raise Refusal(Code.BAD_ARGUMENT, why, refusal.reason) from None


def _read(game: WrittenGame) -> Reading:
    if not (game.tags.get("FEN") or game.tags.get("ChapterMode", "").lower() == "gamebook"):
        raise unusable("no-puzzle", _NO_PUZZLE)
    try:
        setup, moves, findings = check(game)
    except Unplayable as unplayable:
        raise unusable(unplayable.finding.reason, unplayable.finding.text) from None
    if setup.facts["rules"] == RuleSet.CAPTURE:
        raise unusable("other-rules", tr("It is not under the rules of standard chess."))
    require_short(moves[1:])
    tags, is_960 = setup.facts["imported"]["tags"], setup.facts["rules"] == RuleSet.CHESS960
    board, found = chess.Board(setup.facts["fen"], chess960=is_960), _Solutions(game)
    task, oriented = found.comment(game.main, 0), _SIDES.get(tags.get("Orientation", "").strip().lower())
    end = board.copy()
    for move in moves:
        end.push_uci(move)
    _require_no_other_goal(end, tags.get("Termination", ""))
    solver = _solver(board, end, game.main, tags, bool(task)) if oriented is None else oriented
    if first := int(bool(moves) and solver != board.turn):
        if len(moves) == 1:
            raise unusable("solver-has-no-move", _HAS_NO_MOVE[solver])
        found.remark_on_opponents_variations(game.main, 1)
        found.remarks += [_TURNED_ROUND] * (oriented is None)
        task = f"{task} {found.comment(game.main, 1)}".strip()
        board.push_uci(moves[0])
    solution, *others = found.lines(game.main, first, board.copy(stack=False))
    title = tags.get("ChapterName") or " ".join(filter(None, (tags[each].strip("?") for each in ("Event", "White"))))
    puzzle = checked_puzzle(setup.facts["fen"], [solution], title, after=moves[0] if first else None, is_960=is_960)
    puzzle = msgspec.structs.replace(puzzle, task=task, alternatives=[*map(" ".join, others)], comments=found.comments)
    require_small(puzzle)
    remarks = [each.text for each in findings if each.reason not in _IGNORED_FAULTS]
    return Reading(puzzle, [*remarks, *dict.fromkeys(found.remarks)])


def _require_no_other_goal(end: chess.Board, termination: str) -> None:
    if _GOAL.fullmatch(termination) and not (end.is_game_over() or any(move.promotion for move in end.move_stack)):
        why = tr('Its goal, "{goal}", is to be played out against a computer, and no line meets it.')
        raise unusable("other-goal", why.filled(goal=shortened(termination)))


def _solver(board: chess.Board, end: chess.Board, main: Line, tags: Mapping[str, str], has_task: bool) -> chess.Color:
    """Where no tag says. It is whoever moves first, unless the line shows that to be the loser."""
    first, result = board.turn, tags["Result"]
    if end.is_checkmate():
        return not end.turn
    if len(end.move_stack) < 2:
        return first
    # A lesson ends with the pupil's move, as a rule, and Lichess exports its Orientation only on request.
    if tags.get("ChapterMode", "").lower() == "gamebook" and end.turn == first and not end.is_game_over():
        if has_task and result not in _WINNERS:
            raise unusable("which-side", _WHICH_SIDE)
        return _WINNERS.get(result, not first)
    if has_task:  # it is set to the side to move
        return first
    if _is_marked(main, 1, _BAD):
        return first if any(_is_marked(each, 1, _GOOD) for each in _variations(main, 1)) else not first
    is_hopeless = board.has_insufficient_material(first) and not end.is_game_over() and result != "1/2-1/2"
    return not first if end.turn == first and (is_hopeless or _WINNERS.get(result) is (not first)) else first


class _Solutions:
    """Walks the main line, and the variations that are marked as good."""

    def __init__(self, game: WrittenGame) -> None:
        self._game = game
        self.comments: dict[str, str] = {}  # as in `Puzzle`
        self.remarks: list[Words] = []

    def comment(self, line: Line, ply: int) -> str:
        texts = [note[1:] for note in line.notes.get(ply, ()) if isinstance(note, str) and note[0] == "{"]
        return " ".join(self._game.charset.legible(_CODE.sub(" ", " ".join(texts)).replace("\n", " ")).split())

    def remark_on_opponents_variations(self, line: Line, ply: int) -> None:
        self.remarks += [_OPPONENTS] * any(_variations(line, ply))

    def lines(self, line: Line, skipped: int, board: chess.Board) -> list[list[str]]:
        """The solutions that it holds, its own first. The solver is to move, and the board's stack led here."""
        solver, others = board.turn, list[list[str]]()
        for ply, text in enumerate(line.moves[skipped:], skipped + 1):
            move, comment = find_move(board, text, check=True), self.comment(line, ply)
            if board.turn == solver:
                # Those on a variation's first move are its siblings, and have been seen to.
                good = self._good_variations(line, ply, board) if ply > 1 or line is self._game.main else []
                self._keep_comment(board, move, comment)
                if _is_marked(line, ply, _BAD):
                    if not good:
                        raise marked_as_bad(_named(board, move))
                    self.remarks.append(_REPLACED)
                    return good + others
                others += good
            else:
                self.remark_on_opponents_variations(line, ply)
                if ply == len(line.moves):
                    self._end_before(board, move, comment)
                    break
                self._keep_comment(board, move, comment)
            board.push(move)
            require_short(board.move_stack)
        if board.move_stack:
            require_no_mate_after(board)
        return [[move.uci() for move in board.move_stack], *others]

    def _good_variations(self, line: Line, ply: int, board: chess.Board) -> list[list[str]]:
        good = []
        for variation in _variations(line, ply):
            earlier = len(self.comments)
            try:
                if _is_marked(variation, 1, _GOOD):
                    good += self.lines(variation, 0, board.copy())
                else:
                    self.remarks.append(_UNMARKED)
                    self._keep_comment(
                        board, find_move(board, variation.moves[0], check=True), self.comment(variation, 1)
                    )
            except Refusal:
                self.remarks.append(_UNSOUND)
                while len(self.comments) > earlier:  # they would praise a move that is now wrong
                    self.comments.popitem()
        return good

    def _keep_comment(self, board: chess.Board, move: chess.Move, comment: str) -> None:
        if comment:
            self.comments[_path(*board.move_stack, move)] = comment

    def _end_before(self, board: chess.Board, move: chess.Move, comment: str) -> None:
        """A comment on the opponent's last move, such as "Stalemate!", goes with the solver's."""
        self.remarks.append(_LAST_MOVE)
        if comment:
            path = _path(*board.move_stack)
            self.comments[path] = f"{self.comments.get(path, '')} {_named(board, move)}: {comment}".strip()


def _variations(line: Line, ply: int) -> Iterator[Line]:
    """The other moves in place of that one. PGN may nest them, each in the one before."""
    for note in line.notes.get(ply, ()):
        if isinstance(note, Line) and note.moves:
            yield note
            yield from _variations(note, 1)


def _is_marked(line: Line, ply: int, marks: set[str]) -> bool:
    return any(note in marks for note in line.notes.get(ply, ()) if isinstance(note, str))


def _named(board: chess.Board, move: chess.Move) -> str:
    return f"{move_number(board.ply())} {board.san(move)}"


def _path(*moves: chess.Move) -> str:
    return " ".join(move.uci() for move in moves)
