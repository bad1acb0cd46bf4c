"""A class against the built-in opponent: how soon it replies, and what that costs the other players.

Each pupil makes a random move every two seconds: in one part of a round all at the same instant, and in the next spread
evenly. A reply is timed from the sending of the pupil's move. Each level and game has a new server, so its first
replies include the start of the search's processes. Beside them are clocked games of two moves a second, timed as in
`evening`, and alone just before.
"""

import asyncio
import itertools
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import chess
import uvloop

from bench.games import random_games
from bench.load import PATIENCE_S
from bench.pace import Paced, play_paced, play_until
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables, whole_games
from harness.processes import Adjourn
from harness.programs import Program
from harness.stores import empty_store

_GAMES = {"chess": "", "pawns": "mini pawns"}  # with their terms
_EVERY_S = 0.5  # between the moves of one of the other games
_PUPILS_EVERY_S = 2.0
_HEADS = ("game", "level", "pupils move", "reply ms: median", "longest", "others' p99 ms: alone", "beside them")
_SPREAD_OVER_S = {"at once": 0.0, "spread out": _PUPILS_EVERY_S}


class _Figures(NamedTuple):
    replies_s: list[float]
    alone_ms: list[float]  # for each round
    beside_ms: list[float]


def run(
    folder: Path,
    kind: str,
    games: int,
    rounds: int,
    seconds: float,
    pupils: int = 30,
    levels: Sequence[int] = (1, 3, 8),
) -> None:
    results: dict[tuple[str, str, str], _Figures] = {}
    with empty_store(folder, kind) as store:
        for game, level in itertools.product(_GAMES, levels):
            with Adjourn(folder, store.address, "--engine", "builtin") as server:
                room = _Room(f"{game}{level}-", f"{level} white {_GAMES[game]}", seconds)
                measured = uvloop.run(room.measure(server.port, pupils, games, rounds))
            results |= {(game, str(level), way): figures for way, figures in measured.items()}
    rows = [
        (*key, f"{percentile_ms(replies, 50):,.0f}", f"{1000 * max(replies):,.0f}", *(spread(ms, ".1f") for ms in p99s))
        for key, (replies, *p99s) in results.items()
    ]
    print_table(f"{pupils} pupils beside {games} games on {kind}, {rounds} rounds of {seconds:g} s", _HEADS, rows)
    print_targets(
        Target("the longest reply, in seconds", [max(max(each.replies_s) for each in results.values())], "at most", 2),
        *(
            Target(f"p99 beside {game} at level {level}, spread out / alone", ratios(beside, alone), "at most", 2)
            for (game, level, way), (_, alone, beside) in results.items()
            if way == "spread out"
        ),
    )


class _Room:
    def __init__(self, prefix: str, terms: str, seconds: float) -> None:
        self._prefix = prefix
        self._terms = terms
        self._seconds = seconds
        self._chance = Random(1)
        self._next_moves: dict[Program, str] = {}  # by pupil

    async def measure(self, port: int, count: int, games: int, rounds: int) -> dict[str, _Figures]:
        tables = await seat_tables([port], self._prefix, whole_games(random_games(100), games))
        for number in range(count):
            await self._prepare(await Program.log_in(port, f"{self._prefix}p{number}"), None)
        await play_paced(tables, _EVERY_S, self._seconds / 4)
        results = {way: _Figures([], [], []) for way in _SPREAD_OVER_S}
        for _ in range(rounds):
            alone = _p99(await play_paced(tables, _EVERY_S, self._seconds))
            for way, figures in results.items():
                lesson = asyncio.create_task(self._play(_SPREAD_OVER_S[way] / count, figures.replies_s))
                figures.alone_ms.append(alone)
                figures.beside_ms.append(_p99(await play_until(lesson, tables, _EVERY_S)))
        leave(tables)
        for pupil in self._next_moves:
            pupil.leave()
        return results

    async def _play(self, apart_s: float, replies_s: list[float]) -> None:
        async def play(number: int, pupil: Program) -> None:
            for turn in range(max(1, round(self._seconds / _PUPILS_EVERY_S))):
                await asyncio.sleep(began + number * apart_s + turn * _PUPILS_EVERY_S - time.perf_counter())
                sent = time.perf_counter()
                if not (shown := await pupil.ask(f"move {self._next_moves[pupil]}"))["result"]:
                    reply = await pupil.hear(event="step")
                    replies_s.append(reply.at - sent)
                    shown = reply.message
                await self._prepare(pupil, None if shown["result"] else shown["fen"])

        began = time.perf_counter()
        async with asyncio.timeout(self._seconds + PATIENCE_S):
            await asyncio.gather(*itertools.starmap(play, enumerate(self._next_moves)))

    async def _prepare(self, pupil: Program, fen: str | None) -> None:
        """With no position, it begins a game."""
        board = chess.Board(fen or (await pupil.ask(f"start computer {self._terms}"))["fen"])
        self._next_moves[pupil] = self._chance.choice(list(board.legal_moves)).uci()


def _p99(moves: Sequence[Paced]) -> float:
    return percentile_ms([move.latency_s for move in moves], 99)
