"""`adjourn token`."""

import click

from infra.database import Driver
from server.cli.files import legible
from server.cli.running import run_with_store, tell_open_pages
from server.cli.settings import WholeNumber, database_setting
from server.cli.users import existing
from server.console.commands.account import OPEN_ID_WARNING, token_lines
from server.games.text import counted
from server.play.people.tokens import issue_token
from server.play.reasons import Reason
from server.store.store import Store

_ID = click.argument("user_id", metavar="ID")


@click.group()
def token() -> None:
    """Manage the tokens of bots and other Lichess clients."""


@token.command()
@_ID
@click.option("--name", default="", help="What it is for.")
@database_setting
def add(user_id: str, name: str, driver: Driver) -> None:
    """Make a token for an id, and print it. It is not shown again."""

    async def work(store: Store) -> None:
        [account] = await existing(store, [user_id])
        new = await issue_token(store.tokens, account, legible(name))
        click.echo(new.value)
        if new.is_id_open:
            click.echo(OPEN_ID_WARNING, err=True)
        await tell_open_pages(store)

    run_with_store(driver, work)


@token.command("list")
@_ID
@database_setting
def list_tokens(user_id: str, driver: Driver) -> None:
    """List an id's tokens: the number, when it was made (UTC), and the name."""

    async def work(store: Store) -> None:
        [account] = await existing(store, [user_id])
        for line in token_lines(await store.tokens.of(account.user.id)):
            click.echo(line)

    run_with_store(driver, work)


@token.command()
@_ID
@click.argument("number", type=WholeNumber(1, 10**18), required=False)
@click.option("--all", "every", is_flag=True, help="All of the id's.")
@database_setting
def revoke(user_id: str, number: int | None, every: bool, driver: Driver) -> None:
    """End a token. Its open streams close within a few seconds."""
    if every == (number is not None):
        raise click.UsageError("give the token's NUMBER, or --all")

    async def work(store: Store) -> None:
        [account] = await existing(store, [user_id])
        if not (count := len(await store.tokens.delete(account.user.id, number))) and number:
            raise Reason.NO_SUCH_TOKEN.refusal(number=number)
        click.echo(f"Revoked {counted(count, 'token')}.")
        await tell_open_pages(store)

    run_with_store(driver, work)
