"""What the course shows."""

from collections.abc import Mapping, Sequence
from typing import Literal

import chess
from msgspec import UNSET, Struct, UnsetType, to_builtins

from server.games.layout import wrapped
from server.games.learn.exercise import Exercise, Goal, after
from server.games.learn.frames import Frame, frame, played_out
from server.games.learn.goals import clues
from server.games.learn.stages import STAGES, TASKS, example
from server.games.learn.trial import Judged, Trial
from server.games.views import Style, View, Worded
from server.words import Words, tr, trn


class LessonFacts(Struct, kw_only=True):
    pack: str
    exercise: int
    total: int
    stage: str
    goal: Goal
    task: Words
    fen: str
    turn: Literal["white"] = "white"
    made: int  # moves
    tries: int  # wrong ones
    stars: Sequence[str] | UnsetType = UNSET
    par: int | UnsetType = UNSET
    result: None = None  # a Result view follows if there is one


class LessonOnPage(Struct):
    """Beside the facts."""

    title: Words
    rule: Words
    opens_stage: bool
    example: Sequence[Frame]
    frame: Frame
    legal: Sequence[str]


class LessonTry(Struct):
    verdict: Judged
    played: str
    why: Words | None  # a wrong move is wrong
    earned: int | None  # stars, by the move that solves it
    frames: Sequence[Frame]


class LessonHint(Struct):
    hint: str  # the square of the piece to move, or the whole move
    hint_text: Words


class AnswerMove(Struct):
    move: str
    san: str


class LessonAnswer(Struct):
    solution: Sequence[AnswerMove]
    frames: Sequence[Frame]


class LessonPicture(Struct):
    """For the teacher, beside the answer."""

    fen: str
    last_move: str | None
    stars: Sequence[str]
    task: Words


class LessonView:
    """The exercise as it stands. The stage's rule and example come first if it `opens_stage`."""

    __slots__ = ("_board", "_facts", "_is_over", "_opens_stage")

    def __init__(self, facts: LessonFacts, board: chess.Board, *, opens_stage: bool, is_over: bool) -> None:
        self._facts, self._board, self._opens_stage, self._is_over = facts, board, opens_stage, is_over

    def lines(self, style: Style) -> Sequence[str]:
        facts, now = self._facts, frame(self._board)
        heading = tr("Exercise {number} of {total}: {stage}", number=facts.exercise, total=facts.total)
        lines = [*(ExampleView(facts.stage).lines(style) if self._opens_stage else ())]
        lines += [str(heading.filled(stage=STAGES[facts.stage].title)), *_drawn(now, style)]
        if self._is_over:
            return lines
        if now.stars:
            lines += [f"stars: {' '.join(now.stars)}", f"par: {facts.par}"]
        elif now.last_move:
            lines.append(str(tr("Black has just played {move}.", move=now.last_move)))
        return [*lines, *wrapped(f"task: {facts.task}")]

    def fields(self) -> Mapping[str, object]:
        return _plain(self._facts)

    def page_fields(self) -> Mapping[str, object]:
        name, legal = self._facts.stage, [move.uci() for move in self._board.legal_moves]
        stage, now = STAGES[name], frame(self._board, clues(self._facts.goal, self._board))
        more = LessonOnPage(stage.title, stage.rule, self._opens_stage, example(name), now, legal)
        return {**self.fields(), **_plain(more)}


