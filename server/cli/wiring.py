"""Wiring the server together, and stopping it cleanly."""

import asyncio
import contextlib
import errno
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from infra.database import Database, Driver
from infra.sql import StorageError
from infra.workers import WorkerPool
from server.cli.shelves import load_shelves
from server.games.registry import GAMES
from server.play.hall import Hall
from server.store.store import Store
from server.telnet.listener import LineServer
from server.web.listener import WebServer

_EVERYWHERE = ("", "0.0.0.0", "::")


@dataclass(frozen=True)
class ServerSettings:
    host: str
    port: int
    http_port: int
    allowed_hosts: Sequence[str]
    driver: Driver
    levels: Path | None
    members_only: bool
    engine: str | None
    workers: int
    max_workers: int
    connections: int


def run(settings: ServerSettings) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_connections()
    # By default the collector runs several times within one batch of moves, and finds them all still in use.
    gc.set_threshold(20_000)
    _run_loop(_serve(settings))


def _run_loop(main: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


def _allow_many_connections() -> None:
    """The usual soft limit of 1,024 open files would be the limit on players."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):  # macOS refuses its own "unlimited"
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


async def _serve(settings: ServerSettings) -> None:
    try:
        store = await Store.open(Database(settings.driver, settings.connections))
    except StorageError as error:
        raise click.ClickException(f"cannot use the database {settings.driver}: {error}") from None
    with contextlib.closing(store), contextlib.closing(WorkerPool(settings.workers, settings.max_workers)) as workers:
        stop = _stop_signal()
        hall = Hall(
            store,
            workers,
            GAMES,
            shelves=load_shelves(settings.levels),
            members_only=settings.members_only,
            engine=settings.engine,
        )
        lines, web = LineServer(hall), WebServer(hall, [settings.host, *settings.allowed_hosts])
        port = await _listen(lines, settings.host, settings.port, "--port")
        http_port = await _listen(web, settings.host, settings.http_port, "--http-port")
        reachable = "localhost" if settings.host in _EVERYWHERE else settings.host
        click.echo(f"Adjourn is listening on {settings.host}:{port}. To play: telnet {reachable} {port}")
        click.echo(f"In a browser: {_web_addresses(settings.host, http_port)}")
        click.echo(f"Games are stored in {settings.driver}")
        await stop.wait()
        await asyncio.gather(lines.close(), web.close())
        await hall.close()


async def _listen(server: LineServer | WebServer, host: str, port: int, flag: str) -> int:
    try:
        return await server.listen(host, port)
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f"cannot listen on {host}:{port}: {_why(error, flag)}") from None


def _web_addresses(host: str, port: int) -> str:
    if host in _EVERYWHERE:
        return f"http://localhost:{port}/ here, and http://{socket.gethostname()}:{port}/ from other machines"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _why(error: OSError | UnicodeError, flag: str) -> str:
    if isinstance(error, socket.gaierror | UnicodeError):
        return "--host is not an address or a known name"
    if error.errno == errno.EADDRINUSE:
        return f"the port is already in use; stop the other program, or choose another with {flag}"
    return os.strerror(error.errno) if error.errno else "--host is not an address of this machine"
