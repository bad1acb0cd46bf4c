"""A class against the built-in opponent: how soon it replies, and what that costs the other players.

All pupils move at the same instant, at random, and again once all have a reply, but at most once in two seconds. A
reply is timed from the sending of the pupil's move. Each level and game has a new server, so its first replies include
the start of the search's processes. Beside them are clocked games of two moves a second, timed as in `evening`, and
alone just before.
"""

import asyncio
import itertools
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import uvloop

from bench.games import random_games
from bench.load import PATIENCE_S, for_each
from bench.pace import Paced, play_paced, play_until
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables, whole_games
from harness.processes import Adjourn
from harness.programs import Program
from harness.stores import empty_store

_GAMES = {"chess": "", "pawns": "mini pawns"}  # with their terms
_EVERY_S = 0.5  # between the moves of one of the other games
_PUPILS_EVERY_S = 2.0
_HEADS = ("game", "level", "reply ms: median", "longest", "others' p99 ms: alone", "beside the class")


class _Figures(NamedTuple):
    """In milliseconds."""

    median: float
    longest: float
    alone: list[float]  # for each round
    beside: list[float]


def run(
    folder: Path,
    kind: str,
    games: int,
    rounds: int,
    seconds: float,
    pupils: int = 30,
    levels: Sequence[int] = (1, 3, 8),
) -> None:
    results: dict[tuple[str, int], _Figures] = {}
    with empty_store(folder, kind) as store:
        for game, level in itertools.product(_GAMES, levels):
            with Adjourn(folder, store.address, "--engine", "builtin") as server:
                room = _Room(f"{game}{level}-", f"{level} white {_GAMES[game]}", seconds)
                results[game, level] = uvloop.run(room.measure(server.port, pupils, games, rounds))
    rows = [
        (game, str(level), f"{median:,.0f}", f"{longest:,.0f}", spread(alone, ".1f"), spread(beside, ".1f"))
        for (game, level), (median, longest, alone, beside) in results.items()
    ]
    print_table(f"{pupils} pupils beside {games} games on {kind}, {rounds} rounds of {seconds:g} s", _HEADS, rows)
    print_targets(
        Target("the longest reply, in seconds", [max(each.longest for each in results.values()) / 1000], "at most", 2),
        *(
            Target(f"p99 beside {game} at level {level} / alone", ratios(each.beside, each.alone), "at most", 2)
            for (game, level), each in results.items()
        ),
    )


class _Room:
    def __init__(self, prefix: str, terms: str, seconds: float) -> None:
        self._prefix = prefix
        self._terms = terms
        self._seconds = seconds
        self._chance = Random(1)
        self._replies_s: list[float] = []

    async def measure(self, port: int, count: int, games: int, rounds: int) -> _Figures:
        tables = await seat_tables([port], self._prefix, whole_games(random_games(100), games))
        pupils = await for_each(count, lambda number: Program.log_in(port, f"{self._prefix}p{number}"))
        moves = await for_each(count, lambda number: self._next_move(pupils[number], is_over=True))
        await play_paced(tables, _EVERY_S, self._seconds / 4)
        alone, beside = [], []
        for _ in range(rounds):
            alone.append(_p99(await play_paced(tables, _EVERY_S, self._seconds)))
            beside.append(_p99(await play_until(asyncio.create_task(self._play(pupils, moves)), tables, _EVERY_S)))
        leave(tables)
        for pupil in pupils:
            pupil.leave()
        return _Figures(percentile_ms(self._replies_s, 50), 1000 * max(self._replies_s), alone, beside)

    async def _play(self, pupils: Sequence[Program], moves: list[str]) -> None:
        """`moves` always has each pupil's next one."""
        for _ in range(max(1, round(self._seconds / _PUPILS_EVERY_S))):
            async with asyncio.timeout(PATIENCE_S):
                pause = asyncio.create_task(asyncio.sleep(_PUPILS_EVERY_S))
                moves[:] = await asyncio.gather(*map(self._move, pupils, moves))
                await pause

    async def _move(self, pupil: Program, move: str) -> str:
        """Returns their next."""
        sent = time.perf_counter()
        if not (result := (await pupil.ask(f"move {move}"))["result"]):
            reply = await pupil.hear(event="step")
            self._replies_s.append(reply.at - sent)
            result = reply.message["result"]
        return await self._next_move(pupil, is_over=bool(result))

    async def _next_move(self, pupil: Program, is_over: bool) -> str:
        if is_over:
            await pupil.ask(f"start computer {self._terms}")
        move: str = self._chance.choice((await pupil.ask("moves"))["moves"])
        return move


def _p99(moves: Sequence[Paced]) -> float:
    return percentile_ms([move.latency_s for move in moves], 99)
