"""What Sokoban shows. Programs read the `key: ` that a line may begin with, so that is never translated."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from server.games.sokoban.packs import BUILT_IN
from server.games.sokoban.solver import Push
from server.games.sokoban.stage import MOST_TURNS, Stage
from server.games.views import View, Worded
from server.words import Sentence, Words, joined, tr, trc, trn

# So that `lurd `, one such line and a guard fit in a line to the server.
_MOVES_A_LINE = 60_000
# What `history` holds at most, so that it fits in one reply. The earliest stages are left out.
_MOST_MOVES_SHOWN = 2 * MOST_TURNS
_MOST_SOLUTIONS_SHOWN = 1000
# A level's title that begins like this is indented, so that a program cannot take it for one of our lines.
_OUR_OWN_LINE = re.compile("(?:warning|cleared|result|stuck|hint): ")
_BUILT_IN_TITLE = re.compile("Stage ([0-9]+)")
_PUSH = {
    "left": tr("push the ball at {ball} left; you are at {player}"),
    "right": tr("push the ball at {ball} right; you are at {player}"),
    "up": tr("push the ball at {ball} up; you are at {player}"),
    "down": tr("push the ball at {ball} down; you are at {player}"),
}


class ClearedStage(Struct):
    stage: Words
    turns: int
    pushes: int
    map: Sequence[str]


class SokobanPosition(Struct, omit_defaults=True):
    pack: str
    level: int
    levels: int
    stage: Words
    map: Sequence[str]
    player: tuple[int, int]
    on_hole: bool
    turns: int
    pushes: int
    dead: Sequence[tuple[int, int]]  # the balls that can no longer reach a hole
    stuck: Sequence[tuple[int, int]]  # those of them that are in a corner
    warnings: Sequence[Words]
    cleared: ClearedStage | None = None  # by this step. The other fields are then of the next stage, if there is one


class StageReport(Struct):
    width: int
    height: int
    holes: int
    balls: int
    result: None = None  # a finished game's own result replaces it


class SokobanHint(Struct):
    hint: Push | None


class StageSolution(Struct):
    level: int
    stage: Words
    turns: int
    pushes: int
    lurd: str


class SokobanHistory(Struct):
    lurd: str
    solutions: Sequence[StageSolution]
    more: bool


def keyed(key: str, words: Words) -> Words:
    return joined(": ", [key, words])


def score(turns: int, pushes: int) -> Sentence:
    return joined(", ", [trn("{n} turn", "{n} turns", n=turns), trn("{n} push", "{n} pushes", n=pushes)])


def title_in(pack: str, title: str) -> Words:
    """Only the built-in levels' titles are ours to translate."""
    ours = pack == BUILT_IN and _BUILT_IN_TITLE.fullmatch(title)
    return trc("a level of Sokoban", "Stage {number}", number=ours[1]) if ours else title


def attempt_words(stored: str) -> Words:
    match stored.split():
        case ["reset,", pushes, _]:
            return trn("reset, {n} push", "reset, {n} pushes", n=int(pushes))
        case [turns, _, pushes, _]:
            return score(int(turns), int(pushes))
    return stored


def opening(stage: Stage, pack: str, number: int, levels: int) -> list[Words]:
    """The stage report, as it greets a player."""
    level = stage.level
    title = f" {level.title}" if _OUR_OWN_LINE.match(level.title) else title_in(pack, level.title)
    if stage.turns:
        where = tr("Level {level} of {levels} in {pack}: {score}.", score=score(stage.turns, stage.pushes))
    else:
        where = tr("Level {level} of {levels} in {pack}.")
    size = tr("{width} wide, {height} high, {counts}, player at {player}.", width=level.width, height=level.height)
    counts = joined(", ", [trn("{n} hole", "{n} holes", n=level.holes), trn("{n} ball", "{n} balls", n=level.balls)])
    return [
        title,
        *stage.rows(),
        where.filled(level=number, levels=levels, pack=pack),
        size.filled(counts=counts, player=stage.player),
    ]


def report(stage: Stage) -> View:
    level = stage.level
    sizes = {"width": level.width, "height": level.height, "holes": level.holes, "balls": level.balls}
    facts = {"stage": level.title, **sizes, "player": stage.player, "turns": stage.turns, "pushes": stage.pushes}
    lines = [*(f"{key}: {value}" for key, value in facts.items()), *stage.rows(), *stuck_notice(stage.dead)]
    return Worded(StageReport(level.width, level.height, level.holes, level.balls), lambda _: lines)


def stuck_notice(dead: Sequence[tuple[int, int]]) -> list[Words]:
    if not dead:
        return []
    return [keyed("stuck", tr("the ball at {ball} can no longer reach a hole; u undoes, r resets", ball=dead[0]))]


def push_advice(push: Push, player: tuple[int, int]) -> Words:
    return _PUSH[push.direction].filled(ball=push.ball, player=player)


def congratulation(title: str, cleared: ClearedStage) -> list[Words]:
    """Programs read the whole of the first line."""
    return [
        f"cleared: {title} in {cleared.turns} {'turn' if cleared.turns == 1 else 'turns'}",
        tr("Congratulations! That took {score}.", score=score(cleared.turns, cleared.pushes)),
    ]


def history(cleared: Sequence[StageSolution], unfinished: StageSolution | None) -> View:
    room = _MOST_MOVES_SHOWN - (unfinished.turns if unfinished else 0)
    shown: list[StageSolution] = []
    for solution in reversed(cleared[-_MOST_SOLUTIONS_SHOWN:]):
        if (room := room - solution.turns) < 0:
            break
        shown.append(solution)
    left_out = len(cleared) - len(shown)
    value = SokobanHistory((unfinished or cleared[-1]).lurd, shown[::-1], left_out > 0)
    return Worded(value, _history_lines, unfinished, left_out)


def _history_lines(shown: SokobanHistory, unfinished: StageSolution | None, left_out: int) -> Iterable[Words]:
    if left_out:
        yield trn("Left out: {n} earlier stage.", "Left out: {n} earlier stages.", n=left_out)
    for solution in shown.solutions:
        yield from _solution_lines(solution, tr("Level {level} ({stage}), cleared: {score}"))
    if unfinished:
        yield from _solution_lines(unfinished, tr("Level {level} ({stage}), not cleared: {score}"))


def _solution_lines(solution: StageSolution, heading: Sentence) -> Iterable[Words]:
    yield heading.filled(level=solution.level, stage=solution.stage, score=score(solution.turns, solution.pushes))
    yield from (solution.lurd[at : at + _MOVES_A_LINE] for at in range(0, solution.turns, _MOVES_A_LINE))
