"""What a bad neighbour costs the players: clocked games beside each kind of flood in turn, and alone just before.

The server has its default limits. The games are paced, two moves a second in each, and timed as in `evening`. A refused
move stops the run. A player's thinking is taken to be the time from the event of the opponent's move until their own
is sent, and whatever more their clock lost is counted as overcharged.
"""

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import uvloop

from bench.floods import FLOODS, Victim, flooding
from bench.games import random_games
from bench.load import endless_games
from bench.pace import Paced, play_paced
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import ADDED_S, leave, seat_tables
from harness.processes import Adjourn
from harness.stores import Store, empty_store

_EVERY_S = 0.5
_HEADS = ("flood", "p99 ms alone", "p99 ms beside it", "overcharged ms a move: alone", "beside it", "most")

_Clocks = Mapping[tuple[int, int], int]  # by game and step: the milliseconds that it left its mover


class _Round(NamedTuple):
    alone: list[Paced]
    flooded: list[Paced]


def run(folder: Path, kind: str, games: int, rounds: int, seconds: float, names: Sequence[str] = tuple(FLOODS)) -> None:
    with empty_store(folder, kind) as store:
        results: dict[str, list[_Round]] = {name: [] for name in names}
        for serial, name in enumerate([*names] * rounds):
            with Adjourn(folder, store.address) as server:  # a new one, since a flood leaves work behind
                results[name].append(uvloop.run(_play(server, name, serial, games, seconds)))
        left_ms = _clocks_left(store)
    caption = f"{games} games on {kind}, medians of {rounds} rounds of {seconds:g} s. No move was refused."
    print_table(caption, _HEADS, [_row(name, each, left_ms) for name, each in results.items()])
    print_targets(*(_target(name, each) for name, each in results.items()))


async def _play(server: Adjourn, name: str, serial: int, count: int, seconds: float) -> _Round:
    games = random_games(100)
    tables = await seat_tables([server.port], f"f{serial}-", [endless_games(games, number) for number in range(count)])
    await play_paced(tables, _EVERY_S, seconds / 4)
    alone = await play_paced(tables, _EVERY_S, seconds)
    with flooding(name, Victim(server.port, server.http_port, tables[0].number, 2 * count), f"hog{serial}"):
        await play_paced(tables, _EVERY_S, seconds / 2)
        flooded = await play_paced(tables, _EVERY_S, seconds)
    leave(tables)
    return _Round(alone, flooded)


def _p99s(rounds: Sequence[Sequence[Paced]]) -> list[float]:
    return [percentile_ms([move.latency_s for move in moves], 99) for moves in rounds]


def _clocks_left(store: Store) -> _Clocks:
    """From the stored steps, since replies show only tenths of a second."""
    which = "FROM steps WHERE step LIKE '% @%' ORDER BY game, number"
    games, numbers, steps = (store.sql(f"SELECT {column} {which}") for column in ("game", "number", "step"))
    return {(int(g), int(n)): int(step.rpartition("@")[2]) for g, n, step in zip(games, numbers, steps, strict=True)}


def _overcharged_ms(rounds: Sequence[Sequence[Paced]], left_ms: _Clocks) -> list[float]:
    timings = {(move.timing.game, move.timing.step): move.timing for moves in rounds for move in moves}
    figures = []
    for (game, step), timing in timings.items():
        if (game, step - 2) in left_ms and (before := timings.get((game, step - 1))):
            charged_ms = left_ms[game, step - 2] + 1000 * ADDED_S - left_ms[game, step]
            figures.append(charged_ms - 1000 * (timing.sent - before.told))
    return figures or [0]


def _row(name: str, rounds: Sequence[_Round], left_ms: _Clocks) -> list[str]:
    alone, flooded = zip(*rounds, strict=True)
    means = [f"{statistics.mean(_overcharged_ms(each, left_ms)):.1f}" for each in (alone, flooded)]
    return [
        name,
        spread(_p99s(alone), ".1f"),
        spread(_p99s(flooded), ".1f"),
        *means,
        f"{max(_overcharged_ms(flooded, left_ms)):.0f}",
    ]


def _target(name: str, rounds: Sequence[_Round]) -> Target:
    alone, flooded = zip(*rounds, strict=True)
    return Target(f"p99 beside {name} / alone", ratios(_p99s(flooded), _p99s(alone)), "at most", 10)
