"""The pages' own traffic: clocked games between two browsers, each with a spectator.

Every connection sends what the chess page sends during a game. A player moves as soon as their page could: when it has
the opponent's step, with the legal moves. All games play their 80 plies at once, and a round lasts until every
spectator has seen the last position. Each reply and event must hold the right position, and after a SIGKILL the
database must hold every move.

A release in .venv-earlier takes turns with this one, with the traffic of its own pages.
"""

import asyncio
import contextlib
import json
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import uvloop

from bench.contestants import EARLIER
from bench.games import PLIES, Ply, random_games
from bench.load import PATIENCE_S, Tally, for_each, no_collections
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.sockets import SocketPlayer, cookie_of
from bench.tables import leave, seat_tables, whole_games
from harness.processes import ADJOURN, Adjourn
from harness.stores import empty_store

_HEADS = ("pages", "moves/s (range)", "median ms", "server's CPU µs a move", "requests a move", "bytes a move")


class Page(SocketPlayer):
    """Today's chess page."""

    query = "page=1"
    step_event = b'"event":"chess-step"'

    def __init__(self, tally: Tally) -> None:
        super().__init__(tally)
        self.number, self.side, self.step = 0, -1, 0
        self.plies: Sequence[Ply] = ()
        self.requests = self.received = 0
        self._awaited: deque[bytes] = deque()  # what each reply that is due must hold
        self._moved_at = 0.0

    @classmethod
    async def visit(cls, port: int, name: str, game: int, tally: Tally) -> Self:
        page = await cls.open(port, f"/ws?{cls.query}&game={game}", tally, await cookie_of(port, name))
        page.number = game
        return page

    async def send_all(self, messages: Sequence[str]) -> None:
        """Until all are answered."""
        if messages:
            self.done = asyncio.get_running_loop().create_future()
            for message in messages:
                self._ask(message.encode())
            await self.done

    def follow_game(self, side: int, plies: Sequence[Ply]) -> asyncio.Future[None]:
        """To its end. A spectator's side is 2."""
        self.side, self.plies, self.requests, self.received = side, plies, 0, 0
        self.done = asyncio.get_running_loop().create_future()
        if side == 0:
            self._move()
        return self.done

    def _message(self, message: bytes) -> None:
        self.received += len(message)
        if self.done.done():
            return
        if self._is_event(message):
            if self.plies and self.step_event in message:
                self._take_step(message)
        elif b'"error":' in message or (expected := self._awaited.popleft() if self._awaited else b"") not in message:
            self.done.set_exception(RuntimeError(f"a page was answered with {message!r}"))
        elif not self.plies:
            if not self._awaited:
                self.done.set_result(None)
        else:
            self._take_reply(message, expected)

    def _is_event(self, message: bytes) -> bool:
        return message.startswith((b'{"event"', b'{"feed"'))

    def _take_reply(self, message: bytes, expected: bytes) -> None:
        self._tally.acknowledged += 1
        self._tally.latencies_s.append(time.perf_counter() - self._moved_at)
        self._take_step(message)

    def _take_step(self, message: bytes) -> None:
        fen, self.step = self.plies[self.step].fen, self.step + 1
        if fen not in message:
            self.done.set_exception(RuntimeError(f"a page expected {fen!r} in {message!r}"))
        elif self.step == len(self.plies):
            self.done.set_result(None)
        else:
            self._after_step(message)

    def _after_step(self, message: bytes) -> None:
        if self.step % 2 == self.side:
            if self.plies[self.step].uci not in message:
                raise RuntimeError(f"the next move is not among the legal ones in {message!r}")
            self._move()

    def _move(self) -> None:
        self._moved_at = time.perf_counter()
        self._ask(self._move_message(self.plies[self.step].uci), self.plies[self.step].fen)

    def _move_message(self, uci: bytes) -> bytes:
        fields = {
            "request": "play",
            "game": self.number,
            "command": "move",
            "arguments": uci.decode(),
            "step": self.step,
        }
        return json.dumps(fields, separators=(",", ":")).encode()

    def _ask(self, message: bytes, expected: bytes = b"") -> None:
        self.requests += 1
        self._awaited.append(expected)
        self._write(message)


