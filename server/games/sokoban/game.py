"""A game of Sokoban: one pack, from a chosen level to its last. A step is the keys of a line that worked, or `end`.

A hint leaves the step `~hint`, so that it counts towards homework.
"""

from collections.abc import Sequence
from typing import NamedTuple

from server.games.interface import (
    Answer,
    Attempt,
    Game,
    GameCommand,
    Manual,
    Origin,
    Outcome,
    PackRules,
    Place,
    Setup,
    ShelfCommand,
    Supplies,
    by_name,
)
from server.games.refusal import Code, Refusal
from server.games.sokoban import manual, packs, views
from server.games.sokoban.keys import describe, is_key, is_only_keys, press, read_keys, read_lurd
from server.games.sokoban.level import Level
from server.games.sokoban.solver import TooHard, next_push
from server.games.sokoban.stage import Stage
from server.games.sokoban.views import Solution
from server.games.text import counted
from server.games.views import Result, Text, View

# Both keep the reply to a long line short.
_MOST_KEYS_NARRATED = 20
_MOST_WARNINGS = 100
_MOST_TRIES_A_LINE = 20  # each is a write to the database
_HINT = "~hint"


def _pressing(key: str, word: Manual) -> GameCommand:
    return GameCommand(word, lambda game, _: game.keys(key), changes=True)


class SokobanGame(Game):
    __slots__ = ("_cleared", "_is_begun", "_levels", "_number", "_pack", "_stage")

    _stage: Stage

    kind = "sokoban"
    arrow_keys = "wsda"

    def __init__(self, origin: Origin) -> None:
        assert origin.material is not None
        self._levels = origin.material
        self._pack: str = origin.facts["pack"]
        self._cleared: list[Solution] = []
        self._enter(origin.facts["level"])
        self.result = None

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        pack, level = packs.choose(supplies.shelf, arguments)
        title = pack if level == 1 else f"{pack} from level {level}"
        return Setup(title, {"pack": pack, "level": level}, supplies.shelf[pack])

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return cls.fallback if is_only_keys(line) else None

    def replay(self, step: str) -> None:
        if step == "end":
            self.end()
            return
        if step == _HINT:
            return
        stage = self._stage
        self._is_begun = True
        for key in step:
            if problem := "the stage was already cleared" if stage.cleared else press(stage, key):
                raise ValueError(problem)
        if stage.cleared:
            self._go_on()

    def keys(self, line: str) -> Answer:
        keys = read_keys(line)
        return self._play(keys, narrate=len(keys) <= _MOST_KEYS_NARRATED)

    def lurd(self, moves: str) -> Answer:
        return self._play(read_lurd(moves), narrate=False)

    def hint(self, _: str) -> Answer:
        stage, push = self._stage, None
        if self.result:
            raise Refusal(Code.NO_GAME, "this game is over; `start sokoban` begins another")
        try:
            if not stage.loose:
                advice = "every ball is in a hole, so any step that leaves them there clears the stage"
            elif push := next_push(stage):
                advice = f"push the ball at {push.ball} {push.direction}; you are at {stage.player}"
            else:
                advice = "the stage cannot be cleared from here; u undoes, r resets"
        except TooHard:
            advice = "too far from the end to tell. Keep balls out of corners, and fill the furthest holes first"
        shown = [self._position([*stage.rows(), f"hint: {advice}"]), Text(hint=push and push._asdict())]
        return (
            Answer(shown, _HINT, attempts=[Attempt(stage.level.fingerprint, Outcome.HINT)]) if push else Answer(shown)
        )

    def end(self) -> Answer:
        self.result = Result("ended", f"with {counted(len(self._cleared), 'stage')} cleared")
        return Answer((), "end")

    def board(self) -> Sequence[View]:
        stage = self._stage
        lines = [*self._opening(), *views.stuck_notice(stage)]
        if not (stage.turns or self._cleared or self.result):
            lines.append("Keys: w a s d move, u undoes, U redoes, r resets, q quits. More: `rules`.")
        return [self._position(lines)]

    def history(self) -> Sequence[View]:
        return [views.history(self._cleared, None if self._stage.cleared else self._solution())]

    def status(self) -> Sequence[View]:
        where = self._position([f"pack: {self._pack}", f"level: {self._number}", f"levels: {len(self._levels.parts)}"])
        return [where, views.report(self._stage), Text(*views.stuck_notice(self._stage), result=None)]

    def place(self) -> Place:
        is_begun = self._is_begun and not self.result
        return Place(self._pack, self._levels, self._stage.level.fingerprint if is_begun else None, is_long=True)

    def _play(self, keys: str, narrate: bool) -> Answer:
        stage = self._stage
        lines, warnings, worked, resets, bye = _press_all(stage, keys, narrate)
        step = worked or None
        attempts = [
            Attempt(stage.level.fingerprint, Outcome.WRONG, f"reset, {counted(pushes, 'push', 'pushes')}")
            for pushes in resets[:_MOST_TRIES_A_LINE]
        ]
        if not stage.cleared:
            if step and not self._is_begun:
                self._is_begun = True
                attempts.insert(0, Attempt(stage.level.fingerprint, Outcome.BEGUN))
            lines += views.stuck_notice(stage)
            if bye:
                lines.append("Goodbye. Your game is kept.")
            return Answer([self._position(lines, warnings)], step, bye=bye, attempts=attempts)
        bests = packs.bests_for(stage, self._pack, self._number)
        attempts.append(Attempt(stage.level.fingerprint, Outcome.SOLVED, views.score(stage.turns, stage.pushes)))
        self._go_on()
        next_stage = self._position([] if self.result else ["", *self._opening()], warnings)
        return Answer([Text(*lines), views.congratulation(stage), next_stage], step, bests, attempts=attempts)

    def _go_on(self) -> None:
        self._cleared.append(self._solution())
        if number := packs.next_playable(self._levels.parts, self._number):
            self._enter(number)
        else:
            self.result = Result("solved", f"the last stage of {self._pack}. Congratulations!")

    def _enter(self, number: int) -> None:
        self._number, self._is_begun = number, False
        self._stage = Stage(Level.from_part(self._levels.parts[number - 1]))

    def _solution(self) -> Solution:
        stage = self._stage
        return Solution(self._number, stage.level.title, stage.turns, stage.pushes, stage.lurd)

    def _opening(self) -> list[str]:
        stage = self._stage
        so_far = f": {views.score(stage.turns, stage.pushes)}" if stage.turns else ""
        return views.opening(stage, f"Level {self._number} of {len(self._levels.parts)} in {self._pack}{so_far}.")

    def _position(self, lines: Sequence[str], warnings: Sequence[str] = ()) -> View:
        stage, dead = self._stage, self._stage.dead
        return Text(
            *lines,
            pack=self._pack,
            level=self._number,
            levels=len(self._levels.parts),
            stage=stage.level.title,
            map=stage.rows(),
            player=stage.player,
            on_hole=stage.on_hole,
            turns=stage.turns,
            pushes=stage.pushes,
            dead=dead,
            stuck=[*filter(stage.in_a_corner, dead)],
            warnings=list(warnings),
        )

    fallback = GameCommand(manual.KEYS, keys, changes=True)
    commands = by_name(
        *(_pressing(key, word) for word, key in manual.WORDS_FOR_KEYS.items()),
        GameCommand(manual.HINT, hint, slow=True),
        GameCommand(manual.LURD, lurd, changes=True, slow=True),
    )
    shelf_commands = (ShelfCommand(manual.PACKS, packs.list_packs), ShelfCommand(manual.BEST, packs.list_bests))
    packs = PackRules(packs.task_of, packs.picture_of, place=place, reads_only_named=True)
    manual = manual.SOKOBAN


