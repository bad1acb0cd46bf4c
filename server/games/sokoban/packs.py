"""The packs on the shelf: choosing from them, listing them, and showing a level to a teacher."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from server.games.interface import Best, Material, Shelf
from server.games.packs import read_choice
from server.games.refusal import Code, Refusal, shortened
from server.games.sokoban.level import BrokenLevel, Level, problem_in
from server.games.sokoban.stage import Stage
from server.games.text import whole_number
from server.games.views import View, Worded
from server.words import Words, tr, trn

BUILT_IN = "Map"


class LevelPack(Struct):
    name: str
    levels: int


class LevelPacks(Struct):
    packs: Sequence[LevelPack]


class SokobanPicture(Struct):
    title: str
    map: Sequence[str]


def pack_of(levels: Iterable[Level | BrokenLevel]) -> Material:
    return Material.of([level.part for level in levels])


def next_playable(parts: Sequence[str], after: int) -> int | None:
    return next((number for number in range(after + 1, len(parts) + 1) if not problem_in(parts[number - 1])), None)


def choose(shelf: Shelf, arguments: str) -> tuple[str, int]:
    name, last = read_choice(shelf, arguments, BUILT_IN, "packs")
    if not last:
        return name, next_playable(shelf[name].parts, 0) or 1
    parts, number = shelf[name].parts, whole_number(last)
    if number is None or not 1 <= number <= len(parts):
        message = tr(
            '"{pack}" has levels 1 to {levels}, and no level {asked}.',
            pack=name,
            levels=len(parts),
            asked=shortened(last),
        )
        raise Refusal(Code.BAD_ARGUMENT, message, "no-such-level", level=number)
    if problem := problem_in(parts[number - 1]):
        message = tr('Level {level} of "{pack}" has a faulty map, and cannot be played.', level=number, pack=name)
        raise Refusal(Code.BAD_ARGUMENT, message, "level-broken", advice=tr("The fault: {problem}.", problem=problem))
    return name, number


def list_packs(shelf: Shelf, bests: Sequence[Best], _: str) -> Sequence[View]:
    return [Worded(LevelPacks([LevelPack(name, len(pack.parts)) for name, pack in shelf.items()]), _pack_lines)]


def _pack_lines(listed: LevelPacks) -> Iterable[Words]:
    yield tr("Packs, for `start sokoban PACK [LEVEL]`:")
    for pack in listed.packs:
        size = trn("{n} level", "{n} levels", n=pack.levels)
        yield f"  {pack.name}: {size}"


def task_of(part: str) -> str | None:
    return None if problem_in(part) else Level.from_part(part).fingerprint


def picture_of(part: str) -> Sequence[View]:
    level = Level.from_part(part)
    return [
        Worded(SokobanPicture(level.title, Stage(level).rows()), lambda shown: [f"stage: {shown.title}", *shown.map])
    ]
