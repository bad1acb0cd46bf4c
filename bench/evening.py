"""A busy evening: thousands of clocked two-player games, each with a move every five seconds, evenly spread.

Latency runs from when a move was due until the mover has the reply and the opponent the event. The lone game is
played on the same server, half before the others arrive and half after they have left. It moves twenty times a
second, since at the evening's pace a 99th percentile would take an hour.
"""

from collections.abc import Sequence
from pathlib import Path

import uvloop

from bench.games import random_games
from bench.load import for_each
from bench.pace import Paced, play_paced
from bench.report import Target, percentile_ms, print_table, print_targets
from bench.tables import Table, leave, seat_tables, whole_games
from harness.processes import Adjourn
from harness.stores import empty_store

_EVERY_S = 5.0
_LONE_EVERY_S = 0.05
_HEADS = ("games", "moves", "median ms", "p99 ms", "longest ms", "p99 of sending late, ms", "server's CPU")


def run(folder: Path, kind: str, games: int, seconds: float) -> None:
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            lone, crowd, acknowledged = uvloop.run(_play(server, games, seconds))
        store.check_holds(acknowledged)
    caption = f"An evening on {kind}: a move every {_EVERY_S:g} s in each game, timed from when it was due"
    print_table(caption, _HEADS, [lone.row(1), crowd.row(games)])
    print_targets(Target(f"p99 of {games:,} games / of one", [crowd.p99_ms / lone.p99_ms], "at most", 10))


class _Stint:
    def __init__(self, server: Adjourn) -> None:
        self._server = server
        self._moves: list[Paced] = []
        self._cpu_s = self._seconds = 0.0

    async def play(self, tables: Sequence[Table], every_s: float, seconds: float) -> None:
        await play_paced(tables, every_s, seconds / 10)  # setting up has left the server things to tidy
        cpu_before = self._server.cpu_s()
        self._moves += await play_paced(tables, every_s, seconds)
        self._cpu_s += self._server.cpu_s() - cpu_before
        self._seconds += seconds

    @property
    def p99_ms(self) -> float:
        return percentile_ms([move.latency_s for move in self._moves], 99)

    def row(self, games: int) -> list[str]:
        latencies_s = [move.latency_s for move in self._moves]
        late_ms = percentile_ms([move.timing.sent - move.due for move in self._moves], 99)
        figures = percentile_ms(latencies_s, 50), self.p99_ms, 1000 * max(latencies_s), late_ms
        cpu = self._cpu_s / self._seconds
        return [f"{games:,}", f"{len(latencies_s):,}", *(f"{ms:.2f}" for ms in figures), f"{cpu:.0%}"]


async def _play(server: Adjourn, count: int, seconds: float) -> tuple[_Stint, _Stint, int]:
    games, lone, crowd = random_games(100), _Stint(server), _Stint(server)
    alone = await seat_tables([server.port], "lone", whole_games(games, 1))
    await lone.play(alone, _LONE_EVERY_S, seconds / 2)
    tables = await seat_tables([server.port], "crowd", whole_games(games, count))
    await crowd.play(tables, _EVERY_S, seconds)
    await for_each(count, lambda number: tables[number].seats[0].ask("resign"))
    acknowledged = leave(tables)
    await lone.play(alone, _LONE_EVERY_S, seconds / 2)
    return lone, crowd, acknowledged + leave(alone)
