"""What forgetting a child costs the others: clocked games alone, and then while `forget` runs.

The school is that of `year`. Of the child's games, each with 70 steps, half are against classmates and have a line of
talk that names the child, and half are the child's own. The other games are paced, two moves a second in each, and
timed as in `evening`. Each round forgets another such child.
"""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import uvloop

from bench.games import random_games
from bench.load import endless_games
from bench.pace import play_paced, play_until
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables
from bench.year import fill_school
from harness.processes import Adjourn
from harness.programs import ORGANISER, Program, appoint
from harness.stores import driver_for, empty_store
from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import insert
from server.games.chess.match import ChessMatch
from server.store.game_facts import StoredResult
from server.store.games import NewGame
from server.store.paging import batched
from server.store.store import Store
from server.store.talk import NewTalk
from server.store.users import User

_EVERY_S, _STEPS, _CLASS, _AT_ONCE = 0.5, 70, 25, 500
_HEADS = ("seconds", "p99 ms alone", "p99 ms beside it", "slowest ms alone", "slowest ms beside it")


class _Round(NamedTuple):
    seconds: float
    alone_ms: float
    beside_ms: float
    slowest_alone_ms: float
    slowest_beside_ms: float


def run(folder: Path, kind: str, pupils: int, theirs: int, games: int, rounds: int, seconds: float) -> None:
    leavers = [f"leaver{number}" for number in range(rounds)]
    with empty_store(folder, kind) as store:
        asyncio.run(fill_school(store.address, pupils))
        asyncio.run(_add_leavers(store.address, leavers, theirs))
        password = appoint(store.address)
        with store.serve("--backups", "off") as server:
            results = uvloop.run(_play(server, password, leavers, games, seconds))
        assert store.sql("SELECT COUNT(*) FROM games WHERE players LIKE '%leaver%'") == ["0"]
    caption = f"A child with {theirs:,} games among {pupils:,} pupils on {kind}, beside {games} games."
    columns = [*zip(*results, strict=True)]
    print_table(f"{caption} Medians of {rounds} rounds.", _HEADS, [[spread(each, ".1f") for each in columns]])
    print_targets(Target("p99 beside `forget` / alone", ratios(columns[2], columns[1]), "at most", 10))


async def _add_leavers(db: str, leavers: Sequence[str], count: int) -> None:
    with contextlib.closing(await Store.open(Database(driver_for(db), deadline_s=60))) as store:
        for leaver in leavers:
            await store.users.add(User(leaver, leaver))
            for some in batched(range(count), _AT_ONCE):
                numbers = await asyncio.gather(*(_add_game(store, leaver, each) for each in some))
                # None of them is opened, so the steps need not be legal.
                steps = [(game, step, "g1f3 @583000", 0) for game in numbers for step in range(1, _STEPS + 1)]
                await store.database.write(partial(insert, "INSERT INTO steps (game, number, step, at_ms)", steps))


async def _add_game(store: Store, leaver: str, serial: int) -> int:
    opponent = f"pupil{serial % _CLASS}" if serial % 2 else None
    names, terms = [leaver, opponent or "Computer level 1"], ChessMatch.read_terms("")
    setup = ChessMatch.setup_for(terms, terms.title(names), Random(0))
    seats = {leaver: 0, opponent: 1} if opponent else {leaver: 0}
    game = await store.games.create(
        NewGame(
            ChessMatch.kind, ChessMatch.rules_version, setup.title, setup.facts, names, seats, calendar_ms(),
            StoredResult("0-1", "Black wins by resignation", "resignation"), first_turn=0 if opponent else None,
        )
    )  # fmt: skip
    if opponent:
        await store.talk.add(NewTalk(game, opponent, 1, f"well played, {leaver}", None))
    return game


async def _play(server: Adjourn, password: str, leavers: Sequence[str], count: int, seconds: float) -> list[_Round]:
    teacher, games, results = await Program.log_in(server.port, ORGANISER, password), random_games(100), []
    tables = await seat_tables([server.port], "f-", [endless_games(games, number) for number in range(count)])
    await play_paced(tables, _EVERY_S, seconds / 4)
    for leaver in leavers:
        alone = await play_paced(tables, _EVERY_S, seconds)
        began = time.perf_counter()
        beside = await play_until(asyncio.create_task(teacher.ask(f"forget {leaver}")), tables, _EVERY_S)
        latencies = [[move.latency_s for move in moves] for moves in (alone, beside)]
        p99s, slowest = [percentile_ms(each, 99) for each in latencies], [1000 * max(each) for each in latencies]
        results.append(_Round._make((time.perf_counter() - began, *p99s, *slowest)))
    leave(tables)
    teacher.leave()
    return results
