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
from server.games.layout import wrapped
from server.games.refusal import Code, Refusal
from server.games.sokoban import bests, manual, packs, views
from server.games.sokoban.keys import describe, is_key, is_only_keys, press, read_keys, read_lurd, warning_for
from server.games.sokoban.level import Level
from server.games.sokoban.solver import TooHard, next_push
from server.games.sokoban.stage import Stage
from server.games.sokoban.views import ClearedStage, SokobanHint, SokobanPosition, StageSolution, keyed
from server.games.views import Result, View, Worded
from server.words import Words, tr, trn

# Both keep the reply to a long line short.
_MOST_KEYS_NARRATED = 20
_MOST_WARNINGS = 100
_MOST_TRIES_A_LINE = 20  # each is a write to the database
_HINT = "~hint"


def _pressing(key: str, word: Manual) -> GameCommand:
    return GameCommand(word, lambda game, _: game.keys(key), changes=True)


class SokobanGame(Game):
    __slots__ = ("_cleared", "_is_begun", "_levels", "_number", "_pack", "_stage", "_title")

    _stage: Stage

    kind = "sokoban"
    arrow_keys = "wsda"

    def __init__(self, origin: Origin) -> None:
        assert origin.material is not None
        self._levels = origin.material
        self._pack: str = origin.facts["pack"]
        self._cleared: list[StageSolution] = []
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
            if stage.cleared:
                raise ValueError("the stage was already cleared")
            if cause := press(stage, key):
                raise ValueError(str(warning_for(key, cause)))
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
            advice: Words = tr("`start sokoban` begins another.")
            raise Refusal(Code.NO_GAME, tr("This game is over."), "game-over", advice=advice)
        try:
            if not stage.loose:
                advice = tr("every ball is in a hole, so any step that leaves them there clears the stage")
            elif push := next_push(stage):
                advice = views.push_advice(push, stage.player)
            else:
                advice = tr("the stage cannot be cleared from here; u undoes, r resets")
        except TooHard:
            advice = tr("too far from the end to tell. Keep balls out of corners, and fill the furthest holes first")
        hint = Worded(SokobanHint(push), lambda _: [keyed("hint", advice)])
        shown = [Worded(self._position(), lambda position: position.map), hint]
        if not push:
            return Answer(shown)
        return Answer(shown, _HINT, attempts=[Attempt(stage.level.fingerprint, Outcome.HINT)])

    def end(self) -> Answer:
        phrase = trn("ended with {n} stage cleared", "ended with {n} stages cleared", n=len(self._cleared))
        self.result = Result.of("ended", phrase)
        return Answer((), "end")

    def board(self) -> Sequence[View]:
        position = self._position()
        lines = [*self._opening(), *views.stuck_notice(position.dead)]
        if position.turns or self._cleared or self.result:
            return [Worded(position, lambda _: lines)]
        keys = tr("Keys: w a s d move, u undoes, U redoes, r resets, q quits. More: `rules`.")
        return [Worded(position, lambda _: [*lines, *wrapped(keys)])]

    def history(self) -> Sequence[View]:
        return [views.history(self._cleared, None if self._stage.cleared else self._solution())]

    def status(self) -> Sequence[View]:
        lines = [f"pack: {self._pack}", f"level: {self._number}", f"levels: {len(self._levels.parts)}"]
        return [Worded(self._position(), lambda _: lines), views.report(self._stage)]

    def place(self) -> Place:
        is_begun = self._is_begun and not self.result
        return Place(self._pack, self._levels, self._stage.level.fingerprint if is_begun else None, is_long=True)

    def _play(self, keys: str, narrate: bool) -> Answer:
        stage = self._stage
        lines, warnings, worked, resets, bye = _press_all(stage, keys, narrate)
        step = worked or None
        attempts = [
            Attempt(stage.level.fingerprint, Outcome.WRONG, f"reset, {pushes} {'push' if pushes == 1 else 'pushes'}")
            for pushes in resets[:_MOST_TRIES_A_LINE]
        ]
        if not stage.cleared:
            if step and not self._is_begun:
                self._is_begun = True
                attempts.insert(0, Attempt(stage.level.fingerprint, Outcome.BEGUN))
            position = self._position(warnings)
            lines += views.stuck_notice(position.dead)
            if bye:
                lines.append(tr("Goodbye. Your game is kept."))
            return Answer([Worded(position, lambda _: lines)], step, bye=bye, attempts=attempts)
        scores = bests.bests_for(stage, self._pack, self._number)
        attempts.append(Attempt(stage.level.fingerprint, Outcome.SOLVED, str(views.score(stage.turns, stage.pushes))))
        cleared = ClearedStage(self._title, stage.turns, stage.pushes, stage.rows())
        self._go_on()
        position = self._position(warnings)
        position.cleared = cleared
        lines += views.congratulation(stage.level.title, cleared)
        if not self.result:
            lines += ["", *self._opening()]
        return Answer([Worded(position, lambda _: lines)], step, scores, attempts=attempts)

    def _go_on(self) -> None:
        self._cleared.append(self._solution())
        if number := packs.next_playable(self._levels.parts, self._number):
            self._enter(number)
        else:
            self.result = Result.of("solved", tr("solved the last stage of {pack}. Congratulations!", pack=self._pack))

    def _enter(self, number: int) -> None:
        self._number, self._is_begun = number, False
        self._stage = Stage(Level.from_part(self._levels.parts[number - 1]))
        self._title = views.title_in(self._pack, self._stage.level.title)

    def _solution(self) -> StageSolution:
        stage = self._stage
        return StageSolution(self._number, self._title, stage.turns, stage.pushes, stage.lurd)

    def _opening(self) -> list[Words]:
        return views.opening(self._stage, self._pack, self._number, len(self._levels.parts))

    def _position(self, warnings: Sequence[Words] = ()) -> SokobanPosition:
        stage, dead = self._stage, self._stage.dead
        return SokobanPosition(
            pack=self._pack,
            level=self._number,
            levels=len(self._levels.parts),
            stage=self._title,
            map=stage.rows(),
            player=stage.player,
            on_hole=stage.on_hole,
            turns=stage.turns,
            pushes=stage.pushes,
            dead=dead,
            stuck=[*filter(stage.in_a_corner, dead)],
            warnings=[*warnings],
        )

    fallback = GameCommand(manual.KEYS, keys, changes=True)
    commands = by_name(
        *(_pressing(key, word) for word, key in manual.WORDS_FOR_KEYS.items()),
        GameCommand(manual.HINT, hint, slow=True),
        GameCommand(manual.LURD, lurd, changes=True, slow=True),
    )
    shelf_commands = (ShelfCommand(manual.PACKS, packs.list_packs), ShelfCommand(manual.BEST, bests.list_bests))
    packs = PackRules(
        packs.task_of, packs.picture_of, place=place, reads_only_named=True, word_attempt=views.attempt_words
    )
    manual = manual.SOKOBAN


