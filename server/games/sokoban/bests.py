"""A player's fewest turns and pushes. They belong to a level's map, whichever pack it is in."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from server.games.interface import Best, Shelf
from server.games.packs import find_pack, no_such_pack
from server.games.sokoban.level import Level
from server.games.sokoban.packs import BUILT_IN
from server.games.sokoban.stage import Stage
from server.games.sokoban.views import score, title_in
from server.games.views import View, Worded
from server.words import Words, joined, tr, trn

_MOST_SHOWN = 2000
_BUILT_IN_BEST = re.compile(rf"({BUILT_IN} [0-9]+ \()(.*)\)")


class LevelBest(Struct):
    title: Words
    turns: int
    pushes: int
    level: int | None  # its number in the pack that was asked about


class SokobanBests(Struct):
    bests: Sequence[LevelBest]
    more: bool
    left_out: int  # from the start of the list


def bests_for(stage: Stage, pack: str, number: int) -> list[Best]:
    task, title = stage.level.fingerprint, _title(pack, number, stage.level)
    return [Best(task, "turns", title, stage.turns), Best(task, "pushes", title, stage.pushes)]


def bests_in(shelf: Shelf, bests: Sequence[Best], pack: str) -> SokobanBests:
    """With no pack, all of them."""
    scores = {(best.task, best.measure): best.score for best in bests}
    if not pack:
        tasks = sorted({(best.title, best.task) for best in bests}, key=lambda each: _in_number_order(each[0]))
        cleared: list[tuple[str, str, int | None]] = [(title, task, None) for title, task in tasks]
    elif name := find_pack(shelf, " ".join(pack.split())):
        levels = enumerate(map(Level.from_part, shelf[name].parts), 1)
        cleared = [
            (_title(name, number, level), task, number)
            for number, level in levels
            if (task := level.fingerprint, "turns") in scores
        ]
    else:
        raise no_such_pack(pack, "packs")
    shown = cleared[-_MOST_SHOWN:]
    rows = [
        LevelBest(_worded(title), scores[task, "turns"], scores[task, "pushes"], level) for title, task, level in shown
    ]
    return SokobanBests(rows, len(shown) < len(cleared), len(cleared) - len(shown))


def list_bests(shelf: Shelf, bests: Sequence[Best], pack: str) -> Sequence[View]:
    return [Worded(bests_in(shelf, bests, pack), _lines)]


def _lines(listed: SokobanBests) -> Iterable[Words]:
    if count := len(listed.bests) + listed.left_out:
        yield trn(
            "Your fewest turns and pushes, in {n} level:", "Your fewest turns and pushes, in {n} levels:", n=count
        )
    else:
        yield tr("No level cleared yet.")
    if listed.more:
        note = trn("(the first {n} is left out)", "(the first {n} are left out)", n=listed.left_out)
        yield f"  {note}"
    for best in listed.bests:
        yield f"  {best.title}: {score(best.turns, best.pushes)}"


def _title(pack: str, number: int, level: Level) -> str:
    return f"{pack} {number} ({level.title})"


def _worded(title: str) -> Words:
    ours = _BUILT_IN_BEST.fullmatch(title)
    return joined("", [ours[1], title_in(BUILT_IN, ours[2]), ")"]) if ours else title


def _in_number_order(title: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(8), title)
