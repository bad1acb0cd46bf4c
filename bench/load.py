"""A closed-loop load of solo games: each connection has one command in flight, and checks every reply."""

import asyncio
import contextlib
import gc
import itertools
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar, cast

from bench.games import PLIES, Ply
from bench.report import percentile_ms
from harness.processes import Daemon

T = TypeVar("T")

HOST = "127.0.0.1"
PATIENCE_S = 120  # a server that leaves a command unanswered fails the run, and does not hang it

_LAST_LINES = (b"\nok\r\n", b"\nok chess\r\n", b"? user id\r\n", b")\r\n")
_AT_ONCE = 200
# A slow server with many connections answers in waves, so a round has to span several.
_WAVES = 2


@dataclass
class Tally:
    acknowledged: int = 0
    latencies_s: list[float] = field(default_factory=list)
    stopping: bool = False


class Player(asyncio.Protocol):
    """Sends the lines of a script, each as soon as the last one is answered. Subclasses speak other protocols."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._script: Iterator[Ply] = iter(())
        self._sent = Ply(b"", b"")
        self._sent_at = 0.0
        self._unread = b""
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @classmethod
    async def join(cls, port: int, name: str, tally: Tally) -> Self:
        _, player = await asyncio.get_running_loop().create_connection(lambda: cls(tally), HOST, port)
        await player.done  # the greeting
        await player.play(iter([command(name)]))
        return player

    def game(self, plies: Sequence[Ply]) -> Iterator[Ply]:
        """What to send for one game, and what each reply must hold."""
        yield command("start standard")
        yield from plies
        yield command("end")

    def play(self, script: Iterator[Ply]) -> asyncio.Future[None]:
        self._script = script
        self.done = asyncio.get_running_loop().create_future()
        self._send_next()
        return self.done

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.done.done():
            self.done.set_exception(ConnectionError("the server closed the connection"))

    def data_received(self, data: bytes) -> None:
        reply = self._unread + data
        if reply.endswith(_LAST_LINES):
            self._unread = b""
            self._answered(reply, refused=reply.endswith(b")\r\n"))
        else:
            self._unread = reply

    def _answered(self, reply: bytes, *, refused: bool = False) -> None:
        if self.done.done():
            return
        if refused or self._sent.board not in reply:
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
        self._write(ply.line)

    def _write(self, line: bytes) -> None:
        self.transport.write(line)


def command(line: str) -> Ply:
    return Ply(f"{line}\r\n".encode(), b"")


async def for_each(count: int, job: Callable[[int], Awaitable[T]], at_once: int = _AT_ONCE) -> list[T]:
    """Run `job(0)`, `job(1)` and so on, a bounded number at a time."""
    numbers, results = iter(range(count)), dict[int, T]()

    async def work() -> None:
        for number in numbers:
            async with asyncio.timeout(PATIENCE_S):
                results[number] = await job(number)

    await asyncio.gather(*(work() for _ in range(min(count, at_once))))
    return [results[number] for number in range(count)]


async def log_in(port: int, count: int, prefix: str, tally: Tally, kind: type[Player] = Player) -> list[Player]:
    return await for_each(count, lambda number: kind.join(port, f"{prefix}{number}", tally))


def endless_games(games: Sequence[Sequence[Ply]], player: int) -> Iterator[Sequence[Ply]]:
    """The first game is cut short by a different amount for each player, or all would start and end together."""
    yield games[player % len(games)][: 1 + player % PLIES]
    for number in itertools.count(player + 1):
        yield games[number % len(games)]


@contextlib.contextmanager
def no_collections() -> Iterator[None]:
    """A pause of this process's garbage collector would be counted as the server's."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass(frozen=True)
class Rate:
    moves_a_second: float
    median_ms: float
    p99_ms: float
    load_cpu: float  # the share of one core that this generator used
    cpu_us: Sequence[float]  # for each move, in each of the watched processes
    resident_kb: Sequence[int]  # of each of them
    acknowledged: int  # warm-up included


async def measure(
    port: int,
    games: Sequence[Sequence[Ply]],
    connections: int,
    prefix: str,
    warm_up_s: float,
    seconds: float,
    kind: type[Player] = Player,
    watched: Sequence[Daemon] = (),
) -> Rate:
    tally = Tally()
    players = await log_in(port, connections, prefix, tally, kind)
    scripts = [itertools.chain.from_iterable(map(p.game, endless_games(games, n))) for n, p in enumerate(players)]
    try:
        playing = [player.play(script) for player, script in zip(players, scripts, strict=True)]
        return await time_a_round(playing, tally, warm_up_s, seconds, watched)
    finally:
        for player in players:
            player.transport.close()


async def time_a_round(
    loops: Sequence[Awaitable[None]], tally: Tally, warm_up_s: float, seconds: float, watched: Sequence[Daemon]
) -> Rate:
    """Time closed loops that count in `tally`, then stop them."""
    playing = asyncio.gather(*loops)

    async def let_them_play(least_s: float, least_moves: int) -> None:
        tally.latencies_s.clear()
        await asyncio.wait([playing], timeout=least_s)
        while len(tally.latencies_s) < least_moves and not playing.done():
            await asyncio.wait([playing], timeout=0.02)
        if playing.done():
            playing.result()

    async with asyncio.timeout(warm_up_s + seconds + PATIENCE_S):
        with no_collections():
            await let_them_play(warm_up_s, len(loops))
            cpu_before = [process.cpu_s() for process in watched]
            began, own_before = time.perf_counter(), time.process_time()
            await let_them_play(seconds, _WAVES * len(loops))
            elapsed, own_cpu = time.perf_counter() - began, time.process_time() - own_before
        cpu_s = [process.cpu_s() - before for process, before in zip(watched, cpu_before, strict=True)]
        latencies_s, tally.stopping = tally.latencies_s.copy(), True
        await playing
    return Rate(
        moves_a_second=len(latencies_s) / elapsed,
        median_ms=percentile_ms(latencies_s, 50),
        p99_ms=percentile_ms(latencies_s, 99),
        load_cpu=own_cpu / elapsed,
        cpu_us=[1e6 * each / len(latencies_s) for each in cpu_s],
        resident_kb=[process.resident_kb() for process in watched],
        acknowledged=tally.acknowledged,
    )
