"""Reading the ids that a command is given."""

from collections.abc import Sequence

import click

from server.cli.files import legible
from server.games.refusal import Refusal, quoted
from server.play.people.accounts import read_user
from server.store.store import Store
from server.store.users import Account, User


def read_id(text: str) -> User:
    try:
        return read_user(legible(text))
    except Refusal as refusal:
        raise click.ClickException(f"{quoted(legible(text))}: {refusal}") from None


async def existing(store: Store, ids: Sequence[str]) -> list[Account]:
    """All of them or none, so that a slip in one changes nothing."""
    accounts = []
    for user_id, typed in {each.id: each.name for each in map(read_id, ids)}.items():
        if (account := await store.users.find(user_id)) is None:
            raise click.ClickException(f"nobody has the id {quoted(typed)}; `adjourn user list` shows them all")
        accounts.append(account)
    return accounts
