"""Clocked two-player moves a second, against solo moves on the same server in interleaved rounds.

A player moves as soon as the opponent has the reply and they have the event, so each game has one move in
flight, as a solo game has. Resigning, challenging and accepting take time but count as no move. The target is
against as many solo games. The rate with as many solo connections, and so twice the moves in flight, is beside it.

The same two-player games are also played through Lichess's API, where a move is a POST and a line in both streams.
"""

import statistics
from collections.abc import Sequence
from pathlib import Path

import uvloop

from bench.api import ApiTable, seat_api_tables
from bench.games import Ply, random_games
from bench.load import Rate, Tally, endless_games, measure, time_a_round
from bench.report import Target, print_table, print_targets, ratios, spread
from bench.tables import Table, leave, seat_tables
from harness.processes import Adjourn
from harness.stores import empty_store

_HEADS = ("games", "moves/s (range)", "median ms", "p99 ms", "server's CPU µs a move", "load's CPU")


def run(folder: Path, kind: str, count: int, rounds: int, seconds: float) -> None:
    games = random_games(100)
    paired, by_api, solo, doubled = list[Rate](), list[Rate](), list[Rate](), list[Rate]()
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            for turn in range(rounds):
                paired.append(uvloop.run(_measure_pairs(server, games, count, f"pair{turn}-", seconds)))
                by_api.append(uvloop.run(_measure_api(server, games, count, f"api{turn}-", seconds)))
                for rates, users in ((solo, count), (doubled, 2 * count)):
                    ids = f"solo{turn}-{users}-"
                    rates.append(
                        uvloop.run(measure(server.port, games, users, ids, seconds / 4, seconds, watched=[server]))
                    )
        store.check_holds(sum(rate.acknowledged for rate in [*paired, *by_api, *solo, *doubled]))
    rows = [
        _row(f"{count} two-player, clocked", paired),
        _row(f"{count} two-player, clocked, through Lichess's API", by_api),
        _row(f"{count} solo", solo),
        _row(f"{2 * count} solo", doubled),
    ]
    print_table(f"Two players on {kind}, medians of {rounds} interleaved rounds of {seconds:g} s", _HEADS, rows)
    measured = ratios((rate.moves_a_second for rate in paired), (rate.moves_a_second for rate in solo))
    of_lines = ratios((rate.moves_a_second for rate in by_api), (rate.moves_a_second for rate in paired))
    print_targets(
        Target(f"two-player rate / solo rate, at {count} games", measured, "at least", 0.6),
        Target(f"rate through Lichess's API / over lines, at {count} games", of_lines, "at least", 0.25),
    )


async def _measure_pairs(server: Adjourn, games: Sequence[Sequence[Ply]], count: int, ids: str, seconds: float) -> Rate:
    tables = await seat_tables([server.port], ids, [endless_games(games, n) for n in range(count)], plies=0)
    tally = Tally()

    async def play(table: Table) -> None:
        while not tally.stopping:
            timing = await table.move()
            tally.acknowledged += 1
            tally.latencies_s.append(timing.seen_by_both - timing.sent)

    try:
        return await time_a_round([play(table) for table in tables], tally, seconds / 4, seconds, [server])
    finally:
        leave(tables)


async def _measure_api(server: Adjourn, games: Sequence[Sequence[Ply]], count: int, ids: str, seconds: float) -> Rate:
    tables = await seat_api_tables(server, ids, [endless_games(games, n) for n in range(count)])
    tally = Tally()

    async def play(table: ApiTable) -> None:
        while not tally.stopping:
            tally.latencies_s.append(await table.move())
            tally.acknowledged += 1

    try:
        return await time_a_round([play(table) for table in tables], tally, seconds / 4, seconds, [server])
    finally:
        for table in tables:
            table.leave()


def _row(title: str, rates: Sequence[Rate]) -> list[str]:
    return [
        title,
        spread([rate.moves_a_second for rate in rates], ",.0f"),
        f"{statistics.median(rate.median_ms for rate in rates):.2f}",
        f"{statistics.median(rate.p99_ms for rate in rates):.2f}",
        f"{statistics.median(rate.cpu_us[0] for rate in rates):.0f}",
        f"{statistics.median(rate.load_cpu for rate in rates):.0%}",
    ]
