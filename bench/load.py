"""A closed-loop load: each connection has one line in flight, and checks every reply."""

import asyncio
import itertools
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from bench.games import PLIES, Ply

_LAST_LINES = (b"\nok\r\n", b"\nok chess\r\n", b"? user id\r\n", b")\r\n")
_CONNECTING_AT_ONCE = 200


@dataclass
class Tally:
    acknowledged: int = 0
    latencies_s: list[float] = field(default_factory=list)
    stopping: bool = False


class Player(asyncio.Protocol):
    """Sends the lines of a script, each as soon as the last one is answered."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._script: Iterator[Ply] = iter(())
        self._sent = Ply(b"", b"")
        self._sent_at = 0.0
        self._reply = b""
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.done.done():
            self.done.set_exception(ConnectionError("the server closed the connection"))

    def play(self, script: Iterator[Ply]) -> asyncio.Future[None]:
        self._script = script
        self.done = asyncio.get_running_loop().create_future()
        self._send_next()
        return self.done

    def data_received(self, data: bytes) -> None:
        reply = self._reply + data
        if not reply.endswith(_LAST_LINES):
            self._reply = reply
            return
        self._reply = b""
        if reply.endswith(b")\r\n") or self._sent.board not in reply:
            self.done.set_exception(RuntimeError(f"{self._sent.line!r} was answered with {reply!r}"))
            return
        if self._sent.board:
            self._tally.acknowledged += 1
            self._tally.latencies_s.append(time.perf_counter() - self._sent_at)
        self._send_next()

    def _send_next(self) -> None:
        ply = None if self._tally.stopping else next(self._script, None)
        if ply is None:
            self.done.set_result(None)
            return
        self._sent, self._sent_at = ply, time.perf_counter()
        self.transport.write(ply.line)


def command(line: str) -> Ply:
    return Ply(f"{line}\r\n".encode(), b"")


async def log_in(port: int, count: int, prefix: str, tally: Tally) -> list[Player]:
    gate = asyncio.Semaphore(_CONNECTING_AT_ONCE)

    async def one(number: int) -> Player:
        async with gate:
            _, player = await asyncio.get_running_loop().create_connection(lambda: Player(tally), "127.0.0.1", port)
            await player.done  # the greeting
            await player.play(iter([command(f"{prefix}{number}")]))
            return player

    return await asyncio.gather(*map(one, range(count)))


def endless_games(games: Sequence[Sequence[Ply]], player: int) -> Iterator[Ply]:
    """The first game is cut short by a different amount for each player, or all would start and end together."""
    plies = 1 + player % PLIES
    for number in itertools.count(player):
        yield command("start standard")
        yield from games[number % len(games)][:plies]
        yield command("end")
        plies = PLIES


@dataclass(frozen=True)
class Rate:
    moves_a_second: float
    median_ms: float
    p99_ms: float
    load_cpu: float  # the share of one core that this generator used
    acknowledged: int  # warm-up included


async def measure(
    port: int, games: Sequence[Sequence[Ply]], connections: int, prefix: str, warm_up_s: float, seconds: float
) -> Rate:
    tally = Tally()
    players = await log_in(port, connections, prefix, tally)
    playing = asyncio.gather(*(player.play(endless_games(games, n)) for n, player in enumerate(players)))
    await asyncio.sleep(warm_up_s)
    tally.latencies_s.clear()
    began, cpu_before = time.perf_counter(), time.process_time()
    await asyncio.sleep(seconds)
    elapsed, cpu = time.perf_counter() - began, time.process_time() - cpu_before
    latencies_s, tally.stopping = tally.latencies_s.copy(), True
    await playing
    for player in players:
        player.transport.close()
    percentiles = statistics.quantiles(latencies_s, n=100)
    rate = len(latencies_s) / elapsed
    return Rate(rate, percentiles[49] * 1000, percentiles[98] * 1000, cpu / elapsed, tally.acknowledged)
