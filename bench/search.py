"""Searches among one id's many games, against that id's home page, and what they cost the moves of others.

The home page here is the server's part alone: the page, its WebSocket, and the commands that fill its lists. A browser
adds its own time to that. Most of the searches match few games or none, so they must try them all.
"""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable
from pathlib import Path

import aiohttp
import uvloop

from bench.games import random_games
from bench.load import HOST, endless_games
from bench.pace import play_paced
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.tables import leave, seat_tables
from harness.processes import Adjourn
from harness.stores import empty_store

_TABLES, _EVERY_S = 20, 0.1
_HOME_PAGE = ("lobby", "games", "games all", "who", "watch", "top")
_SEARCHES = (
    "opponent:player",
    "opponent:nobody",
    "opponent:никто",
    "name:nothing",
    "result:won",
    "date:1850",
    "opponent:player name:night result:lost date:1850",
)


def run(folder: Path, kind: str, games: int, rounds: int, seconds: float) -> None:
    with empty_store(folder, kind) as store, Adjourn(folder, store.address, "--rate-limit", "0") as server:
        times, alone, beside = uvloop.run(_measure(server, games, rounds, seconds))
    home = times.pop("home")
    rows = [("the home page", spread(home, ".1f"), "1")]
    rows += [
        (f"`{what}`", spread(ms, ".1f"), f"{statistics.median(ratios(ms, home)):.1f}") for what, ms in times.items()
    ]
    rows += [("p99 of others' moves, alone", spread(alone, ".1f"), "")]
    rows += [("the same beside searches without a pause", spread(beside, ".1f"), "")]
    print_table(f"{games:,} games on {kind}, medians of {rounds} rounds", ("what", "ms", "home pages"), rows)
    slowest = max(times.values(), key=statistics.median)
    print_targets(Target("the slowest search, in home pages", ratios(slowest, home), "at most", 10))


async def _measure(
    server: Adjourn, games: int, rounds: int, seconds: float
) -> tuple[dict[str, list[float]], list[float], list[float]]:
    jar = aiohttp.CookieJar(unsafe=True)  # or it takes no cookie from an IP address
    async with aiohttp.ClientSession(
        f"http://{HOST}:{server.http_port}", cookie_jar=jar, raise_for_status=True
    ) as http:
        await http.post("/login", data={"id": "collector"})
        upload = await http.post("/pgn", data="".join(map(_pgn, range(games))), headers={"Accept": "application/json"})
        if (await upload.json())["imported"] != games:
            raise RuntimeError(f"the upload was answered with {await upload.text()}")
        socket, times = await _open_socket(http), defaultdict[str, list[float]](list)
        for _ in range(rounds):
            times["home"].append(await _ms(_home_page(http)))
            for filters in _SEARCHES:
                times[filters].append(await _ms(_ask(socket, f"games {filters}")))
        moves = random_games(_TABLES)
        tables = await seat_tables([server.port], "p", [endless_games(moves, number) for number in range(_TABLES)])

        async def p99_ms() -> float:
            return percentile_ms([move.latency_s for move in await play_paced(tables, _EVERY_S, seconds)], 99)

        alone, beside = [], []
        for _ in range(rounds):
            alone.append(await p99_ms())
            playing = asyncio.create_task(p99_ms())
            while not playing.done():
                await _ask(socket, "games opponent:nobody")
            beside.append(playing.result())
        leave(tables)
    return times, alone, beside


def _pgn(number: int) -> str:
    tags = {
        "Event": f"Club night {number // 20}",
        "Site": "The library",
        "Date": f"{1990 + number % 35}.{1 + number % 12:02}.{1 + number % 28:02}",
        "Round": 1 + number % 9,
        "White": f"Player {number % 499}, A.",
        "Black": f"Player {number % 503}, B.",
        "WhiteElo": 1200 + number % 900,
        "BlackElo": 1200 + number % 700,
    }
    result = ("1-0", "0-1", "1/2-1/2")[number % 3]
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n1. e4 e5 2. Nf3 Nc6 {result}\n\n"


async def _home_page(http: aiohttp.ClientSession) -> None:
    await (await http.get("/")).read()
    async with await _open_socket(http) as socket:
        for command in _HOME_PAGE:
            await _ask(socket, command)


async def _open_socket(http: aiohttp.ClientSession) -> aiohttp.ClientWebSocketResponse:
    socket = await http.ws_connect("/ws?game=0")
    await socket.receive_json()  # the greeting
    return socket


async def _ask(socket: aiohttp.ClientWebSocketResponse, command: str) -> None:
    await socket.send_str(command)
    if (reply := await socket.receive_json())["type"] != "ok":
        raise RuntimeError(f"{command} was answered with {reply}")


async def _ms(work: Awaitable[None]) -> float:
    began = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - began)
