"""A teacher's commands and reports in a school of 40 classes of 30, against the same with their class alone.

Each class has the games of `year`, a teacher, and thirty dated packs, all of which every pupil has solved. It
has also been here on 80 days, and has 300 entries in the log and three open reports. The timed class is online and
paired. The two servers take turns, and everything should take as long in both.
"""

import asyncio
import contextlib
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

import aiohttp

from bench.report import Target, print_table, print_targets, ratios
from bench.year import fill_school
from harness.processes import Adjourn, MariaDB
from harness.programs import Program
from harness.stores import Store as ThrowawayStore
from harness.stores import driver_for
from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import insert, query
from server.cli.shelves import load_shelves
from server.games.puzzle.game import PuzzleGame
from server.play.people.passwords import hash_password
from server.play.teaching.days import read_due
from server.play.teaching.packs import store_pack
from server.store.assignments import Change
from server.store.audit import Deed, LogEntry
from server.store.groups import Group
from server.store.store import Store
from server.store.users import Role, User

_CLASS, _PACKS, _EXERCISES, _DAYS, _LOG_ENTRIES, _REPORTS = 30, 30, 6, 80, 300, 3
_DAY_MS = 86_400_000
_TEACHER, _PASSWORD = "teacher0", "chalk and board"
_LINES = (
    "room", "room 0", "wall 0", "log", "reports", "groups", "pack list", "progress week0", "progress week0 group:0",
    "record pupil0", "assign week0 group:0 due 2099-01-15",
)  # fmt: skip
_OF_PAGES: Sequence[dict[str, object]] = (
    {"request": "show-room", "group": "0", "ended_too": True},
    {"request": "read-class-records", "group": "0"},
)
_MARKS = "/marks.csv?group=0"

_Asks = dict[str, Callable[[], Awaitable[object]]]


def run(folder: Path, kind: str, classes: int, rounds: int) -> None:
    with contextlib.ExitStack() as stack:
        mariadb = stack.enter_context(MariaDB(folder)) if kind == "MariaDB" else None
        servers = []
        for name, count in (("class", 1), ("school", classes)):
            store = ThrowawayStore(folder, name, mariadb)
            asyncio.run(fill_school(store.address, count * _CLASS, _CLASS))
            asyncio.run(_teach(store.address, count))
            servers.append(stack.enter_context(store.serve("--backups", "off")))
        alone, school = asyncio.run(_time(servers, rounds))
    rows = [[what, *(f"{1000 * statistics.median(each[what]):,.1f}" for each in (alone, school))] for what in alone]
    print_table("Median milliseconds", ("request", "one class", f"{classes} classes"), rows)
    print_targets(
        *(Target(f"`{what}`, school / class", ratios(school[what], alone[what]), "at most", 2) for what in alone)
    )


async def _time(servers: Sequence[Adjourn], rounds: int) -> list[dict[str, list[float]]]:
    seconds: list[dict[str, list[float]]] = [defaultdict(list) for _ in servers]
    async with contextlib.AsyncExitStack() as stack:
        asks = [await _begin_lesson(stack, each) for each in servers]
        for number in range(rounds + 1):
            for what in asks[0]:
                for ask, times in zip(asks, seconds, strict=True):
                    began = time.perf_counter()
                    await ask[what]()
                    if number:  # the first loads the packs and the games
                        times[what].append(time.perf_counter() - began)
    return seconds


async def _begin_lesson(stack: contextlib.AsyncExitStack, server: Adjourn) -> _Asks:
    teacher = await Program.log_in(server.port, _TEACHER, _PASSWORD)
    pupils = [await Program.log_in(server.port, f"pupil{number}") for number in range(_CLASS)]
    for each in (teacher, *pupils):
        stack.callback(each.leave)
    await teacher.ask("result group:0 void")
    for white, black in zip(pupils[::2], pupils[1::2], strict=True):
        await teacher.ask(f"pair {white.name} {black.name}")
    origin, cookies = f"http://127.0.0.1:{server.http_port}", aiohttp.CookieJar(unsafe=True)
    browser = await stack.enter_async_context(aiohttp.ClientSession(origin, cookie_jar=cookies, raise_for_status=True))
    await browser.post("/login", data={"id": _TEACHER, "password": _PASSWORD})

    page = await stack.enter_async_context(browser.ws_connect("/ws?page=1&game=0"))

    async def request(message: dict[str, object]) -> None:
        await page.send_json(message)
        while "reply" not in (answer := await page.receive_json()):
            if "error" in answer:
                raise RuntimeError(f"{message} was answered with {answer}")

    async def download() -> None:
        if len((await (await browser.get(_MARKS)).text()).splitlines()) != 1 + _CLASS:
            raise RuntimeError(f"{_MARKS} does not hold the class")

    lines: _Asks = {line: partial(teacher.ask, line) for line in _LINES}
    lines |= {str(each["request"]): partial(request, each) for each in _OF_PAGES}
    return {**lines, _MARKS: download, "homework": partial(pupils[0].ask, "homework")}


async def _teach(db: str, classes: int) -> None:
    [starter] = load_shelves(None)[PuzzleGame.kind].values()
    parts = starter.parts[: _PACKS * _EXERCISES]
    assert PuzzleGame.packs
    tasks = [str(PuzzleGame.packs.task(each)) for each in parts]
    with contextlib.closing(await Store.open(Database(driver_for(db), deadline_s=60))) as store:
        for week in range(_PACKS):
            await store_pack(store.packs, {}, f"week{week}", PuzzleGame.kind, parts[week::_PACKS])
        for number in range(classes):
            await _teach_class(store, str(number), tasks)
        # The room lists the last hour's games, and about fifteen of each class stay among those.
        earlier = "UPDATE game_facts SET ended_ms = ended_ms - ? WHERE game % 181 > 0"
        await store.database.write(partial(query, earlier, _DAY_MS))


async def _teach_class(store: Store, key: str, tasks: Sequence[str]) -> None:
    teacher, ids, now_ms = f"teacher{key}", await store.groups.member_ids(key), calendar_ms()
    await store.people.appoint(User(teacher, teacher), hash_password(_PASSWORD), Role.TEACHER)
    await store.groups.share(Group(key, key), teacher, LogEntry(None, Deed.SHARE, teacher, detail=key), None)
    for week in range(_PACKS):
        change = Change(f"week{week}", teacher, True, [key], [], ids, [])
        await store.assignments.assign(change, read_due("2020-06-30", 0), is_stored=True)
    work = [(each, task, 1, 0, 0, 0, "", now_ms) for each in ids for task in tasks]
    head = "INSERT INTO progress (user_id, task, solved, wrong, hints, skips, tried, solved_ms)"
    await store.database.write(lambda: insert(head, work))
    await asyncio.gather(*(store.days_here.add(ids, now_ms - 4 * day * _DAY_MS) for day in range(_DAYS)))
    await store.audit.add([LogEntry(teacher, Deed.NAME, ids[number % _CLASS]) for number in range(_LOG_ENTRIES)])
    text = "SELECT game FROM seats WHERE user_id = ? LIMIT ?"
    for (game,) in await store.database.read(partial(query, text, ids[0], _REPORTS)):
        await store.reports.put(game, ids[0], "a report")
