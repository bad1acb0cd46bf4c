"""A large Swiss and a large arena, and what they cost the other games.

The other games are paced and timed as in `evening`, alone before each tournament and then for as long as it lasts.
The tournament's players are a process of their own, at the lowest priority, since real ones use none of the server's
cores. Each thinks for up to a second. A game of the Swiss is resigned after a few moves, so that seven rounds fit a
minute or two, and one of the arena after up to 60 plies.

The Swiss has no break. A round's delay runs from the reply to the last result until the last player has the next
`start` event. It is set against the command `gacrux.pairingchecker`, pairing that round from the exported report file.
After its last round every player asks for the standings, one after another.
"""

import asyncio
import multiprocessing
import os
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

import uvloop

from bench.fide import gacrux
from bench.games import random_games
from bench.load import PATIENCE_S, endless_games, for_each
from bench.pace import Paced, play_paced, play_until
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables
from harness.processes import Adjourn
from harness.programs import ORGANISER, Message, Program, appoint, from_the_shell
from harness.stores import empty_store
from infra.priority import LOWEST, lower_priority

_EVERY_S = 0.5  # between the moves of one of the other games
_LONGEST_ARENA_WAIT_S = 10


@dataclass(frozen=True)
class Sizes:
    swiss: int = 300
    rounds: int = 7
    arena: int = 500
    think_s: float = 1.0
    swiss_plies: int = 6
    arena_plies: int = 60


@dataclass
class _Timings:
    """Of one tournament."""

    number: int = 0
    started: defaultdict[int, list[float]] = field(default_factory=partial(defaultdict, list))  # by round
    ended: defaultdict[int, list[float]] = field(default_factory=partial(defaultdict, list))
    waits_s: list[float] = field(default_factory=list)  # from a player's result to their next game
    standings_s: list[float] = field(default_factory=list)
    alone: list[Paced] = field(default_factory=list)
    beside: list[Paced] = field(default_factory=list)


def run(folder: Path, kind: str, games: int, seconds: float, sizes: Sizes | None = None) -> None:
    sizes = sizes or Sizes()
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            swiss, arena = uvloop.run(_measure(server, games, seconds, sizes))
        report = from_the_shell(store.address, "tournament", "export", swiss.number, "--format", "trf")
    rounds = range(2, sizes.rounds + 1)
    delays_s = [max(swiss.started[number]) - max(swiss.ended[number - 1]) for number in rounds]
    alone_s = [_seconds(partial(gacrux, "pairingchecker", report, "-p", "-n", number)) for number in rounds]
    print_table(
        f"A Swiss of {sizes.swiss} players on {kind}",
        ("round", "s from the last result to the last `start`", "s for gacrux alone"),
        [(str(n), f"{delay:.2f}", f"{alone:.2f}") for n, delay, alone in zip(rounds, delays_s, alone_s, strict=True)],
    )
    first_s, *later_s = swiss.standings_s
    rows = [
        ("the Swiss's standings, for their first viewer", f"{1000 * first_s:.1f}"),
        ("for each further viewer", spread(_in_ms(later_s), ".1f")),
        (f"an arena of {sizes.arena} players: from a result to the next game", spread(_in_ms(arena.waits_s), ",.0f")),
    ]
    targets = [
        Target("a round's delay / gacrux alone", ratios(delays_s, alone_s), "at most", 2),
        Target("a further viewer's standings / the first's", [statistics.median(later_s) / first_s], "at most", 0.25),
        Target("the longest wait in the arena, in s", [max(arena.waits_s)], "at most", _LONGEST_ARENA_WAIT_S),
    ]
    for name, each in (("the Swiss", swiss), ("the arena", arena)):
        alone, beside = (percentile_ms([move.latency_s for move in moves], 99) for moves in (each.alone, each.beside))
        rows += [(f"p99 of {games} other games before {name}", f"{alone:.1f}"), ("beside it", f"{beside:.1f}")]
        targets.append(Target(f"p99 beside {name} / alone", [beside / alone], "at most", 2))
    print_table("", ("what", "ms"), rows)
    print_targets(*targets)


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _in_ms(seconds: list[float]) -> list[float]:
    return [1000 * each for each in seconds]


