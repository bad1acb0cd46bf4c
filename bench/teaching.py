"""What teaching costs: picking puzzles from a large file, starting one, the grid of homework, and analysis.

The players beside the analyses are paced and timed as in `neighbour`. Each round has a new server, since nothing else
ends an analysis. The requests for the analyses fall inside the time that is measured.
"""

import asyncio
import itertools
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import uvloop

from bench import picking
from bench.games import PLIES, random_games
from bench.load import endless_games, for_each
from bench.pace import play_paced
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables
from harness.programs import ORGANISER, Message, Program, appoint, from_the_shell
from harness.stores import Store, empty_store

_EVERY_S = 0.5  # between the moves of one game
_SMALL_PACK = 100
_TIMES_A_ROUND = 10

_Figures = defaultdict[str, list[float]]


class Sizes(NamedTuple):
    rows: int = 1_000_000
    large_pack: int = 10_000
    pupils: int = 300
    exercises_done: int = 20  # by each pupil
    analyses: int = 30


def run(folder: Path, kind: str, games: int, rounds: int, seconds: float, sizes: Sizes) -> None:
    figures: _Figures = defaultdict(list)
    with empty_store(folder, kind) as store:
        _analyse_beside_players(store, figures, games, sizes.analyses, rounds, seconds)
        targets = picking.measure(folder, store.address, sizes.rows, rounds)
        for name, size in (("small", _SMALL_PACK), ("large", sizes.large_pack)):
            from_the_shell(store.address, "pack", "add", picking.write_csv(folder / f"{name}.csv", size))
        with store.serve() as server:
            uvloop.run(_start_puzzles(server.port, figures, rounds))
            uvloop.run(_read_grids(server.port, appoint(server.db), figures, sizes, rounds))
    small, large, few = f"{_SMALL_PACK}", f"{sizes.large_pack:,}", sizes.pupils // 10
    names = {
        "first": "ms for a server's first start, which reads both packs",
        "small": f"ms to start a puzzle in the pack of {small}",
        "large": f"ms to start one in the pack of {large}",
        "few": f"ms for the grid of {few} pupils",
        "many": f"ms for the grid of {sizes.pupils} pupils",
        "alone": f"p99 ms of moves in {games} games",
        "analysing": f"p99 ms of those while {sizes.analyses} games are analysed",
        "searched": f"positions searched in those {seconds:g} s",
        "unfinished": "analyses still running at their end",
    }
    rows = [(name, spread(figures[key], ",.1f")) for key, name in names.items()]
    print_table(f"Teaching on {kind}, medians of {rounds} interleaved rounds", ("what", "measured"), rows)
    for what, this, that, most in (
        (f"starting in a pack of {large} / of {small}", "large", "small", 1.5),
        (f"the grid of {sizes.pupils} / of {few}", "many", "few", 10),
        (f"p99 beside {sizes.analyses} analyses / alone", "analysing", "alone", 2),
    ):
        targets.append(Target(what, ratios(figures[this], figures[that]), "at most", most))
    print_targets(*targets)


async def _timed(program: Program, line: str) -> tuple[float, Message]:
    began = time.perf_counter()
    reply = await program.ask(line)
    return 1000 * (time.perf_counter() - began), reply


async def _start_puzzles(port: int, figures: _Figures, rounds: int) -> None:
    pupil = await Program.log_in(port, "starter")

    async def start(pack: str) -> float:
        took_ms, _ = await _timed(pupil, f"start puzzle {pack}")
        await pupil.ask("end")
        return took_ms

    figures["first"].append(await start("large"))
    for _, pack in itertools.product(range(rounds), ("small", "large")):
        figures[pack].append(statistics.median([await start(pack) for _ in range(_TIMES_A_ROUND)]))
    pupil.leave()


async def _read_grids(port: int, password: str, figures: _Figures, sizes: Sizes, rounds: int) -> None:
    async def do_homework(number: int) -> str:
        pupil = await Program.log_in(port, f"pupil{number}")
        await pupil.ask("start puzzle small")
        for place, exercise in enumerate(picking.exercises()[: sizes.exercises_done]):
            if (number + place) % 4 == 0:
                await pupil.ask("hint")
            await pupil.ask(f"move {exercise.solution}")
        pupil.leave()
        return pupil.name

    pupils = await for_each(sizes.pupils, do_homework)
    organiser, groups = await Program.log_in(port, ORGANISER, password), {"few": pupils[::10], "many": pupils}
    for name, group in groups.items():
        await organiser.make_group(name, group)
    await organiser.ask("assign small group:many")
    for _, (name, group) in itertools.product(range(rounds), groups.items()):
        grids = [await _timed(organiser, f"progress small group:{name}") for _ in range(_TIMES_A_ROUND)]
        if any([row["solved"] for row in grid["progress"]] != [sizes.exercises_done] * len(group) for _, grid in grids):
            raise RuntimeError(f"the grid of {len(group)} pupils does not show what they solved")
        figures[name].append(statistics.median(took_ms for took_ms, _ in grids))
    organiser.leave()


def _analyse_beside_players(
    store: Store, figures: _Figures, games: int, analyses: int, rounds: int, seconds: float
) -> None:
    with store.serve() as server:
        numbers = uvloop.run(for_each(analyses, lambda number: _play_alone(server.port, number)))
    acknowledged = analyses * PLIES
    for turn in range(rounds):
        with store.serve() as server:
            acknowledged += uvloop.run(_play_a_round(server.port, figures, f"r{turn}-", games, numbers, seconds))
    store.check_holds(acknowledged)


async def _play_alone(port: int, number: int) -> int:
    """Returns the game's number."""
    student, scripts = await Program.log_in(port, f"student{number}"), random_games(100)
    game: int = (await student.ask("start standard"))["game"]
    for ply in scripts[number % len(scripts)]:
        await student.ask(f"move {ply.uci.decode()}")
    student.leave()
    return game


async def _play_a_round(
    port: int, figures: _Figures, ids: str, count: int, games: Sequence[int], seconds: float
) -> int:
    """Returns how many moves were acknowledged."""
    students = await for_each(len(games), lambda number: Program.log_in(port, f"student{number}"))
    tables = await seat_tables([port], ids, [endless_games(random_games(100), number) for number in range(count)])

    async def ask_for_analyses() -> list[Message]:
        return await for_each(len(games), lambda number: students[number].ask(f"analyse {games[number]}"))

    await play_paced(tables, _EVERY_S, seconds / 4)
    alone = await play_paced(tables, _EVERY_S, seconds)
    analysing, _ = await asyncio.gather(play_paced(tables, _EVERY_S, seconds), ask_for_analyses())
    for name, moves in (("alone", alone), ("analysing", analysing)):
        figures[name].append(percentile_ms([move.latency_s for move in moves], 99))
    unfinished = [reply for reply in await ask_for_analyses() if reply["analysis"] is None]
    figures["unfinished"].append(len(unfinished))
    figures["searched"].append(
        sum(reply["done"] for reply in unfinished) + (PLIES + 1) * (len(games) - len(unfinished))
    )
    for student in students:
        student.leave()
    return leave(tables)