class ExampleView:
    """The board before and after, side by side."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = name

    def lines(self, style: Style) -> Sequence[str]:
        stage, (first, *_, last) = STAGES[self._name], example(self._name)
        boards = [f"{one:23}{other}" for one, other in zip(_drawn(first, style), _drawn(last, style), strict=True)]
        heading = tr("An example, before and after {moves}:", moves=stage.moves)
        return [*wrapped(stage.rule), *_worth(self._name), *wrapped(heading), *boards]

    def fields(self) -> Mapping[str, object]:
        return {"rule": str(STAGES[self._name].rule), "example": to_builtins(example(self._name))}


class _Illustrated(Worded):
    """Its lines, with a board below them."""

    __slots__ = ("_frame",)

    def __init__(self, value: Struct, lines: Sequence[Words], shown: Frame | None) -> None:
        super().__init__(value, lambda _: [row for line in lines for row in wrapped(line)])
        self._frame = shown

    def lines(self, style: Style) -> Sequence[str]:
        return [*super().lines(style), *(_drawn(self._frame, style) if self._frame else ())]


def facts_of(trial: Trial, pack: str, number: int, total: int) -> LessonFacts:
    exercise, now = trial.exercise, frame(trial.board)
    facts = LessonFacts(
        pack=pack, exercise=number, total=total, stage=exercise.stage, goal=exercise.goal, task=TASKS[exercise.goal],
        fen=now.fen, made=trial.made, tries=trial.wrong,
    )  # fmt: skip
    if exercise.goal is Goal.STARS:
        facts.stars, facts.par = now.stars, exercise.par
    return facts


def tried(value: LessonTry, number: int) -> View:
    lines: list[Words] = [f"verdict: {value.verdict}"]
    if value.why:
        return _Illustrated(value, [*lines, value.why], next(each for each in value.frames if each.shapes))
    if value.earned:
        solved = trn("You earn {count} star for exercise {number}.", "You earn {count} stars for exercise {number}.")
        lines.append(solved.filled(count=value.earned, number=number))
    return Worded(value, lambda _: lines)


def hint(move: chess.Move, *, is_whole: bool) -> View:
    source, target = chess.square_name(move.from_square), chess.square_name(move.to_square)
    text = tr("Move from {source} to {target}.") if is_whole else tr("Move the piece on {source}.")
    value = LessonHint(move.uci() if is_whole else source, text.filled(source=source, target=target))
    return Worded(value, lambda _: [f"hint: {value.hint_text}"])


def answer(board: chess.Board, way: Sequence[chess.Move]) -> View:
    frames, moves = played_out(board, way), []
    for move in way:
        moves.append(AnswerMove(move.uci(), board.san(move)))
        board = after(board, move)
    line = tr("The solution: {moves}", moves=" ".join(each.san for each in moves))
    return Worded(LessonAnswer(moves, frames), lambda _: [line])


def picture(part: str) -> Sequence[View]:
    exercise = Exercise.from_part(part)
    start = frame(exercise.board())
    shown = LessonPicture(start.fen, start.last_move, start.stars, TASKS[exercise.goal])
    return [_Illustrated(shown, [shown.task], start), answer(exercise.board(), exercise.moves)]


def status(facts: LessonFacts) -> View:
    keys = "pack", "exercise", "total", "stage", "turn", "fen"
    return Worded(facts, lambda _: [f"{key}: {getattr(facts, key)}" for key in keys])


def _worth(stage: str) -> list[str]:
    line = tr("A pawn is worth 1, a knight or bishop 3, a rook 5 and a queen 9.")
    return wrapped(line) if stage == "worth" else []


def _plain(value: Struct) -> Mapping[str, object]:
    fields: Mapping[str, object] = to_builtins(value, enc_hook=str)
    return fields


def _drawn(shown: Frame, style: Style) -> list[str]:
    """With the files and ranks in every style, since a beginner cannot name a square without them.

    A `!` follows each square that an arrow or a circle warns of.
    """
    board = chess.Board(shown.fen)
    marked = {name for each in shown.shapes if each.look != "good" for name in (each.source, each.to)}

    def sign(name: str) -> str:
        if piece := board.piece_at(chess.parse_square(name)):
            return piece.unicode_symbol() if style is Style.UNICODE else piece.symbol().swapcase()
        return "*" if name in shown.stars else "."

    def row(rank: str) -> str:
        names = [file + rank for file in chess.FILE_NAMES]
        return "".join([f"{rank} ", *(sign(name) + ("!" if name in marked else " ") for name in names)]).rstrip()

    return [*map(row, reversed(chess.RANK_NAMES)), " ".join([" ", *chess.FILE_NAMES])]
