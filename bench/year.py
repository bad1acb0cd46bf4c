"""An organiser's commands after a school's year, against the same with one class alone.

Every pupil has played 200 games, of which 20 are unfinished and half of those have a clock, and has worked at 100
exercises of other packs. The school has 1,000 pupils in classes of 25, and so 100,000 games.

The two servers take turns. What is about one class should take as long in both, and what is about everyone as long for
each pupil.
"""

import asyncio
import contextlib
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

from bench.report import Target, print_table, print_targets, ratios
from harness.processes import MariaDB
from harness.programs import ORGANISER, Program, appoint
from harness.stores import Store as ThrowawayStore
from harness.stores import driver_for
from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import insert
from server.games.chess.match import ChessMatch
from server.store.clocks import Clock
from server.store.game_facts import Facts, StoredResult
from server.store.games import NewGame
from server.store.groups import Group
from server.store.steps import NewStep, StepEffects
from server.store.store import Store
from server.store.users import User

_CLASS, _GAMES_A_PUPIL, _UNFINISHED_ONE_IN, _EXERCISES = 25, 100, 10, 100
_OPENING = ("e2e4", "e7e5", "g1f3", "b8c6")
_ABOUT_A_CLASS = ("room 0", "wall 0", "progress Starter group:0", "pause group:0", "resume group:0", "homework")
_ABOUT_EVERYONE = ("room", "pause all", "resume all")


def run(folder: Path, kind: str, pupils: int, rounds: int) -> None:
    with contextlib.ExitStack() as stack:
        mariadb = stack.enter_context(MariaDB(folder)) if kind == "MariaDB" else None
        logins = []
        for name, size in (("class", _CLASS), ("school", pupils)):
            store = ThrowawayStore(folder, name, mariadb)
            asyncio.run(fill_school(store.address, size))
            logins.append((stack.enter_context(store.serve()).port, appoint(store.address)))
        alone, school = asyncio.run(_time(logins, rounds))
    rows = [[line, *(f"{1000 * statistics.median(each[line]):,.1f}" for each in (alone, school))] for line in alone]
    print_table("Median milliseconds", ("command", "one class", f"{pupils:,} pupils"), rows)
    targets = []
    for line in alone:
        times = pupils / _CLASS if line in _ABOUT_EVERYONE else 1
        what = f"`{line}`, school / class{', for each pupil' if times > 1 else ''}"
        targets.append(Target(what, [each / times for each in ratios(school[line], alone[line])], "at most", 2))
    print_targets(*targets)


async def _time(logins: Sequence[tuple[int, str]], rounds: int) -> list[dict[str, list[float]]]:
    seconds: list[dict[str, list[float]]] = [defaultdict(list) for _ in logins]
    teachers = [await Program.log_in(port, ORGANISER, password) for port, password in logins]
    pupils = [await Program.log_in(port, "pupil0") for port, _ in logins]
    for teacher in teachers:
        await teacher.ask("assign Starter group:0")
    for _ in range(rounds):
        for line in (*_ABOUT_A_CLASS, *_ABOUT_EVERYONE):
            for asker, times in zip(pupils if line == "homework" else teachers, seconds, strict=True):
                began = time.perf_counter()
                await asker.ask(line)
                times[line].append(time.perf_counter() - began)
        await asyncio.sleep(1)  # for the reminders of `resume all`
    for each in (*teachers, *pupils):
        each.leave()
    return seconds


async def fill_school(db: str, pupils: int, size: int = _CLASS) -> None:
    """Through the server's own DAOs. Pupils play within their class."""
    with contextlib.closing(await Store.open(Database(driver_for(db), deadline_s=60))) as store:
        for first in range(0, pupils, size):
            ids, chance = [f"pupil{first + number}" for number in range(size)], Random(0)
            await asyncio.gather(*(store.users.add(User(each, each)) for each in ids))
            await store.groups.add(Group(*[str(first // size)] * 2), ids)
            games = [_play(store, chance.sample(ids, 2), number) for number in range(size * _GAMES_A_PUPIL)]
            await asyncio.gather(*games)
            await _work(store, ids)


async def _play(store: Store, ids: Sequence[str], number: int) -> None:
    terms = ChessMatch.read_terms("10+5" if number // _UNFINISHED_ONE_IN % 2 else "")
    setup, seats = ChessMatch.setup_for(terms, terms.title(ids), Random(0)), {ids[0]: 0, ids[1]: 1}
    game = await store.games.create(
        NewGame(
            ChessMatch.kind, ChessMatch.rules_version, setup.title, setup.facts, ids, seats, calendar_ms(),
            first_turn=0, clock=Clock.RUNS if terms.clock else Clock.STANDS,
            facts=Facts(variant=terms.variant, time_control=str(terms.clock) if terms.clock else None),
        )
    )  # fmt: skip
    for count, move in enumerate(_OPENING, 1):
        await store.games.append(NewStep(game, count, move, turn=count % 2))
    if number % _UNFINISHED_ONE_IN:
        ended = StepEffects(StoredResult("0-1", "Black wins by resignation", "resignation"), clock=Clock.STANDS)
        await store.games.append(NewStep(game, len(_OPENING) + 1, "resign 0", ended, 0))


async def _work(store: Store, ids: Sequence[str]) -> None:
    rows = [(each, f"exercise {number}", 1, 0, 0, 0, "") for each in ids for number in range(_EXERCISES)]
    head = "INSERT INTO progress (user_id, task, solved, wrong, hints, skips, tried)"
    await store.database.write(lambda: insert(head, rows))
