"""Who takes part in `moves`, and how each is started and spoken to."""

import contextlib
import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench import limit, peers
from bench.games import Ply
from bench.load import Player
from bench.peers.players import BoardgamePlayer, ColyseusPlayer
from bench.sockets import AdjournSocketPlayer
from harness.ports import free_port
from harness.processes import ROOT, Daemon, MariaDB
from harness.stores import Store

_OURS = Path(sys.executable).parent
_FREE = ROOT / ".venv-parallel" / "venv" / "bin"  # `make bench` sets it up where there is micromamba
EARLIER = ROOT / ".venv-earlier" / "bin"  # for whoever installs an earlier commit there, to compare with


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
        self._numbers = itertools.count(1)

    @cached_property
    def mariadb(self) -> MariaDB:
        return self.enter_context(MariaDB(self._folder))

    def adjourn(self, mariadb: MariaDB | None, programs: Path, flags: Sequence[str], *, web: bool) -> Running:
        store = Store(self._folder, f"games{next(self._numbers)}", mariadb)
        server = self.enter_context(store.serve(*flags, program=str(programs / "adjourn")))
        if web:
            return Running(server, server.http_port, AdjournSocketPlayer, store)
        return Running(server, server.port, Player, store)

    def bare(self, rules: str, player: type[Player] = Player, programs: Path = _OURS) -> Running:
        server = self._python("bench.limit", rules, programs=programs)
        return Running(server, server.port, player)

    def peer(self, script: str, player: type[Player]) -> Running:
        server = self.enter_context(peers.start(script, self._folder))
        return Running(server, server.port, player)

    def _python(self, module: str, *arguments: str, programs: Path = _OURS) -> Daemon:
        port = free_port()
        command = [str(programs / "python"), "-m", module, str(port), *arguments]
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
    installed_in: Path | None = None  # the programs of another environment, without which it is left out


def _adjourn(
    store: str, way: str, variant: str = "", programs: Path | None = None, flags: Sequence[str] = ()
) -> Contestant:
    def start(arena: Arena) -> Running:
        mariadb = arena.mariadb if store == "MariaDB" else None
        return arena.adjourn(mariadb, programs or _OURS, flags, web=way == "WebSocket")

    return Contestant(f"Adjourn{variant}, {store}, {way}", start, durable=True, installed_in=programs)


CONTESTANTS = {
    "sqlite": _adjourn("SQLite", "lines"),
    "mariadb": _adjourn("MariaDB", "lines"),
    "sqlite-ws": _adjourn("SQLite", "WebSocket"),
    "mariadb-ws": _adjourn("MariaDB", "WebSocket"),
    "sqlite-ko": _adjourn("SQLite", "lines", " in Korean", flags=["--language", "ko"]),
    "sqlite-free": _adjourn("SQLite", "lines", " without the GIL", _FREE),
    "mariadb-free": _adjourn("MariaDB", "lines", " without the GIL", _FREE),
    "sqlite-ws-free": _adjourn("SQLite", "WebSocket", " without the GIL", _FREE),
    "mariadb-ws-free": _adjourn("MariaDB", "WebSocket", " without the GIL", _FREE),
    "sqlite-earlier": _adjourn("SQLite", "lines", " as it was", EARLIER),
    "mariadb-earlier": _adjourn("MariaDB", "lines", " as it was", EARLIER),
    "limit": Contestant("the limit", lambda a: a.bare("lean")),
    "limit-free": Contestant("the limit without the GIL", lambda a: a.bare("lean", programs=_FREE), installed_in=_FREE),
    "plain": Contestant("plain python-chess", lambda a: a.bare("plain")),
    "boardgame": Contestant("boardgame.io", lambda a: a.peer("boardgame.js", BoardgamePlayer), on_node=True),
    "colyseus": Contestant("Colyseus", lambda a: a.peer("colyseus.js", ColyseusPlayer), on_node=True),
    "echo": Contestant("echo", lambda a: a.bare("echo", _EchoPlayer)),
}
