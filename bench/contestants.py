"""Who takes part in `moves`, and how each is started and spoken to."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench import limit, peers
from bench.games import Ply
from bench.load import Player
from bench.peers.players import BoardgamePlayer, ColyseusPlayer
from bench.processes import Daemon, MariaDB, free_port
from bench.sockets import AdjournSocketPlayer
from bench.stores import Store


@dataclass(frozen=True)
class Running:
    server: Daemon
    port: int
    player: type[Player] = Player
    store: Store | None = None

    @property
    def processes(self) -> list[Daemon]:
        return [self.server, self.store.mariadb] if self.store and self.store.mariadb else [self.server]


class Arena(contextlib.ExitStack):
    """Starts contestants, and kills them all when it is left."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    @cached_property
    def mariadb(self) -> MariaDB:
        return self.enter_context(MariaDB(self._folder))

    def adjourn(self, mariadb: MariaDB | None, *, web: bool) -> Running:
        store = Store(self._folder, "web" if web else "line", mariadb)
        server = self.enter_context(store.serve())
        if web:
            return Running(server, server.http_port, AdjournSocketPlayer, store)
        return Running(server, server.port, Player, store)

    def bare(self, rules: str, player: type[Player] = Player) -> Running:
        server = self._python("bench.limit", rules)
        return Running(server, server.port, player)

    def literal(self) -> Running:
        store = Store(self._folder, "literal", self.mariadb)
        server = self._python("bench.literal", str(self.mariadb.port), store.name)
        return Running(server, server.port, Player, store)

    def skeleton(self) -> Running:
        store = Store(self._folder, "skeleton")
        server = self._python("bench.skeleton", store.address)
        return Running(server, server.port, Player, store)

    def peer(self, script: str, player: type[Player]) -> Running:
        server = self.enter_context(peers.start(script, self._folder))
        return Running(server, server.port, player)

    def _python(self, module: str, *arguments: str) -> Daemon:
        port = free_port()
        command = [sys.executable, "-m", module, str(port), *arguments]
        return self.enter_context(Daemon(command, port, self._folder / f"bare-{port}.log", limit.READY))


class _EchoPlayer(Player):
    def game(self, plies: Sequence[Ply]) -> Iterator[Ply]:
        return super().game([Ply(ply.line, limit.FIRST_BOARD) for ply in plies])


@dataclass(frozen=True)
class Contestant:
    title: str
    start: Callable[[Arena], Running]
    durable: bool = False
    on_node: bool = False
    target: float | None = None  # Adjourn's rate over lines at 200 connections, as a multiple of this one's


CONTESTANTS = {
    "sqlite": Contestant("Adjourn, SQLite, lines", lambda a: a.adjourn(None, web=False), durable=True),
    "mariadb": Contestant("Adjourn, MariaDB, lines", lambda a: a.adjourn(a.mariadb, web=False), durable=True),
    "sqlite-ws": Contestant("Adjourn, SQLite, WebSocket", lambda a: a.adjourn(None, web=True), durable=True),
    "mariadb-ws": Contestant("Adjourn, MariaDB, WebSocket", lambda a: a.adjourn(a.mariadb, web=True), durable=True),
    "skeleton": Contestant("the skeleton, SQLite", Arena.skeleton, durable=True),
    "limit": Contestant("the limit", lambda a: a.bare("lean"), target=0.7),
    "plain": Contestant("plain python-chess", lambda a: a.bare("plain"), target=1.2),
    "literal": Contestant("the literal design", Arena.literal, durable=True, target=5),
    "boardgame": Contestant("boardgame.io", lambda a: a.peer("boardgame.js", BoardgamePlayer), on_node=True, target=6),
    "colyseus": Contestant("Colyseus", lambda a: a.peer("colyseus.js", ColyseusPlayer), on_node=True, target=3),
    "echo": Contestant("echo", lambda a: a.bare("echo", _EchoPlayer)),
}
