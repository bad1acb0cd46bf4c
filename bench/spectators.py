"""What a crowd at one game costs the other games.

The other games are paced, a move a second in each, and timed as in `evening`. One more game moves twice a second,
in rounds that take turns with and without its spectators. The spectators read their events only after a round,
when each must find every move in order: the server has written them all on time, and reading 500 sockets would
have held up the process that times the other games.
"""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import uvloop

from bench.games import PLIES, Ply, random_games
from bench.load import endless_games, for_each
from bench.pace import play_paced
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import Seat, Table, leave, seat_tables, whole_games
from harness.stores import empty_store

_OTHERS_EVERY_S = 1.0
_WATCHED_EVERY_S = 0.5
_LONGEST_ROUND_S = (PLIES - 2) * _WATCHED_EVERY_S  # the watched game has to last it

_Rounds = list[list[float]]  # of latencies


def run(folder: Path, kind: str, others: int, spectators: int, rounds: int, seconds: float) -> None:
    seconds = min(seconds, _LONGEST_ROUND_S)
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            unwatched, watched, acknowledged = uvloop.run(_play(server.port, others, spectators, rounds, seconds))
        store.check_holds(acknowledged)
    rows = [
        [f"{count:,}", *(spread(_percentiles(each, percent), ".2f") for percent in (50, 99))]
        for count, each in ((0, unwatched), (spectators, watched))
    ]
    caption = f"{others:,} other games on {kind}, medians of {rounds} interleaved rounds of {seconds:g} s"
    print_table(caption, ("spectators", "other games' median ms (range)", "p99 ms (range)"), rows)
    measured = ratios(_percentiles(watched, 99), _percentiles(unwatched, 99))
    print_targets(Target(f"p99 with {spectators:,} spectators / with none", measured, "at most", 2))


def _percentiles(rounds: _Rounds, percent: int) -> list[float]:
    return [percentile_ms(latencies_s, percent) for latencies_s in rounds]


async def _play(port: int, count: int, spectators: int, rounds: int, seconds: float) -> tuple[_Rounds, _Rounds, int]:
    games = random_games(100)
    # Games of different lengths, so that in a long run they do not all end in the same second.
    others = await seat_tables([port], "other", [endless_games(games, number) for number in range(count)])
    [star] = await seat_tables([port], "star", whole_games(games[:1], 1))
    crowd = await for_each(spectators, lambda number: Seat.log_in(port, f"spectator{number}"))
    await play_paced(others, _OTHERS_EVERY_S, seconds / 2)
    unwatched, watched = [], []
    for _ in range(rounds):
        unwatched.append(await _round(others, star, games[0], [], seconds))
        watched.append(await _round(others, star, games[0], crowd, seconds))
    for seat in crowd:
        seat.transport.close()
    return unwatched, watched, leave([*others, star])


async def _round(
    others: Sequence[Table], star: Table, plies: Sequence[Ply], crowd: Sequence[Seat], seconds: float
) -> list[float]:
    async def sit_down(number: int) -> None:
        await crowd[number].ask(f"watch {star.number}")
        crowd[number].transport.pause_reading()

    async def catch_up(number: int) -> None:
        crowd[number].transport.resume_reading()
        for ply in plies[: len(shown)]:
            await crowd[number].hear(ply.board)
        await crowd[number].ask("unwatch")

    await star.begin()
    await for_each(len(crowd), sit_down)
    moves, shown = await asyncio.gather(
        play_paced(others, _OTHERS_EVERY_S, seconds), play_paced([star], _WATCHED_EVERY_S, seconds)
    )
    await for_each(len(crowd), catch_up)
    return [move.latency_s for move in moves]
