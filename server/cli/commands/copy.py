"""`adjourn copy`."""

import asyncio
import sys

import click

from infra.database import Driver
from server.cli.settings import to_driver
from server.games.text import printable
from server.store.copying import CopyFailed, copy_database
from server.store.unfinished import HOW_TO_START_AGAIN


@click.command(short_help="Back up, restore, or move between SQLite and MySQL.")
@click.argument("source", callback=to_driver)
@click.argument("target", callback=to_driver)
def copy(source: Driver, target: Driver) -> None:
    """Copy the database SOURCE, as it stands at one moment, into the empty database TARGET.

    Each is a SQLite file or mysql://USER@HOST:PORT/SCHEMA, with the password in the variable `password`.
    SOURCE may be served meanwhile, and is not changed.
    """
    progress = _Progress()
    try:
        rows = asyncio.run(copy_database(source, target, progress))
    except CopyFailed as error:
        raise click.ClickException(str(error)) from None
    except KeyboardInterrupt:
        if progress.begun:
            progress.end_line()
            progress.warn(f"the copy in {target} is unfinished: {HOW_TO_START_AGAIN[target.dialect]}")
        raise
    finally:
        progress.end_line()
    counts = ", ".join(f"{table}: {rows[table]:,}" for table in ("users", "games", "steps"))
    click.echo(f"Copied {source} to {target} ({counts})")


class _Progress:
    """On a terminal, one line that is redrawn. In a log, a line for each tenth."""

    def __init__(self) -> None:
        self.begun = False
        self._redraws = sys.stderr.isatty()
        self._line_open = False
        self._shown = 0

    def warn(self, text: str) -> None:
        click.echo(f"adjourn: {printable(text)}", err=True)

    def advance(self, copied: int, total: int) -> None:
        percent = 100 * copied // max(total, 1)
        line = f"{percent:3}%  {copied:,} of {total:,} rows"
        if self._redraws:
            click.echo(f"\r{line}", err=True, nl=False)
            self._line_open = True
        elif not self.begun or percent // 10 > self._shown // 10:
            click.echo(line, err=True)
        self.begun, self._shown = True, percent

    def end_line(self) -> None:
        if self._line_open:
            click.echo(err=True)
            self._line_open = False