class _EarlierPage(Page):
    """The chess page of 44e1c24, whose steps had no SAN and no legal moves."""

    query = "lines=0"
    step_event = b'"event":"step"'

    _history_wanted = False

    def _is_event(self, message: bytes) -> bool:
        return message.startswith(b'{"type":"event"')

    def _move_message(self, uci: bytes) -> bytes:
        return b"move %s @%d:%d" % (uci, self.number, self.step)

    def _after_step(self, message: bytes) -> None:
        if self.step % 2 == self.side:
            self._ask(b"moves", self.plies[self.step].uci)
        self._ask_for_history()

    def _take_reply(self, message: bytes, expected: bytes) -> None:
        if expected == b'"san"':
            asyncio.get_running_loop().call_later(1.0 if self.side == 2 else 0.15, self._rested)
        elif b"/" in expected:  # a position
            super()._take_reply(message, expected)
        else:
            self._move()

    def _ask_for_history(self) -> None:
        if not self._history_wanted:
            self._history_wanted, self._asked_at = True, self.step
            self._ask(b"history", b'"san"')

    def _rested(self) -> None:
        self._history_wanted = False
        if self.step != self._asked_at and not self.done.done():
            self._ask_for_history()


class _Round(NamedTuple):
    moves_a_second: float
    median_ms: float
    cpu_us: float
    requests: float
    received: float


def run(folder: Path, kind: str, count: int, rounds: int) -> None:
    releases: dict[str, tuple[str, type[Page]]] = {"now": (ADJOURN, Page)}
    if EARLIER.exists():
        releases["as they were"] = str(EARLIER / "adjourn"), _EarlierPage
    results = {name: list[_Round]() for name in releases}
    with contextlib.ExitStack() as stack:
        stores, servers = {}, {}
        for number, (name, (program, _)) in enumerate(releases.items()):
            (own := folder / str(number)).mkdir()
            stores[name] = stack.enter_context(empty_store(own, kind))
            servers[name] = stack.enter_context(stores[name].serve(program=program))
        for turn in range(1 + rounds):  # the first warms up
            for name in reversed(releases) if turn % 2 else releases:
                results[name].append(uvloop.run(_play(servers[name], releases[name][1], f"r{turn}-", count)))
        for name, server in servers.items():
            server.kill()
            stores[name].check_holds((1 + rounds) * count * PLIES)
    columns = {name: [*zip(*each[1:], strict=True)] for name, each in results.items()}
    forms = (",.0f", ".1f", ".0f", ".2f", ",.0f")
    rows = [[name, *map(spread, each, forms)] for name, each in columns.items()]
    print_table(f"{count} games on {kind}, medians of {rounds} interleaved rounds", _HEADS, rows)
    targets = [Target("requests a move", columns["now"][3], "at most", 1)]
    if earlier := columns.get("as they were"):
        targets.append(
            Target("moves a second, now / as they were", ratios(columns["now"][0], earlier[0]), "at least", 2)
        )
    print_targets(*targets)


async def _play(server: Adjourn, kind: type[Page], prefix: str, count: int) -> _Round:
    games, tally = random_games(100), Tally()
    leave(tables := await seat_tables([server.port], prefix, whole_games(games, count), plies=0))

    async def visit(index: int) -> Page:
        table, side = tables[index // 3], index % 3
        name = table.seats[side].name if side < 2 else f"{prefix}{index}s"
        return await kind.visit(server.http_port, name, table.number, tally)

    pages = await for_each(3 * count, visit)
    try:
        async with asyncio.timeout(PATIENCE_S):
            with no_collections():
                began, cpu_s = time.perf_counter(), server.cpu_s()
                # White comes last, since it moves at once.
                seats = reversed([*enumerate(pages)])
                await asyncio.gather(*(page.follow_game(n % 3, games[n // 3 % len(games)]) for n, page in seats))
                elapsed_s, cpu_s = time.perf_counter() - began, server.cpu_s() - cpu_s
    finally:
        for page in pages:
            page.transport.close()
    moves = tally.acknowledged
    requests, received = sum(page.requests for page in pages), sum(page.received for page in pages)
    median_ms = percentile_ms(tally.latencies_s, 50)
    return _Round(moves / elapsed_s, median_ms, 1e6 * cpu_s / moves, requests / moves, received / moves)
