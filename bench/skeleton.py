"""Adjourn's shape with nothing else, to show the most that it allows: `python -m bench.skeleton PORT FILE`.

It keeps the rules, 16 workers that are handed batches, and a group commit to SQLite before each reply. It has no
users, games table, queues, limits, line decoding, connection pool or error handling, and not even a task.
"""

import asyncio
import itertools
import queue
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterator
from typing import cast

import chess
import uvloop

from bench.limit import FIRST_REPLY, GREETING, READY
from infra.priority import follow_the_load
from server.games.chess.game import ChessGame
from server.games.interface import Origin
from server.games.views import Picture, Style

_WORKERS = 16
_ORIGIN = Origin({"rules": "standard", "fen": chess.STARTING_FEN}, ["bench"], 0)
_TABLE = "CREATE TABLE steps (game INTEGER, number INTEGER, step TEXT, PRIMARY KEY (game, number)) WITHOUT ROWID"

_Job = Callable[[list["_Player"]], None]


class _Stage:
    """A thread with one batch in flight. `work` runs on it, and `then` back on the loop."""

    def __init__(self, work: _Job, then: _Job) -> None:
        self._loop, self._work, self._then = asyncio.get_running_loop(), work, then
        self._waiting: list[_Player] = []
        self._busy = False
        self._batches = queue.SimpleQueue[list[_Player]]()
        threading.Thread(target=self._run, daemon=True).start()

    def add(self, players: list["_Player"]) -> None:
        self._waiting += players
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._hand_over)

    def _hand_over(self) -> None:
        batch, self._waiting = self._waiting, []
        self._busy = bool(batch)
        if batch:
            self._batches.put(batch)

    def _run(self) -> None:
        while batch := self._batches.get():
            follow_the_load(len(batch))
            self._work(batch)
            self._loop.call_soon_threadsafe(self._done, batch)

    def _done(self, batch: list["_Player"]) -> None:
        self._hand_over()
        self._then(batch)


class _Player(asyncio.Protocol):
    game: ChessGame
    number: int
    ply: int
    move: str
    reply: bytes

    def __init__(self, worker: _Stage, numbers: Iterator[int]) -> None:
        self._worker, self._numbers = worker, numbers

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(GREETING)

    def data_received(self, data: bytes) -> None:
        if data.startswith(b"move "):
            self.move, self.ply = data[5:-2].decode(), self.ply + 1
            self._worker.add([self])
        else:
            self.game, self.number, self.ply = ChessGame(_ORIGIN), next(self._numbers), 0
            self.transport.write(FIRST_REPLY)


def _rule(players: list[_Player]) -> None:
    plain = Style.PLAIN
    for each in players:
        board = cast(Picture, each.game.move(each.move).views[0])
        each.reply = f"{board.text(plain)}ok chess\r\n".encode()


def _answer(players: list[_Player]) -> None:
    for each in players:
        each.transport.write(each.reply)


async def _serve(port: int, path: str) -> None:
    file = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    file.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; {_TABLE}")

    def store(players: list[_Player]) -> None:
        rows = ",".join([f"({each.number},{each.ply},'{each.move}')" for each in players])  # all were legal moves
        file.executescript(f"INSERT INTO steps VALUES {rows}")

    commits, numbers = _Stage(store, _answer), itertools.count(1)
    workers = itertools.cycle([_Stage(_rule, commits.add) for _ in range(_WORKERS)])
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Player(next(workers), numbers), "127.0.0.1", port, backlog=4096)
    print(READY, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1]), sys.argv[2]))
