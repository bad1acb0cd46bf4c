"""How far a pupil has come: the most stars that they have earned at each exercise, stage by stage."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from server.games.interface import Best, Material, Shelf
from server.games.layout import wrapped
from server.games.learn.exercise import Exercise
from server.games.learn.stages import STAGES
from server.games.learn.trial import MOST_EARNED, Trial
from server.games.views import View, Worded
from server.words import Words, tr


class StageOnMap(Struct):
    stage: str
    title: Words
    first: int  # the number of its first exercise
    earned: Sequence[int]  # for each exercise; 0 until it is solved


class CourseMap(Struct):
    stages: Sequence[StageOnMap]


def best_for(trial: Trial, pack: str, number: int) -> Best:
    """The lowest score is kept, so it counts the stars that were missed."""
    return Best(trial.exercise.fingerprint, "stars missed", f"{pack} {number}", MOST_EARNED - trial.earned)


def map_of(course: Material, bests: Sequence[Best]) -> CourseMap:
    earned, stages, first = {best.task: MOST_EARNED - best.score for best in bests}, [], 1
    for name, exercises in groupby(map(Exercise.from_part, course.parts), lambda each: each.stage):
        own = [earned.get(each.fingerprint, 0) for each in exercises]
        stages.append(StageOnMap(name, STAGES[name].title, first, own))
        first += len(own)
    return CourseMap(stages)


def list_stages(shelf: Shelf, bests: Sequence[Best], _: str) -> Sequence[View]:
    return [Worded(map_of(course, bests), _lines) for course in shelf.values()]


def _lines(shown: CourseMap) -> Iterable[Words]:
    yield tr("The course, with your stars at each exercise:")
    for each in shown.stages:
        numbers = f"{each.first}-{each.first + len(each.earned) - 1}"
        yield f"  {numbers:>7}  {' '.join(str(count or '.') for count in each.earned):17}  {each.title}"
    yield from wrapped(tr("`start learn NUMBER` begins at any. In the course, say `exercise NUMBER`."))
