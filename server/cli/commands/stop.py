"""`adjourn stop`."""

import time

import click

from infra.database import Driver
from infra.folders import beside
from infra.one_server import is_served, only_holder_of
from infra.sqlite import SqliteFile
from server.cli.desktop import Contact, window_language
from server.cli.running import reporting_storage_errors
from server.cli.settings import db_alone_setting
from server.words import tr

_STARTS_WITHIN_S = 120
_GONE_WITHIN_S = 20


@click.command(short_help="Stop the server on this machine.")
@db_alone_setting
@window_language
def stop(driver: Driver) -> None:
    """Stop the database's server on this machine in good order, and wait until it has gone."""
    with reporting_storage_errors(driver):
        if (opening := beside(driver, "opening")).exists():
            with only_holder_of(opening, _STARTS_WITHIN_S, "its server is still starting; try again in a while"):
                pass
        is_asked, was_running, gives_up = False, False, time.monotonic() + _GONE_WITHIN_S
        while True:
            contact = Contact.of(driver)
            is_asked = is_asked or bool(contact and contact.post("/stop"))
            if not (is_served(driver.path) if isinstance(driver, SqliteFile) else contact and is_asked):
                break
            if time.monotonic() > gives_up:
                message = tr(
                    "the server of {database} does not stop. It may be an older Adjourn, or another user's. Restart the"
                    " computer: no move is lost by that"
                )
                raise click.ClickException(str(message.filled(database=driver)))
            was_running = True
            time.sleep(0.05)
    click.echo(tr("Adjourn has stopped.") if is_asked or was_running else tr("Adjourn is not running."))
