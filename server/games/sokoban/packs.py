"""The packs on the shelf: choosing from them, listing them, and a player's bests in them."""

import re
from collections.abc import Iterable, Sequence

from server.games.interface import Best, Material, Shelf
from server.games.packs import find_pack, no_such_pack, read_choice
from server.games.refusal import Code, Refusal, quoted
from server.games.sokoban.level import BrokenLevel, Level, problem_in
from server.games.sokoban.stage import Stage
from server.games.sokoban.views import score
from server.games.text import counted, whole_number
from server.games.views import Text, View

BUILT_IN = "Map"
_MOST_BESTS_SHOWN = 2000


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
        message = f"{quoted(name)} has levels 1 to {len(parts)}, and no level {quoted(last)}"
        raise Refusal(Code.BAD_ARGUMENT, message, "no-such-level", pack=name, levels=len(parts), level=number)
    if problem := problem_in(parts[number - 1]):
        message = f"level {number} of {quoted(name)} cannot be played: {problem}"
        raise Refusal(Code.BAD_ARGUMENT, message, "level-broken", pack=name, level=number)
    return name, number


def list_packs(shelf: Shelf, bests: Sequence[Best], _: str) -> Sequence[View]:
    sizes = {name: len(pack.parts) for name, pack in shelf.items()}
    lines = [f"  {name}: {counted(size, 'level')}" for name, size in sizes.items()]
    packs = [{"name": name, "levels": size} for name, size in sizes.items()]
    return [Text("Packs, for `start sokoban PACK [LEVEL]`:", *lines, packs=packs)]


def bests_for(stage: Stage, pack: str, number: int) -> list[Best]:
    task, title = stage.level.fingerprint, _title(pack, number, stage.level)
    return [Best(task, "turns", title, stage.turns), Best(task, "pushes", title, stage.pushes)]


def list_bests(shelf: Shelf, bests: Sequence[Best], pack: str) -> Sequence[View]:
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
    shown = cleared[-_MOST_BESTS_SHOWN:]
    rows = [(title, scores[task, "turns"], scores[task, "pushes"], level) for title, task, level in shown]
    heading = f"Your fewest turns and pushes, in {counted(len(cleared), 'level')}:" if rows else "No level cleared yet."
    lines = [f"  {title}: {score(turns, pushes)}" for title, turns, pushes, _level in rows]
    if len(rows) < len(cleared):
        lines.insert(0, f"  (the first {len(cleared) - len(rows)} are left out)")
    fields = [
        {"title": title, "turns": turns, "pushes": pushes, "level": level} for title, turns, pushes, level in rows
    ]
    return [Text(heading, *lines, bests=fields, more=len(rows) < len(cleared))]


def _title(pack: str, number: int, level: Level) -> str:
    return f"{pack} {number} ({level.title})"


def _in_number_order(title: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(8), title)


def task_of(part: str) -> str | None:
    return None if problem_in(part) else Level.from_part(part).fingerprint


def picture_of(part: str) -> Sequence[View]:
    stage = Stage(Level.from_part(part))
    return [Text(f"stage: {stage.level.title}", *stage.rows(), title=stage.level.title, map=stage.rows())]