async def _measure(server: Adjourn, count: int, seconds: float, sizes: Sizes) -> list[_Timings]:
    hall, games, found = _Hall(server.port, appoint(server.db), sizes, seconds), random_games(100), []
    tables = await seat_tables([server.port], "other", [endless_games(games, number) for number in range(count)])
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        lower_priority(await asyncio.wrap_future(process.submit(os.getpid)), LOWEST)
        for form in ("swiss", "arena"):
            await play_paced(tables, _EVERY_S, seconds / 10)
            alone = await play_paced(tables, _EVERY_S, seconds / 2)
            playing = asyncio.wrap_future(process.submit(hall.hold, form))
            beside, timings = await play_until(playing, tables, _EVERY_S), playing.result()
            timings.alone, timings.beside = alone, [move for move in beside if move.due >= min(timings.started[1])]
            found.append(timings)
    leave(tables)
    return found


@dataclass
class _Hall:
    """The organiser and the players of a tournament."""

    port: int
    password: str
    sizes: Sizes
    arena_s: float

    def hold(self, form: str) -> _Timings:
        return uvloop.run(self._hold(form))

    async def _hold(self, form: str) -> _Timings:
        sizes, timings = self.sizes, _Timings()
        count, settings = (sizes.swiss, f"{sizes.rounds} break 0") if form == "swiss" else (sizes.arena, "60")
        most_plies, script = sizes.swiss_plies if form == "swiss" else sizes.arena_plies, random_games(1)[0]
        moves = [ply.uci.decode() for ply in script[:most_plies]]
        organiser = await Program.log_in(self.port, ORGANISER, self.password)
        players = await for_each(count, lambda number: Program.log_in(self.port, f"{form}{number}"))
        await organiser.make_group(form, [player.name for player in players])
        made = await organiser.ask(f"tournament new Bench {form} {settings} 60+5 rated")
        number = timings.number = made["tournament"]
        await organiser.ask(f"tournament join {number} group:{form}")
        async with asyncio.timeout(self.arena_s + sizes.rounds * PATIENCE_S), asyncio.TaskGroup() as group:
            for player in players:
                group.create_task(self._play(player, moves, timings))
            await organiser.ask(f"tournament start {number}")
            if form == "arena":
                await asyncio.sleep(self.arena_s)
                while not timings.waits_s:
                    await asyncio.sleep(0.1)
                await organiser.ask(f"tournament stop {number}")
        for player in players if form == "swiss" else ():
            began = time.perf_counter()
            await player.ask(f"tournament standings {number}")
            timings.standings_s.append(time.perf_counter() - began)
        for program in (organiser, *players):
            program.leave()
        return timings

    async def _play(self, player: Program, moves: list[str], timings: _Timings) -> None:
        """Until the tournament has finished."""
        chance, free_since = Random(player.name), None
        while (heard := await player.hear()).message.get("news") != "finished":
            if heard.message["event"] == "start":
                round_number = heard.message["in_tournament"]["round"]
                timings.started[round_number].append(heard.at)
                timings.waits_s += [heard.at - free_since] if free_since else []
                await self._play_a_game(player, heard.message, moves, chance)
                timings.ended[round_number].append(free_since := time.perf_counter())

    async def _play_a_game(self, player: Program, view: Message, moves: list[str], chance: Random) -> None:
        plies = Random(view["game"]).randint(2, len(moves))
        while not view.get("result"):
            if view["turn"] == view["side"]:
                await asyncio.sleep(chance.uniform(0, self.sizes.think_s))
                view = await player.ask(moves[view["step"]] if view["step"] < plies else "resign")
            else:
                view = (await player.hear(event="step")).message
