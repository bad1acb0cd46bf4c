"""Several servers on one MariaDB and one Redis: the delay between two, and what a move costs with more of them.

The delay runs from sending a move until the opponent has its event. Two servers run with the bus, and rounds take
turns between games with both players on the first and games with one on each.

The costs are the statements and commands that MariaDB and Redis count themselves, while the same paced games
are spread over one, two and four servers, with opponents on different ones. What they count in as long a time with
the games open but no move made (heartbeats, polls, presence) is shown apart and taken off. The pace is slow enough
that few moves share a commit, so this is the dearest that a move gets. With one server nobody has to fetch a move
for the opponent, so flat means that four servers cost no more than two, give or take a quarter.
"""

import asyncio
import contextlib
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import uvloop

from bench.games import random_games
from bench.pace import play_paced
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables, whole_games
from harness.processes import MariaDB, Redis
from harness.stores import Store

_SERVERS = (1, 2, 4)
_EVERY_S = 2.0
_FLAT = 1.25


class _Counts(NamedTuple):
    statements: float
    commits: float
    commands: float


class _Cost(NamedTuple):
    a_move: _Counts
    idle_a_second: _Counts


def run(folder: Path, games: int, rounds: int, seconds: float) -> None:
    with MariaDB(folder) as mariadb, Redis(folder) as redis:
        store = Store(folder, "delay", mariadb)
        with _servers(store, redis, 2) as ports:
            within, across, acknowledged = uvloop.run(_delays(ports, games, rounds, seconds))
        store.check_holds(acknowledged)
        costs = {}
        for count in _SERVERS:
            store = Store(folder, f"cost{count}", mariadb)
            with _servers(store, redis, count) as ports:
                costs[count], acknowledged = uvloop.run(_cost(ports, mariadb, redis, games, 2 * seconds))
            store.check_holds(acknowledged)
    load = f"{games} games, a move every {_EVERY_S:g} s in each"
    print_table(
        f"From a move to the opponent's event: {load}, medians of {rounds} interleaved rounds of {seconds:g} s",
        ("players", "median ms (range)", "p99 ms (range)"),
        [
            [where, *(spread(_percentiles(delays, percent), ".2f") for percent in (50, 99))]
            for where, delays in (("on one server", within), ("on two", across))
        ],
    )
    print_table(
        f"Operations: {load}",
        ("servers", "SQL statements a move", "commits", "Redis commands", "idle: SQL a second", "commits", "Redis"),
        [[str(count), *(f"{n:.2f}" for n in (*cost.a_move, *cost.idle_a_second))] for count, cost in costs.items()],
    )
    two, four = costs[2].a_move, costs[4].a_move
    print_targets(
        Target(
            "delay across two / within one", ratios(_percentiles(across, 50), _percentiles(within, 50)), "at most", 3
        ),
        Target("SQL statements a move, four servers / two", [four.statements / two.statements], "at most", _FLAT),
        Target("Redis commands a move, four servers / two", [four.commands / two.commands], "at most", _FLAT),
    )


def _percentiles(rounds: Sequence[Sequence[float]], percent: int) -> list[float]:
    return [percentile_ms(delays_s, percent) for delays_s in rounds]


@contextlib.contextmanager
def _servers(store: Store, redis: Redis, count: int) -> Iterator[list[int]]:
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(store.serve("--bus", redis.url)).port for _ in range(count)]


async def _delays(
    ports: Sequence[int], count: int, rounds: int, seconds: float
) -> tuple[list[list[float]], list[list[float]], int]:
    games = random_games(100)
    near = await seat_tables(ports[:1], "near", whole_games(games, count))
    far = await seat_tables(ports, "far", whole_games(games, count))
    within, across = list[list[float]](), list[list[float]]()
    for _ in range(rounds):
        for tables, delays in ((near, within), (far, across)):
            moves = await play_paced(tables, _EVERY_S, seconds)
            delays.append([move.timing.told - move.timing.sent for move in moves])
    return within, across, leave([*near, *far])


async def _cost(ports: Sequence[int], mariadb: MariaDB, redis: Redis, count: int, seconds: float) -> tuple[_Cost, int]:
    tables = await seat_tables(ports, "cost", whole_games(random_games(100), count))
    await asyncio.sleep(seconds / 4)  # for what setting up left to do
    first = _counts(mariadb, redis)
    await asyncio.sleep(seconds)
    second = _counts(mariadb, redis)
    moves = len(await play_paced(tables, _EVERY_S, seconds))
    third = _counts(mariadb, redis)
    idle = [after - before for before, after in zip(first, second, strict=True)]
    busy = [after - before for before, after in zip(second, third, strict=True)]
    a_move = _Counts(*((playing - resting) / moves for playing, resting in zip(busy, idle, strict=True)))
    return _Cost(a_move, _Counts(*(resting / seconds for resting in idle))), leave(tables)


def _counts(mariadb: MariaDB, redis: Redis) -> _Counts:
    status = dict(
        row.split("\t") for row in mariadb.sql("SHOW GLOBAL STATUS WHERE Variable_name IN ('Questions', 'Com_commit')")
    )
    ask = ["redis-cli", "-h", "127.0.0.1", "-p", str(redis.port), "INFO", "stats"]
    info = subprocess.run(ask, check=True, capture_output=True, text=True).stdout
    commands = re.findall(r"total_commands_processed:(\d+)", info)[0]
    return _Counts(int(status["Questions"]), int(status["Com_commit"]), int(commands))
