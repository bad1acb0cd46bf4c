"""Games through Lichess's API, with only as much of HTTP as that needs, so that the load costs little."""

import asyncio
import json
import re
import time
from collections.abc import Iterator, Sequence
from typing import Self

from bench.games import Ply
from bench.load import HOST, for_each
from bench.tables import ADDED_S, BASE_MINUTES
from harness.processes import Adjourn
from harness.programs import Program

_TERMS = f"clock.limit={60 * BASE_MINUTES}&clock.increment={ADDED_S}&color=white"
_LENGTH = re.compile(rb"(?i)\r\ncontent-length: (\d+)")


async def make_token(port: int, name: str) -> str:
    program = await Program.log_in(port, name)
    token: str = (await program.ask("token"))["token"]
    program.leave()
    return token


class Connection:
    """For one request after another, or for one stream. Any status but 200 raises."""

    def __init__(self, port: int, token: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._headers = f"Host: {HOST}:{port}\r\nAuthorization: Bearer {token}\r\n"
        self._reader = reader
        self._writer = writer

    @classmethod
    async def open(cls, port: int, token: str) -> Self:
        return cls(port, token, *await asyncio.open_connection(HOST, port))

    @classmethod
    async def stream(cls, port: int, token: str, path: str) -> Self:
        connection = await cls.open(port, token)
        await connection._request("GET", path)
        return connection

    async def post(self, path: str, form: str = "") -> bytes:
        head = await self._request("POST", path, form)
        return await self._reader.readexactly(int(_LENGTH.findall(head)[0]))

    async def hear(self, text: bytes) -> None:
        """Read the stream up to this text. No chunk ends within a line, so its framing needs no parser."""
        await self._reader.readuntil(text)

    def close(self) -> None:
        self._writer.close()

    async def _request(self, method: str, path: str, form: str = "") -> bytes:
        content = f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(form)}\r\n" if form else ""
        self._writer.write(f"{method} {path} HTTP/1.1\r\n{self._headers}{content}\r\n{form}".encode())
        if not (head := await self._reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{method} {path} was answered with {head!r}")
        return head


class _Seat:
    """As a bot, it has three connections: for its requests, for its events and for its game."""

    requests: Connection
    events: Connection
    game: Connection

    def __init__(self, port: int, name: str, token: str) -> None:
        self.name = name
        self._port = port
        self._token = token

    @classmethod
    async def log_in(cls, server: Adjourn, name: str) -> Self:
        seat = cls(server.http_port, name, token := await make_token(server.port, name))
        seat.events = await Connection.stream(server.http_port, token, "/api/stream/event")
        seat.requests = await Connection.open(server.http_port, token)
        return seat

    async def sit_down(self, game: str) -> None:
        await self.events.hear(f'"gameId":"{game}"'.encode())
        self.game = await Connection.stream(self._port, self._token, f"/api/bot/game/stream/{game}")
        await self.game.hear(b'"gameFull"')


class ApiTable:
    """Two players, who begin their next game when the script of one runs out."""

    def __init__(self, white: _Seat, black: _Seat, games: Iterator[Sequence[Ply]]) -> None:
        self._seats = white, black
        self._games = games
        self._id = ""
        self._plies: Sequence[Ply] = ()
        self._played = 0

    async def begin(self) -> None:
        white, black = self._seats
        self._id = json.loads(await white.requests.post(f"/api/challenge/{black.name}", _TERMS))["id"]
        await black.requests.post(f"/api/challenge/{self._id}/accept")
        await asyncio.gather(*(seat.sit_down(self._id) for seat in self._seats))
        self._plies, self._played = next(self._games), 0

    async def move(self) -> float:
        """The seconds until the mover had the answer, and both had the move in their streams."""
        move, sent = self._plies[self._played].uci, time.perf_counter()
        await self._seats[self._played % 2].requests.post(f"/api/bot/game/{self._id}/move/{move.decode()}")
        for seat in self._seats:
            await seat.game.hear(move + b'"')
        took_s = time.perf_counter() - sent
        self._played += 1
        if self._played == len(self._plies):
            await self._resign()
            await self.begin()
        return took_s

    def leave(self) -> None:
        for seat in self._seats:
            for connection in (seat.requests, seat.events, seat.game):
                connection.close()

    async def _resign(self) -> None:
        await self._seats[0].requests.post(f"/api/bot/game/{self._id}/resign")
        for seat in self._seats:
            await seat.events.hear(b'"gameFinish"')
            seat.game.close()


async def seat_api_tables(server: Adjourn, prefix: str, scripts: Sequence[Iterator[Sequence[Ply]]]) -> list[ApiTable]:
    async def one(number: int) -> ApiTable:
        white, black = [await _Seat.log_in(server, f"{prefix}{number}{side}") for side in "wb"]
        table = ApiTable(white, black, scripts[number])
        await table.begin()
        return table

    return await for_each(len(scripts), one)