class _Pressed(NamedTuple):
    lines: list[Words]  # to print
    warnings: list[Words]
    worked: str  # the keys that did
    resets: list[int]  # the pushes that each reset threw away, if it threw any
    bye: bool  # whether `q` came


def _press_all(stage: Stage, keys: str, narrate: bool) -> _Pressed:
    """Up to `q` or the clearing of the stage."""
    keys, quit_key, _ = keys.partition("q")
    lines: list[Words] = []
    warnings: list[Words] = []
    worked: list[str] = []
    resets: list[int] = []
    failed = 0
    for position, key in enumerate(keys, 1):
        pushes = stage.pushes
        if key == "r" and pushes:
            resets.append(pushes)
        if not (cause := press(stage, key)):
            worked.append(key)
        elif (failed := failed + 1) <= _MOST_WARNINGS:
            warning = warning_for(key, cause)
            warnings.append(warning if narrate else tr("at {position}, {warning}", position=position, warning=warning))
        if narrate:
            said = keyed("warning", warnings[-1]) if cause else describe(key, stage.pushes > pushes)
            # A word that was meant as a command gets one map, and not one for each letter.
            lines += [said, *stage.rows()] if is_key(key) or position == len(keys) else [said]
        if stage.cleared:
            break
    if failed > _MOST_WARNINGS:
        warnings.append(trn("{n} more did nothing either", "{n} more did nothing either", n=failed - _MOST_WARNINGS))
    if not narrate:
        lines = [*(keyed("warning", warning) for warning in warnings), *stage.rows()]
    return _Pressed(lines, warnings, "".join(worked), resets, bool(quit_key))
