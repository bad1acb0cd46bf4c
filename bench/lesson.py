"""What an organiser's commands cost, and what they cost the players.

Pairing is timed from `pair group:NAME` until every pupil has the `start` event, for a small group and one ten times
its size. The rest happens beside ten classes of clocked games, which are paced and timed as in `evening`.

After `pause all`, each clock tells when it stopped: it started between the sending of the last move and its reply, and
has lost so much since. The figure is how far apart those instants must at least have been.

Each wall asks for its class's boards once a second. The accounts are made as the page makes them: a preview of the
list, and then one batch after another.
"""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import aiohttp
import uvloop

from bench.games import random_games
from bench.load import HOST, PATIENCE_S, for_each
from bench.pace import play_paced, play_until
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import BASE_MINUTES, Table, leave, seat_tables, whole_games
from harness.processes import Adjourn
from harness.programs import ORGANISER, Program, appoint
from harness.stores import empty_store
from server.play.organising.class_importer import MEMBERS_A_BATCH

_WALLS = 10
_EVERY_S = 2.0  # between the moves of one game
_ROUNDING_MS = 2  # a clock is read in whole milliseconds when it starts, and when it stops

_Figures = defaultdict[str, list[float]]  # in milliseconds


def run(
    folder: Path, kind: str, boards: int, rounds: int, seconds: float, pupils: int = 200, accounts: int = 300
) -> None:
    lesson = _Lesson(rounds, seconds)
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            acknowledged = uvloop.run(lesson.give(server, boards, pupils, accounts))
        store.check_holds(acknowledged)
    ms, games = lesson.ms, _WALLS * boards
    names = {
        "few": f"pairing {pupils // 10} pupils",
        "many": f"pairing {pupils} pupils",
        "pause": f"`pause all`, of {games} games",
        "alone": "p99 of moves with no wall",
        "walls": f"p99 of moves with {_WALLS} walls of {boards} boards",
        "list": f"making {accounts} accounts",
        "batch": f"one batch of up to {MEMBERS_A_BATCH}, after which the page shows progress",
        "enrolling": "p99 of moves meanwhile",
        "longest": "the longest of those moves",
    }
    rows = [(name, spread(ms[key], ",.1f")) for key, name in names.items()]
    print_table(f"A lesson on {kind}, medians of {rounds} interleaved rounds", ("what", "ms"), rows)
    in_accounts = ms["longest"][0] / (ms["list"][0] / accounts)
    print_targets(
        Target(f"pairing {pupils} / pairing {pupils // 10}", ratios(ms["many"], ms["few"]), "at most", 10),
        Target("ms between the first clock to stop and the last", ms["apart"], "at most", _ROUNDING_MS),
        Target("the longest move beside new accounts / making one account", [in_accounts], "at most", 1),
        Target(f"p99 with {_WALLS} walls / with none", ratios(ms["walls"], ms["alone"]), "at most", 2),
    )


