"""Clocked games between two connections, with every reply and every opponent's event checked."""

import asyncio
import itertools
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, cast

from bench.games import Ply
from bench.load import HOST, for_each

BASE_MINUTES, ADDED_S = 60, 5
_CLOCK = f"{BASE_MINUTES}+{ADDED_S}"  # no flag falls in a run
_LAST_LINE = re.compile(rb"^(?:ok(?: chess)?|\? .*|(error: .*))\r\n", re.MULTILINE)


class Refused(RuntimeError):
    pass


class Arrival(NamedTuple):
    at: float
    text: bytes


class Seat(asyncio.Protocol):
    """A connection that waits for one thing at a time: the reply to its line, or a board in an event."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._unread = b""
        self._expect(b"", in_event=False)

    @classmethod
    async def connect(cls, port: int, name: str) -> Self:
        _, seat = await asyncio.get_running_loop().create_connection(lambda: cls(name), HOST, port)
        await seat._waiter  # the greeting
        return seat

    @classmethod
    async def log_in(cls, port: int, name: str) -> Self:
        seat = await cls.connect(port, name)
        await seat.ask(name)
        return seat

    def ask(self, line: str | bytes, board: bytes = b"") -> asyncio.Future[Arrival]:
        self.transport.write(f"{line}\r\n".encode() if isinstance(line, str) else line)
        return self._expect(board, in_event=False)

    def hear(self, text: bytes) -> asyncio.Future[Arrival]:
        """Wait for an event that holds these lines. One that came since the last wait will do."""
        waiter = self._expect(text.replace(b"\n", b"\n* "), in_event=True)
        self.data_received(b"")
        return waiter

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._waiter.done():
            self._waiter.set_exception(ConnectionError(f"the server closed {self.name}'s connection"))

    def data_received(self, data: bytes) -> None:
        self._unread = unread = self._unread + data
        if self._waiter.done():
            return
        if self._in_event:
            if (start := unread.find(self._expected)) >= 0:
                self._unread = unread[start + len(self._expected) :]
                self._waiter.set_result(Arrival(time.perf_counter(), self._expected))
        elif last := _LAST_LINE.search(unread):
            reply, self._unread = unread[: last.end()], unread[last.end() :]
            if last[1]:
                self._waiter.set_exception(Refused(last[1].decode()))
            elif self._expected not in reply:
                self._waiter.set_exception(RuntimeError(f"{self.name} expected {self._expected!r} in {reply!r}"))
            else:
                self._waiter.set_result(Arrival(time.perf_counter(), reply))

    def _expect(self, expected: bytes, *, in_event: bool) -> asyncio.Future[Arrival]:
        self._expected, self._in_event = expected, in_event
        self._waiter: asyncio.Future[Arrival] = asyncio.get_running_loop().create_future()
        return self._waiter


class Timing(NamedTuple):
    sent: float
    answered: float  # the mover has the reply
    told: float  # the opponent has the event
    game: int
    step: int

    @property
    def seen_by_both(self) -> float:
        return max(self.answered, self.told)


class Table:
    """Two players, who begin their next game when the script of one runs out."""

    def __init__(self, white: Seat, black: Seat, games: Iterator[Sequence[Ply]]) -> None:
        self.seats = white, black
        self.number = 0  # of the game
        self.board = b""  # after the last move
        self.acknowledged = 0
        self.busy = asyncio.Lock()
        self._games = games
        self._plies: Sequence[Ply] = ()
        self._played = 0

    async def begin(self) -> None:
        white, black = self.seats
        if self.number:
            await white.ask("resign")
            await black.hear(b"result: ")
        await white.ask(f"challenge {black.name} {_CLOCK} white")
        self.number = int(re.findall(rb"Game (\d+) begins", (await black.ask(f"accept {white.name}")).text)[0])
        await white.hear(b"Game %d begins" % self.number)
        self._plies, self._played = next(self._games), 0

    async def move(self) -> Timing:
        ply, side = self._plies[self._played], self._played % 2
        event, sent = self.seats[1 - side].hear(ply.board), time.perf_counter()
        answered = await self.seats[side].ask(ply.line, ply.board)
        told = await event
        self.board = ply.board
        self.acknowledged += 1
        self._played += 1
        timing = Timing(sent, answered.at, told.at, self.number, self._played)
        if self._played == len(self._plies):
            await self.begin()
        return timing

    def leave(self) -> None:
        for seat in self.seats:
            seat.transport.close()


async def seat_tables(
    ports: Sequence[int], prefix: str, scripts: Sequence[Iterator[Sequence[Ply]]], plies: int = 2
) -> list[Table]:
    """A table for each script, some plies in: after two the clocks run. Opponents use neighbouring ports."""

    async def one(number: int) -> Table:
        white = await Seat.log_in(ports[number % len(ports)], f"{prefix}{number}w")
        black = await Seat.log_in(ports[(number + 1) % len(ports)], f"{prefix}{number}b")
        table = Table(white, black, scripts[number])
        await table.begin()
        for _ in range(plies):
            await table.move()
        return table

    return await for_each(len(scripts), one)


def whole_games(games: Sequence[Sequence[Ply]], tables: int) -> list[Iterator[Sequence[Ply]]]:
    """Scripts in which no game is cut short."""
    return [itertools.islice(itertools.cycle(games), number % len(games), None) for number in range(tables)]


def leave(tables: Sequence[Table]) -> int:
    """Close their connections, and say how many moves were acknowledged."""
    for table in tables:
        table.leave()
    return sum(table.acknowledged for table in tables)
