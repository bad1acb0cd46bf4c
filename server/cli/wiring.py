"""Wiring the server together, and stopping it cleanly."""

import asyncio
import contextlib
import gc
import logging
import os
import platform
import signal
import ssl
import sys
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from infra.database import Database, Driver
from infra.event_loop import run_loop
from infra.gil import gil_is_on
from infra.one_server import only_server_on
from infra.sql import StorageError
from infra.sqlite import SqliteFile
from infra.workers import WorkerPool
from server.cli import network
from server.cli.desktop import Contact
from server.cli.listeners import Listeners
from server.cli.running import reporting_storage_errors
from server.cli.shelves import load_shelves
from server.console.console import Console
from server.games.registry import GAMES
from server.languages import Languages
from server.lichess.api import LichessApi
from server.play.app import App
from server.play.events import Overslept, StopWanted
from server.play.people.limits import Limits
from server.play.people.owner import OwnerTokens, Proof
from server.store.backup_folder import BackupFolder
from server.store.durability import durability_warnings
from server.store.settings import Choices
from server.store.store import Store
from server.telnet.listener import LineServer
from server.web.listener import WebServer

if TYPE_CHECKING:
    from infra.bus import RedisAddress

log = logging.getLogger(__name__)

_LATEST_EXIT_S = 8.5  # of the 10 that a stop may take


@dataclass(frozen=True)
class ServerSettings:
    host: str | None
    port: int
    http_port: int
    allowed_hosts: Sequence[str]
    public_url: str | None
    tls: ssl.SSLContext | None
    driver: Driver
    backups: BackupFolder | None
    bus: "RedisAddress | None"
    levels: Path | None
    encoding: str | None
    languages: Languages
    members_only: bool
    talk: bool | None
    public_names: bool | None
    engine: str | None
    workers: int
    max_workers: int
    connections: int
    limits: Limits


def run(settings: ServerSettings) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # At the default threshold the collector runs several times in one batch of moves, and frees nothing.
    gc.set_threshold(20_000)
    run_loop(_serve(settings))


async def _serve(settings: ServerSettings) -> None:
    """After a backup is restored it starts afresh on the same ports, since nothing in memory holds any more."""
    owner, stops = OwnerTokens(), asyncio.Queue[StopWanted]()
    with contextlib.ExitStack() as stack:
        with reporting_storage_errors(settings.driver):
            database = Database(settings.driver, settings.connections)
            store = stack.enter_context(contextlib.closing(await Store.open(database, settings.backups)))
            if isinstance(settings.driver, SqliteFile):
                stack.enter_context(only_server_on(settings.driver.path))
        while listeners := await _serve_until_stopped(store, settings, owner, stops):
            settings = replace(settings, port=listeners.port, http_port=listeners.http_port)
            store = Store(database)


async def _serve_until_stopped(
    store: Store, settings: ServerSettings, owner: OwnerTokens, stops: asyncio.Queue[StopWanted]
) -> Listeners | None:
    """Returns the closed listeners if it is to start again."""
    async with contextlib.AsyncExitStack() as stack:
        with reporting_storage_errors(settings.driver):
            app = await stack.enter_async_context(_open_app(store, settings, owner))
        _stop_on_signals(lambda: stops.put_nowait(StopWanted()))
        app.hub.listen(StopWanted, stops.put_nowait)
        listeners = await _listen(app, settings)
        url = network.own_url(listeners.host, listeners.http_port, tls=settings.tls is not None)
        stack.enter_context(Contact(url, owner.issue(Proof.KEY)).published(settings.driver))
        await _announce(app, listeners, settings)
        gc.freeze()  # or every full collection would walk through all that was imported
        if not (starts_again := (await stops.get()).starts_again):
            _exit_in_time()
        log.info("stopping: commands in flight are finished, and everyone is told")
        await listeners.close()
    return listeners if starts_again else None


async def _listen(app: App, settings: ServerSettings) -> Listeners:
    console, hosts = Console(app, settings.languages), [*filter(None, [settings.host]), *settings.allowed_hosts]
    lines, web = LineServer(console), WebServer(app, console, LichessApi(app, settings.public_url), hosts)
    listeners = Listeners(lines, web, app.settings, settings.tls)
    await listeners.open(settings.host, settings.port, settings.http_port)
    app.hub.listen(Overslept, lambda _: lines.drop_all())
    app.hub.listen(Overslept, lambda _: web.drop(lambda _: True))
    return listeners


async def _announce(app: App, listeners: Listeners, settings: ServerSettings) -> None:
    if (room := app.admission.limits.max_clients) < settings.limits.max_clients:
        log.info("the system's limit on open files leaves room for %d clients", room)
    token = None
    with contextlib.suppress(StorageError):
        for warning in await durability_warnings(app.store.database):
            log.warning("%s", warning)
        if await app.first_run.is_due():
            token = app.owner.issue(Proof.PRINTED)
    threads = (
        "with the GIL, so its threads take turns" if gil_is_on() else "free-threaded, so its workers run in parallel"
    )
    click.echo(f"Python {platform.python_version()}, {threads}")
    network.announce(
        listeners.host,
        listeners.port,
        listeners.http_port,
        tls=settings.tls is not None,
        setup_token=token,
        public_url=None if settings.bus else settings.public_url,
    )
    click.echo(f"Backups go to {settings.backups.path}" if settings.backups else "It makes no backups; see --backups")
    click.echo(f"Games are stored in {settings.driver}")


@contextlib.asynccontextmanager
async def _open_app(store: Store, settings: ServerSettings, owner: OwnerTokens) -> AsyncIterator[App]:
    async with contextlib.AsyncExitStack() as stack:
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
            flags=_flags(settings),
            backups=settings.backups,
            owner=owner,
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


def _flags(settings: ServerSettings) -> Choices:
    """The stored settings that the operator has overruled."""
    given = {"talk": settings.talk, "real_names": settings.public_names, "address": settings.public_url}
    if settings.host is not None:
        with network.listening_on(settings.host, settings.port, "--port"):
            given["other_devices"] = not network.is_loopback(settings.host)
    return {name: value for name, value in given.items() if value is not None}


def _exit_in_time() -> None:
    """Whatever is still closing by then can be cut short, as all that was acknowledged is stored."""

    def leave() -> None:
        log.warning("stopping took over %g s, so the rest of it is skipped", _LATEST_EXIT_S)
        os._exit(0)

    timer = threading.Timer(_LATEST_EXIT_S, leave)
    timer.daemon = True
    timer.start()


def _stop_on_signals(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":  # whose loop takes no signal handlers
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    else:
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, stop)
