"""A way through the course. A step is a move in UCI, `hint`, `again`, `skip`, `exercise NUMBER` or `end`."""

import textwrap
from collections.abc import Sequence

from server.games.chess.spelling import looks_like_a_move
from server.games.interface import (
    Answer,
    Attempt,
    Game,
    GameCommand,
    Manual,
    Origin,
    Outcome,
    PackRules,
    Setup,
    Shelf,
    ShelfCommand,
    Supplies,
    by_name,
)
from server.games.learn import views
from server.games.learn.course_map import best_for, list_stages
from server.games.learn.exercise import Exercise, Goal
from server.games.learn.frames import frame
from server.games.learn.illegal import read_move
from server.games.learn.trial import Judged, Trial
from server.games.packs import find_pack, no_such_pack
from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.games.views import Result, Text, View
from server.words import tr, trn

BUILT_IN = "Learn"

_MANUAL = Manual(
    "start learn [NUMBER]",
    tr("learn how the pieces move"),
    tr(
        "A course for someone who has never played. It begins at the first exercise that you have not solved. You "
        "have the small letters, and a star is `*`. Type a move as its two squares, such as `d2d6`. You earn three "
        "stars for the shortest way with no wrong try and no hint. `par` is how many moves that takes."
    ),
)


def _task_of(part: str) -> str:
    return Exercise.from_part(part).fingerprint


def _after_the_pack(shelf: Shelf, arguments: str) -> str:
    """There is only one pack, so it may be named or not."""
    head, _, last = (text := " ".join(arguments.split())).rpartition(" ")
    return "" if find_pack(shelf, text) else last if find_pack(shelf, head) else text


def _read_number(word: str, total: int) -> int:
    number = whole_number(word)
    if number is None or not 1 <= number <= total:
        message = tr('The course has exercises 1 to {total}, and no exercise "{number}".', total=total)
        raise Refusal(Code.BAD_ARGUMENT, message.filled(number=shortened(word)), "no-such-exercise")
    return number


