"""`adjourn pgn`."""

import asyncio
import os
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import click

from infra.database import Driver
from infra.sql import StorageError
from server.cli.files import encoding_setting, legible, standard_output
from server.cli.progress import Meter
from server.cli.running import run_with_store, tell_open_pages
from server.cli.settings import F, WholeNumber, database_setting, setting
from server.console import views
from server.console.imports import guess_line
from server.games.refusal import Refusal, quoted
from server.games.text import counted
from server.play.archive import Archive, ImportInterrupted, ImportSummary, Progress
from server.play.people.accounts import read_user
from server.play.people.limits import Limits
from server.play.people.storage import StorageBound
from server.play.reasons import Reason
from server.protocol.failures import how_far
from server.protocol.imports import summary_words
from server.store.store import Store
from server.store.users import Account, User

_AGAIN = "Importing it again stores only the rest."


def _to_users(context: click.Context, parameter: click.Parameter, texts: Sequence[str]) -> list[User]:
    try:
        users = [read_user(legible(text.strip())) for text in texts]
    except Refusal as refusal:
        raise click.BadParameter(str(refusal)) from None
    return [*{user.id: user for user in users}.values()]


def _id_setting(meaning: str, *, required: bool = True) -> Callable[[F], F]:
    return setting("--id", "users", required=required, multiple=True, metavar="ID", callback=_to_users, help=meaning)


def _archive(store: Store, max_storage: int = Limits.max_storage) -> Archive:
    return Archive(store, StorageBound(store.sizes, max_storage))


@click.group()
def pgn() -> None:
    """Import and export chess games. The server may be running."""


@pgn.command("import")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path))
@_id_setting("Whose games they are.")
@encoding_setting("FILE")
@database_setting
@setting(
    "--max-storage",
    default=Limits.max_storage,
    type=WholeNumber(1, 10**9),
    metavar="N",
    help="MiB that the games of one user id may take.",
)
def import_(file: Path, users: Sequence[User], encoding: str | None, driver: Driver, max_storage: int) -> None:
    """Store the games in a PGN file under an id, but for those that it has already.

    FILE may be - for standard input. A game that cannot be read is named on standard error and makes the exit
    status 1; the others are kept.
    """
    if len(users) > 1:
        raise click.UsageError("an import is for one id: run it once for each --id")
    user, report = users[0], _Report(meter := Meter())

    async def store_games(store: Store, source: BinaryIO) -> ImportSummary:
        try:
            return await _archive(store, max_storage).import_pgn(user, source, report.show, encoding=encoding)
        except ImportInterrupted as error:
            raise StorageError(f"{error}. {how_far(error.games)} {_AGAIN}") from error
        except Refusal as refusal:
            if Reason.ACCOUNT_CHANGED.matches(refusal):
                raise click.ClickException(f"{user.name} has just been removed, with the games so far") from None
            if Reason.NO_NEW_IDS.matches(refusal):
                # It would have no password, and so let any stranger in.
                why = f"there is no id {quoted(user.name)}, and this server is closed to new ones"
                raise click.ClickException(f"{why}: `adjourn user add` makes one") from None
            says_how_far = Reason.IMPORT_FULL.matches(refusal) or not report.summary.games
            before = "" if says_how_far else f" {summary_words(report.summary)}"
            raise click.ClickException(f"{legible(file)}: {refusal}{before}") from None
        finally:
            if report.summary.games:
                await tell_open_pages(store)

    try:
        with click.open_file(file, "rb") as opened, meter:
            source: BinaryIO = opened  # type: ignore[assignment]
            report.total_bytes = os.fstat(source.fileno()).st_size or None
            summary = run_with_store(driver, lambda store: store_games(store, source), may_create=True)
    except OSError as error:
        raise click.ClickException(f"{legible(file)}: it cannot be read: {error.strerror}") from None
    except KeyboardInterrupt:
        click.echo(f"adjourn: {how_far(report.summary.games)} {_AGAIN}", err=True)
        raise
    advice = f" `games all` lists {user.name}'s games." if summary.imported else ""
    click.echo(f"{summary_words(summary)}{advice}")
    if summary.skipped:
        raise click.ClickException(f"{summary.skipped} of {counted(summary.games, 'game')} could not be read")


@pgn.command()
@_id_setting("Whose games they are. Repeat it for several ids.", required=False)
@click.option("--all", "between_two", is_flag=True, help="Every game between two players, once each.")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d", "%Y.%m.%d"]),
    metavar="DATE",
    help="Only those begun from that day on, in UTC.",
)
@database_setting
def export(users: Sequence[User], between_two: bool, since: datetime | None, driver: Driver) -> None:
    """Write chess games to standard output, oldest first, as UTF-8."""
    if not (users or between_two):
        raise click.UsageError("say whose games: --id ID, or --all for every game between two players")
    since_ms = round(1000 * since.replace(tzinfo=UTC).timestamp()) if since else 0
    damaged: list[str] = []

    async def write(store: Store) -> None:
        accounts = await _accounts(store, users)
        for user, account in zip(users, accounts, strict=True):
            if account is None:
                raise click.ClickException(f"there is no id {quoted(user.name)} in {driver}")

        async def confirm_the_owners() -> None:
            """Removing an id changes its password before any game goes, so a new one means that some may be missing."""
            for user, account, now in zip(users, accounts, await _accounts(store, users), strict=True):
                if not (account and now and now.credential_version == account.credential_version):
                    why = f"{user.name} has just been removed, or given a new password"
                    raise click.ClickException(f"the export is incomplete: {why}")

        with standard_output() as output:
            async for game in _archive(store).export_pgn(
                *(user.id for user in users), between_two=between_two, since_ms=since_ms
            ):
                await confirm_the_owners()
                if not isinstance(game, str):
                    damaged.append(str(game))
                output.write(views.exported(game).encode())
        await confirm_the_owners()

    run_with_store(driver, write)
    if damaged:
        click.echo("\n".join(damaged), err=True)
        raise click.ClickException(f"{counted(len(damaged), 'game')} could not be exported")


async def _accounts(store: Store, users: Sequence[User]) -> list[Account | None]:
    """Asked for together, they share one query."""
    return await asyncio.gather(*(store.users.find(user.id) for user in users))


class _Report:
    """Remarks as they come, and the progress below them."""

    def __init__(self, meter: Meter) -> None:
        self.total_bytes: int | None = None  # unknown for a pipe
        self.summary = ImportSummary()
        self._meter = meter

    def show(self, progress: Progress) -> None:
        lines, summary = [each.message for each in progress.remarks], progress.summary
        if summary.guess and not self.summary.guess:
            lines.append(guess_line(summary.guess, "--encoding cp1251"))
        if lines:
            self._meter.say("\n".join(map(str, lines)))
        self.summary = summary
        detail = f"{counted(summary.games, 'game')}, {summary.skipped} skipped"
        self._meter.show(progress.bytes_read, self.total_bytes, detail)
