"""`adjourn pgn`."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

import click

from infra.database import Driver
from infra.sql import StorageError
from server.cli.files import legible
from server.cli.running import run_with_store
from server.cli.settings import WholeNumber, database_setting, setting
from server.console import views
from server.console.refusals import how_far, message_of
from server.games.refusal import Refusal, quoted
from server.games.text import counted
from server.play.archive import Archive, ImportInterrupted, ImportSummary, Progress
from server.play.denials import Denial, Why
from server.play.people.accounts import read_user
from server.play.people.limits import Limits
from server.play.people.storage import StorageBound
from server.store.store import Store
from server.store.users import User


def _to_user(context: click.Context, parameter: click.Parameter, text: str) -> User:
    try:
        return read_user(legible(text.strip()))
    except Refusal as refusal:
        raise click.BadParameter(message_of(refusal)) from None


_id_setting = setting("--id", "user", required=True, metavar="ID", callback=_to_user, help="Whose games they are.")


def _archive(store: Store, max_storage: int = Limits.max_storage) -> Archive:
    return Archive(store, StorageBound(store.sizes, max_storage))


@click.group()
def pgn() -> None:
    """Import and export chess games. The server may be running."""


@pgn.command("import")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path))
@_id_setting
@database_setting
@setting(
    "--max-storage",
    default=Limits.max_storage,
    type=WholeNumber(1, 10**9),
    metavar="N",
    help="MiB that the games of one user id may take.",
)
def import_(file: Path, user: User, driver: Driver, max_storage: int) -> None:
    """Store the games in a PGN file under an id.

    FILE may be - for standard input. A game that cannot be read is named on standard error and makes the exit
    status 1; the others are kept.
    """
    meter = _Meter()

    async def store_games(store: Store, source: BinaryIO) -> ImportSummary:
        try:
            return await _archive(store, max_storage).import_pgn(user, source, meter.show)
        except ImportInterrupted as error:
            raise StorageError(f"{error}; {how_far(error.games)}") from error

    try:
        with click.open_file(file, "rb") as opened, meter:
            source: BinaryIO = opened  # type: ignore[assignment]
            meter.total_bytes = os.fstat(source.fileno()).st_size
            summary = run_with_store(driver, lambda store: store_games(store, source), may_create=True)
    except OSError as error:
        raise click.ClickException(f"{legible(file)}: it cannot be read: {error.strerror}") from None
    except Refusal as refusal:
        if isinstance(refusal, Denial) and refusal.why is Why.ACCOUNT_CHANGED:
            raise click.ClickException(f"{user.name} has just been removed, with the games imported so far") from None
        raise click.ClickException(f"{legible(file)}: {message_of(refusal)}") from None
    except KeyboardInterrupt:
        click.echo(f"adjourn: {how_far(meter.games)}", err=True)
        raise
    click.echo(views.import_summary(summary) + (f" `games all` lists {user.name}'s games." if summary.imported else ""))
    if summary.skipped:
        raise click.ClickException(f"{summary.skipped} of {counted(meter.games, 'game')} could not be read")


@pgn.command()
@_id_setting
@database_setting
def export(user: User, driver: Driver) -> None:
    """Write an id's chess games to standard output, oldest first, as UTF-8."""
    damaged: list[str] = []

    async def write(store: Store) -> None:
        if (account := await store.users.find(user.id)) is None:
            raise click.ClickException(f"there is no id {quoted(user.name)} in {driver}")

        async def confirm_the_owner() -> None:
            """A removal begins with a new password, before any game goes."""
            now = await store.users.find(user.id)
            if now is None or now.credential_version != account.credential_version:
                why = f"{user.name} has just been removed, or given a new password"
                raise click.ClickException(f"the export is incomplete: {why}")

        # A file of our own, so that Python does not try a failed write again at exit.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            async for game in _archive(store).export_pgn(user.id):
                await confirm_the_owner()
                if not isinstance(game, str):
                    damaged.append(message_of(game))
                output.write(views.exported(game).encode())
        await confirm_the_owner()

    try:
        run_with_store(driver, write)
    except BrokenPipeError:
        sys.exit(1)  # as after `| head`, where a message would be noise
    except OSError as error:
        raise click.ClickException(f"cannot write the games: {error.strerror}") from None
    if damaged:
        click.echo("\n".join(damaged), err=True)
        raise click.ClickException(f"{counted(len(damaged), 'game')} could not be exported")


class _Meter:
    """Remarks as they come, and on a terminal a line of progress below them."""

    def __init__(self) -> None:
        self.total_bytes = 0  # unknown for a pipe
        self.games = 0
        self._shown = ""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def show(self, progress: Progress) -> None:
        self.games = progress.imported + progress.skipped
        if progress.remarks:
            self._draw("")
            click.echo("\n".join(map(views.import_remark, progress.remarks)), err=True)
        share = f"{min(progress.bytes_read / self.total_bytes, 1):4.0%}  " if self.total_bytes else ""
        self._draw(f"{share}{progress.imported:,} imported, {progress.skipped:,} skipped")

    def _draw(self, line: str) -> None:
        if sys.stderr.isatty() and line != self._shown:
            click.echo(f"\r{line:{len(self._shown)}}\r", nl=False, err=True)
            self._shown = line
