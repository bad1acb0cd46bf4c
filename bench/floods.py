"""What a bad neighbour does. Each flood runs in a process of its own, so that it slows no measuring.

A connection sends its next request as soon as the last is answered, and minds no refusal.
"""

import asyncio
import contextlib
import multiprocessing
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from itertools import cycle
from multiprocessing.synchronize import Event
from typing import NamedTuple

import aiohttp
import uvloop

from bench.load import HOST, PATIENCE_S

_LONGEST_S = 300
_LAST_LINE = re.compile(rb"ok( \w+)?\r\n|error: .*|\? .*", re.DOTALL)
_LONG_GAME = '[Event "Long"]\n\n' + "Nf3 Nf6 Ng1 Ng8 " * 5000 + "*\n\n"
_MANY_GAMES = '[Event "Short"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n\n' * 2000


class Victim(NamedTuple):
    port: int
    http_port: int
    game: int  # one of the games that are being timed
    connections: int


Flood = Callable[[Victim, str, int], Awaitable[None]]  # with the flooder's id, and the connection's number


async def _send(port: int, first: Sequence[str], again: Sequence[str]) -> None:
    reader, writer = await asyncio.open_connection(HOST, port, limit=2**24)
    with contextlib.closing(writer):
        for lines in (first, cycle(again)):
            for line in lines:
                while not _LAST_LINE.fullmatch(await reader.readuntil(b"\n")):
                    pass
                writer.write(f"{line}\r\n".encode())


async def _commands(victim: Victim, user: str, number: int) -> None:
    await _send(victim.port, [user], ["help", "games all", "who", "top"])


async def _long_lines(victim: Victim, user: str, number: int) -> None:
    await _send(victim.port, [user, "start sokoban Map 2"], ["du" * 30_000 + "r"])


async def _spectator(victim: Victim, user: str, number: int) -> None:
    await _send(victim.port, [user, f"watch {victim.game}"], ["pgn", "history", "status"])


async def _long_game(victim: Victim, user: str, number: int) -> None:
    async with _logged_in(victim, user) as http:
        if number == 0:
            await http.post("/pgn", data=_LONG_GAME)
        while not (games := await _finished_games(http)):
            await asyncio.sleep(0.5)
    await _send(victim.port, [user, f"load {games[0]}"], ["pgn"])


async def _passwords(victim: Victim, user: str, number: int) -> None:
    await _send(victim.port, [f"{user}-{number}", "password", "secret"], ["password", "secret", "secret"])


async def _engines(victim: Victim, user: str, number: int) -> None:
    await _send(victim.port, [user], ["start computer 8 black", "end"])


async def _requests(victim: Victim, user: str, number: int) -> None:
    reader, writer = await asyncio.open_connection(HOST, victim.http_port)
    with contextlib.closing(writer):
        while True:
            writer.write(b"GET /status HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\n")
            writer.write(b"Cookie: adjourn=%d\r\n\r\n" % number)
            await reader.readuntil(b"}}")


async def _transfers(victim: Victim, user: str, number: int) -> None:
    async with _logged_in(victim, f"{user}-{number % 4}") as http:
        while True:
            async with http.get("/pgn") if number % 2 else http.post("/pgn", data=_MANY_GAMES) as response:
                await response.read()
            await asyncio.sleep(0.05)


# Each with its share of the connections.
FLOODS: dict[str, tuple[Flood, float]] = {
    "commands": (_commands, 1),
    "long lines": (_long_lines, 0.2),
    "a spectator's looks": (_spectator, 1),
    "a long game's PGN": (_long_game, 0.05),
    "passwords": (_passwords, 1),
    "the computer": (_engines, 0.2),
    "HTTP requests": (_requests, 10),
    "PGN up and down": (_transfers, 0.1),
}


@contextlib.asynccontextmanager
async def _logged_in(victim: Victim, user: str) -> AsyncIterator[aiohttp.ClientSession]:
    jar, headers = aiohttp.CookieJar(unsafe=True), {"Accept": "application/json"}
    async with aiohttp.ClientSession(f"http://{HOST}:{victim.http_port}", cookie_jar=jar, headers=headers) as http:
        await http.post("/login", data={"id": user})
        yield http


async def _finished_games(http: aiohttp.ClientSession) -> list[int]:
    async with http.ws_connect("/ws") as socket:
        await socket.receive()
        await socket.send_str("games all")
        return [game["number"] for game in (await socket.receive_json())["games"]]


@contextlib.contextmanager
def flooding(name: str, victim: Victim, user: str) -> Iterator[None]:
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=_run, args=(name, victim, user, begun := context.Event()))
    process.start()
    try:
        if not begun.wait(PATIENCE_S):
            raise RuntimeError(f"the flood of {name} did not begin")
        yield
        if not process.is_alive():
            raise RuntimeError(f"the flood of {name} ended early")
    finally:
        process.kill()
        process.join()


def _run(name: str, victim: Victim, user: str, begun: Event) -> None:
    async def flood() -> None:
        one, share = FLOODS[name]
        count = max(2, round(share * victim.connections))
        begun.set()
        await asyncio.wait_for(asyncio.gather(*(one(victim, user, number) for number in range(count))), _LONGEST_S)

    uvloop.run(flood())
