"""`adjourn open`."""

import builtins
import contextlib
import subprocess
import sys
import time
import webbrowser
from collections.abc import Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from infra.database import Driver
from infra.folders import beside
from infra.one_server import is_served, only_holder_of
from infra.sqlite import SqliteFile
from server.cli.commands.serve import serve
from server.cli.desktop import Contact, private, window_language
from server.cli.running import reporting_storage_errors
from server.words import tr

_START_S = 1800  # an upgrade backs up and migrates a large database first
_SILENT_S = 20  # for a server that has the database, and does not answer
_LARGEST_LOG = 5 * 2**20


@click.command(context_settings={"ignore_unknown_options": True}, short_help="Start the server, and open the browser.")
@click.option("--no-browser", is_flag=True, help="Print the link instead.")
@window_language
@click.argument("flags", nargs=-1, type=click.UNPROCESSED, metavar="[FLAGS OF serve]")
def open(no_browser: bool, flags: Sequence[str]) -> None:
    """Start the server unless it is running, and open the browser by a link that works once.

    The link leads to the set-up page, or else home, and lets that browser reset an organiser's password. The server
    runs on until `adjourn stop`, and writes its log to FILE-log, beside the database.
    """
    context = serve.make_context("open", [*flags])
    driver: Driver = context.params["driver"]
    log = beside(driver, "log")
    try:
        if not isinstance(driver, SqliteFile):
            log.parent.mkdir(parents=True, exist_ok=True)
        builtins.open(log, "ab", opener=private).close()
    except OSError as error:
        message = tr("cannot write in the folder {folder}: {why}. It must be there, and not be read-only")
        raise click.ClickException(str(message.filled(folder=log.parent, why=error.strerror))) from None
    # A second double click waits here, and then finds the server running.
    with reporting_storage_errors(driver), only_holder_of(beside(driver, "opening"), _START_S, "it is still starting"):
        running = _link_from_a_running_server(driver)
        link = running or _start(driver, flags, log)
    given = {name for name in context.params if context.get_parameter_source(name) is ParameterSource.COMMANDLINE}
    if running and given - {"driver"}:
        click.echo("adjourn: it was running already, so these flags are not in force; stop it first", err=True)
    if no_browser or not webbrowser.open(link):
        click.echo(tr("Adjourn is running. This link works once: {link}", link=link))
    else:
        click.echo("Adjourn is running, and open in your browser. `adjourn stop` stops it.")


def _new_link(driver: Driver) -> str | None:
    if (contact := Contact.of(driver)) and (answer := contact.post("/open/link")):
        return f"{contact.url}{answer['link']}"
    return None


def _link_from_a_running_server(driver: Driver) -> str | None:
    """One that is starting or stopping gets the time to."""
    gives_up = time.monotonic() + _SILENT_S
    while not (link := _new_link(driver)) and isinstance(driver, SqliteFile) and is_served(driver.path):
        if time.monotonic() > gives_up:
            message = tr(
                "a server is using {database}, and does not answer. It may be an older Adjourn, or another user's."
                " Stop it, or restart the computer"
            )
            raise click.ClickException(str(message.filled(database=driver)))
        time.sleep(0.1)
    return link


def _start(driver: Driver, flags: Sequence[str], log: Path) -> str:
    """Its standard output is dropped, since the link that it prints there must not reach a file."""
    if log.stat().st_size > _LARGEST_LOG:
        with contextlib.suppress(OSError):
            log.replace(f"{log}.old")
    with builtins.open(log, "ab", opener=private) as errors:
        logged_before = errors.tell()
        server = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", "server", "serve", *flags],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
            creationflags=_DETACHED,
        )
    gives_up = time.monotonic() + _START_S
    while not (link := _new_link(driver)):
        if server.poll() is not None or time.monotonic() > gives_up:
            *_, said = ["", *log.read_bytes()[logged_before:].decode(errors="replace").splitlines()]
            if said.startswith("adjourn: "):
                message = tr("the server did not start: {why}", why=said.removeprefix("adjourn: "))
            else:
                message = tr("the server did not start: see {log}", log=log)
            raise click.ClickException(str(message))
        time.sleep(0.05)
    return link


if sys.platform == "win32":
    _DETACHED = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _DETACHED = 0