class LearnGame(Game):
    __slots__ = ("_course", "_is_untouched", "_number", "_pack", "_skipped", "_solved", "_trial")

    kind = "learn"
    manual = _MANUAL
    shelf_commands = (ShelfCommand(Manual("stages", tr("show the course, and your stars")), list_stages),)

    def __init__(self, origin: Origin) -> None:
        assert origin.material is not None
        self._course = origin.material
        self._pack: str = origin.facts["pack"]
        self._solved = self._skipped = 0
        self.result = None
        self._enter(origin.facts["exercise"])

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        if (name := next(iter(supplies.shelf), None)) is None:
            raise no_such_pack(BUILT_IN, "packs")
        parts, word = supplies.shelf[name].parts, _after_the_pack(supplies.shelf, arguments)
        unsolved = (number for number, part in enumerate(parts, 1) if _task_of(part) not in supplies.solved)
        number = _read_number(word, len(parts)) if word else next(unsolved, 1)
        title = name if number == 1 else f"{name} from exercise {number}"
        return Setup(title, {"pack": name, "exercise": number}, supplies.shelf[name])

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return cls.commands["move"] if looks_like_a_move(line) else None

    def replay(self, step: str) -> None:
        word, _, number = step.partition(" ")
        match word:
            case "end":
                self.end()
            case "hint":
                self._trial.hinted, self._is_untouched = True, False
            case "again":
                self._trial.begin_again()
            case "skip":
                self._go_on(solved=False)
            case "exercise":
                self._enter(int(number))
            case _:
                self._play(step)

    def move(self, text: str) -> Answer:
        answer = self._play(text)
        answer.views = [*answer.views, *self.board()]
        return answer

    def _play(self, text: str) -> Answer:
        trial, number = self._trial, self._number
        move = read_move(trial.board, text, trial.exercise.goal)
        san, self._is_untouched = trial.board.san(move), False
        verdict, fault = trial.play(move)
        why, frames = fault or (None, [frame(trial.board)])
        tried, bests = views.LessonTry(verdict, move.uci(), why, None, frames), []
        if verdict is Judged.SOLVED:
            tried.earned, bests = trial.earned, [best_for(trial, self._pack, number)]
            self._go_on(solved=True)
        attempt = Attempt(trial.exercise.fingerprint, Outcome(verdict), san)
        return Answer([views.tried(tried, number)], move.uci(), bests, attempts=[attempt])

    def hint(self, _: str) -> Answer:
        """Naming the piece is no help where there is only one, or where it has been named."""
        trial = self._trial
        hint = views.hint(trial.way_on()[0], is_whole=trial.hinted or trial.exercise.goal is Goal.STARS)
        if trial.hinted:
            return Answer([*self.board(), hint])
        self.replay("hint")
        return Answer([*self.board(), hint], "hint", attempts=[Attempt(trial.exercise.fingerprint, Outcome.HINT)])

    def again(self, _: str) -> Answer:
        step = "again" if self._trial.made else None
        self._trial.begin_again()
        return Answer(self.board(), step)

    def skip(self, _: str) -> Answer:
        trial = self._trial
        answer, attempt = (
            views.answer(trial.board, trial.way_on()),
            Attempt(trial.exercise.fingerprint, Outcome.SKIPPED),
        )
        self._go_on(solved=False)
        return Answer([answer, *self.board()], "skip", attempts=[attempt])

    def go_to(self, word: str) -> Answer:
        self._enter(_read_number(word, len(self._course.parts)))
        return Answer(self.board(), f"exercise {self._number}")

    def example(self, _: str) -> Answer:
        return Answer([views.ExampleView(self._trial.exercise.stage)])

    def legal_moves(self, _: str) -> Answer:
        moves = [] if self.result else sorted(move.uci() for move in self._trial.board.legal_moves)
        return Answer([Text(*textwrap.wrap(" ".join(moves), 79), moves=moves)])

    def end(self) -> Answer:
        phrase = trn("ended with {n} exercise solved", "ended with {n} exercises solved", n=self._solved)
        self.result = Result.of("ended", phrase)
        return Answer((), "end")

    def board(self) -> Sequence[View]:
        is_over, stage = self.result is not None, self._trial.exercise.stage
        is_first = self._number == 1 or self._exercise(self._number - 1).stage != stage
        opens_stage = is_first and self._is_untouched and not is_over
        board = self._trial.board.copy(stack=1)
        return [views.LessonView(self._facts(), board, opens_stage=opens_stage, is_over=is_over)]

    def history(self) -> Sequence[View]:
        line = tr("In this game: {solved} solved, and {skipped} skipped.", solved=self._solved, skipped=self._skipped)
        return [Text(line, solved=self._solved, skipped=self._skipped)]

    def status(self) -> Sequence[View]:
        return [views.status(self._facts())]

    def _facts(self) -> views.LessonFacts:
        return views.facts_of(self._trial, self._pack, self._number, len(self._course.parts))

    def _exercise(self, number: int) -> Exercise:
        return Exercise.from_part(self._course.parts[number - 1])

    def _enter(self, number: int) -> None:
        self._number, self._trial, self._is_untouched = number, Trial(self._exercise(number)), True

    def _go_on(self, *, solved: bool) -> None:
        self._solved += solved
        self._skipped += not solved
        if self._number < len(self._course.parts):
            self._enter(self._number + 1)
        else:
            phrase = trn(
                "finished the last exercise, with {n} solved", "finished the last exercise, with {n} solved"
            ).filled(n=self._solved)
            self.result = Result.of("finished", phrase)

    packs = PackRules(_task_of, views.picture)
    commands = by_name(
        GameCommand(Manual("move MOVE", tr("try a move; the word `move` may be left out")), move, changes=True),
        GameCommand(Manual("hint", tr("name the piece to move, and then the move")), hint, changes=True, slow=True),
        GameCommand(Manual("again", tr("begin this exercise again")), again, changes=True),
        GameCommand(Manual("skip", tr("show the solution, and go on to the next")), skip, changes=True, slow=True),
        GameCommand(Manual("exercise NUMBER", tr("go to another exercise")), go_to, changes=True),
        GameCommand(Manual("example", tr("show the example of this stage")), example),
        GameCommand(Manual("moves", tr("list the legal moves")), legal_moves),
    )
