"""`adjourn tournament`."""

import click

from infra.database import Driver
from server.cli.files import standard_output
from server.cli.running import run_with_store
from server.cli.settings import WholeNumber, database_setting
from server.console.tournament_files import FORMATS, exported
from server.play.archive import Archive
from server.play.live.replay import ON_THE_LOOP
from server.play.people.limits import Limits
from server.play.people.storage import StorageBound
from server.play.tournaments.records import Records
from server.store.store import Store


@click.group()
def tournament() -> None:
    """Export a tournament. The server may be running."""


@tournament.command()
@click.argument("number", type=WholeNumber(1, 10**18))
@click.option("--format", "file_format", type=click.Choice(FORMATS, case_sensitive=False), required=True)
@database_setting
def export(number: int, file_format: str, driver: Driver) -> None:
    """Write FIDE's report file (trf), the games (pgn) or the standings (csv) to standard output, as UTF-8."""

    async def write(store: Store) -> None:
        standings = await Records(store.tournaments, ON_THE_LOOP).standings(number)
        archive = Archive(store, StorageBound(store.sizes, Limits.max_storage))
        with standard_output() as output:
            async for piece in exported(standings, file_format, archive, ""):
                output.write(piece)

    run_with_store(driver, write)