class _Lesson:
    _organiser: Program

    def __init__(self, rounds: int, seconds: float) -> None:
        self.ms: _Figures = defaultdict(list)
        self._rounds = rounds
        self._seconds = seconds

    async def give(self, server: Adjourn, boards: int, pupils: int, accounts: int) -> int:
        """Returns how many moves were acknowledged."""
        password = appoint(server.db)
        self._organiser = await Program.log_in(server.port, ORGANISER, password)
        await self._pair(server.port, pupils)
        tables = await seat_tables([server.port], "board", whole_games(random_games(100), _WALLS * boards))
        for wall in range(_WALLS):
            ids = [seat.name for table in tables[wall::_WALLS] for seat in table.seats]
            await self._organiser.make_group(f"class{wall}", ids)
        await self._pause(tables)
        await self._open_walls([await Program.log_in(server.port, ORGANISER, password) for _ in range(_WALLS)], tables)
        enrolling = asyncio.create_task(self._enrol(server.http_port, password, accounts))
        latencies_s = [move.latency_s for move in await play_until(enrolling, tables, _EVERY_S)]
        self.ms["enrolling"].append(percentile_ms(latencies_s, 99))
        self.ms["longest"].append(1000 * max(latencies_s))
        self._organiser.leave()
        return leave(tables)

    async def _pair(self, port: int, count: int) -> None:
        pupils = await for_each(count, lambda number: Program.log_in(port, f"pupil{number}"))
        groups = {"few": pupils[: count // 10], "many": pupils}
        for name, group in groups.items():
            await self._organiser.make_group(name, [pupil.name for pupil in group])
        for _, (name, group) in itertools.product(range(self._rounds), groups.items()):
            began = time.perf_counter()
            async with asyncio.timeout(PATIENCE_S):
                starts = asyncio.gather(*(pupil.hear(event="start") for pupil in group))
                paired = await self._organiser.ask(f"pair group:{name} 10+5 rated")
                self.ms[name].append(1000 * (max(heard.at for heard in await starts) - began))
            for game in paired["games"]:
                await self._organiser.ask(f"result {game['game']} void")
        for pupil in pupils:
            pupil.leave()

    async def _pause(self, tables: Sequence[Table]) -> None:
        """White's second move is the first to start Black's clock, which so starts full."""
        moves = {table.number: await table.move() for table in tables}
        began = time.perf_counter()
        paused = await self._organiser.ask("pause all")
        self.ms["pause"].append(1000 * (time.perf_counter() - began))
        walls = [await self._organiser.ask(f"wall class{wall}") for wall in range(_WALLS)]
        lost_ms = {b["game"]: 60_000 * BASE_MINUTES - b["clocks"]["black"] for wall in walls for b in wall["boards"]}
        if not {*paused["games"]} == lost_ms.keys() == moves.keys():
            raise RuntimeError(f"of {len(moves)} games, {len(paused['games'])} were paused and {len(lost_ms)} shown")
        not_before = max(1000 * move.sent + lost_ms[game] for game, move in moves.items())
        not_after = min(1000 * move.answered + lost_ms[game] for game, move in moves.items())
        self.ms["apart"].append(max(0, not_before - not_after))
        await self._organiser.ask("resume all")

    async def _open_walls(self, walls: Sequence[Program], tables: Sequence[Table]) -> None:
        async def show(number: int) -> None:
            began = time.perf_counter() + number / _WALLS
            for second in range(max(1, round(self._seconds))):
                await asyncio.sleep(began + second - time.perf_counter())
                await walls[number].ask(f"wall class{number}")

        await play_paced(tables, _EVERY_S, self._seconds / 2)
        for _, (name, count) in itertools.product(range(self._rounds), [("alone", 0), ("walls", _WALLS)]):
            moves, _ = await asyncio.gather(play_paced(tables, _EVERY_S, self._seconds), for_each(count, show))
            self.ms[name].append(percentile_ms([move.latency_s for move in moves], 99))
        for wall in walls:
            wall.leave()

    async def _enrol(self, http_port: int, password: str, count: int) -> None:
        names = ["".join(letters).title() for letters in itertools.product("bdklmnrst", "aeiou", "lmnrs", "aeio")]
        class_list = "First name,Last name\n" + "".join(f"{names[n]},{names[-1 - n]}\n" for n in range(count))
        async with aiohttp.ClientSession(
            f"http://{HOST}:{http_port}",
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # or it takes no cookie from an IP address
            headers={"Accept": "application/json"},
            raise_for_status=True,
        ) as http:
            await http.post("/login", data={"id": ORGANISER, "password": password})
            began, made = time.perf_counter(), 0
            people = (await (await http.post("/class-list?group=new", data=class_list.encode())).json())["people"]
            for first in range(0, len(people), MEMBERS_A_BATCH):
                sent = time.perf_counter()
                added = await http.post("/members", json={"people": people[first : first + MEMBERS_A_BATCH]})
                made += sum(bool(login["password"]) for login in (await added.json())["logins"])
                self.ms["batch"].append(1000 * (time.perf_counter() - sent))
            self.ms["list"].append(1000 * (time.perf_counter() - began))
        if made != count:
            raise RuntimeError(f"a list of {count} names made {made} accounts")
