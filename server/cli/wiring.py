"""Wiring the server together, and stopping it cleanly."""

import asyncio
import contextlib
import gc
import logging
import os
import platform
import shlex
import shutil
import signal
import ssl
import sys
import threading
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from infra.database import Database, Driver
from infra.gil import gil_is_on
from infra.one_server import only_server_on
from infra.sql import StorageError
from infra.sqlite import SqliteFile
from infra.workers import WorkerPool
from server.cli import network
from server.cli.running import reporting_storage_errors
from server.cli.shelves import load_shelves
from server.console.console import Console
from server.games.registry import GAMES
from server.lichess.api import LichessApi
from server.play.app import App
from server.play.events import Overslept
from server.play.people.limits import Limits
from server.store.durability import durability_warnings
from server.store.store import Store
from server.telnet.listener import LineServer
from server.web.listener import WebServer

if TYPE_CHECKING:
    from infra.bus import RedisAddress

log = logging.getLogger(__name__)

_LATEST_EXIT_S = 8.5  # of the 10 that a stop may take


@dataclass(frozen=True)
class ServerSettings:
    host: str
    port: int
    http_port: int
    allowed_hosts: Sequence[str]
    public_url: str | None
    tls: ssl.SSLContext | None
    driver: Driver
    bus: "RedisAddress | None"
    levels: Path | None
    encoding: str | None
    members_only: bool
    talk: bool
    public_names: bool
    engine: str | None
    workers: int
    max_workers: int
    connections: int
    limits: Limits


def run(settings: ServerSettings) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # At the default threshold the collector runs several times in one batch of moves, and frees nothing.
    gc.set_threshold(20_000)
    if sys.platform == "win32":
        asyncio.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


async def _serve(settings: ServerSettings) -> None:
    host, tls = settings.host, settings.tls
    async with contextlib.AsyncExitStack() as stack:
        with reporting_storage_errors(settings.driver):
            app = await stack.enter_async_context(_open_app(settings))
        stop = _stop_signal()
        console = Console(app)
        lines, web = (
            LineServer(console),
            WebServer(
                app, console, LichessApi(app, settings.public_url), [host, *settings.allowed_hosts], settings.public_url
            ),
        )
        with network.listening_on(host, settings.port, "--port"):
            port = await lines.listen(host, settings.port, tls)
        with network.listening_on(host, settings.http_port, "--http-port"):
            http_port = await web.listen(host, settings.http_port, tls)
        app.hub.listen(Overslept, lambda _: lines.drop_all())
        app.hub.listen(Overslept, lambda _: web.drop_all())
        if (room := app.admission.limits.max_clients) < settings.limits.max_clients:
            log.info("the system's limit on open files leaves room for %d clients", room)
        with contextlib.suppress(StorageError):
            for warning in await durability_warnings(app.store.database):
                log.warning("%s", warning)
            if not await app.store.people.organisers():
                click.echo(f"To run lessons and tournaments, make an organiser: {_first_organiser(settings.driver)}")
        threads = (
            "with the GIL, so its threads take turns"
            if gil_is_on()
            else "free-threaded, so its workers run in parallel"
        )
        click.echo(f"Python {platform.python_version()}, {threads}")
        network.announce(host, port, http_port, tls=tls is not None)
        click.echo(f"Games are stored in {settings.driver}")
        gc.freeze()  # or every full collection would walk through all that was imported
        await stop.wait()
        _exit_in_time()
        log.info("stopping: commands in flight are finished, and everyone is told")
        await asyncio.gather(lines.close(), web.close())


@contextlib.asynccontextmanager
async def _open_app(settings: ServerSettings) -> AsyncIterator[App]:
    async with contextlib.AsyncExitStack() as stack:
        store = await Store.open(Database(settings.driver, settings.connections))
        stack.callback(store.close)
        if isinstance(settings.driver, SqliteFile):
            stack.enter_context(only_server_on(settings.driver.path))
        workers = stack.enter_context(contextlib.closing(WorkerPool(settings.workers, settings.max_workers)))
        node = None
        if settings.bus:
            from server.cluster.node import Node  # it needs the extra `redis`

            node = Node(store, settings.bus)
            stack.push_async_callback(node.leave)
        app = App(
            store,
            workers,
            GAMES,
            shelves=load_shelves(settings.levels, settings.encoding),
            members_only=settings.members_only,
            talk=settings.talk,
            public_names=settings.public_names,
            engine=settings.engine,
            limits=replace(settings.limits, max_clients=network.room_for_clients(settings.limits.max_clients)),
            time=node.time if node else None,
            peers=node,
        )
        stack.push_async_callback(app.close)
        if node:
            await node.join(app)
        await app.start()
        yield app


def _first_organiser(driver: Driver) -> str:
    program = "adjourn" if shutil.which("adjourn") == sys.argv[0] else sys.argv[0]
    return shlex.join([program, "user", "role", "teacher", "organiser", "--db", str(driver)])


def _exit_in_time() -> None:
    """Whatever is still closing by then can be cut short, as all that was acknowledged is stored."""

    def leave() -> None:
        log.warning("stopping took over %g s, so the rest of it is skipped", _LATEST_EXIT_S)
        os._exit(0)

    timer = threading.Timer(_LATEST_EXIT_S, leave)
    timer.daemon = True
    timer.start()


def _stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