class _Pressed(NamedTuple):
    lines: list[str]  # to print
    warnings: list[str]
    worked: str  # the keys that did
    resets: list[int]  # of each that threw pushes away, how many
    bye: bool  # whether `q` came


def _press_all(stage: Stage, keys: str, narrate: bool) -> _Pressed:
    """Up to `q` or the clearing of the stage."""
    keys, quit_key, _ = keys.partition("q")
    lines: list[str] = []
    warnings: list[str] = []
    worked: list[str] = []
    resets: list[int] = []
    failed = 0
    for position, key in enumerate(keys, 1):
        pushes = stage.pushes
        if key == "r" and pushes:
            resets.append(pushes)
        if not (warning := press(stage, key)):
            worked.append(key)
        elif (failed := failed + 1) <= _MOST_WARNINGS:
            warnings.append(warning if narrate else f"at {position}, {warning}")
        if narrate:
            said = f"warning: {warning}" if warning else f"{key}: {describe(key, stage.pushes > pushes)}"
            # A word that was meant as a command gets one map, and not one for each letter.
            lines += [said, *stage.rows()] if is_key(key) or position == len(keys) else [said]
        if stage.cleared:
            break
    if failed > _MOST_WARNINGS:
        warnings.append(f"{failed - _MOST_WARNINGS} more did nothing either")
    if not narrate:
        lines = [*(f"warning: {warning}" for warning in warnings), *stage.rows()]
    return _Pressed(lines, warnings, "".join(worked), resets, bool(quit_key))
