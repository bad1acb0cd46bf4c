"""`adjourn user`."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

import click

from infra.database import Driver
from infra.sql import StorageError
from server.cli.class_lists import read_list
from server.cli.files import encoding_setting, legible
from server.cli.running import is_missing, run_with_store
from server.cli.settings import database_setting
from server.console.refusals import message_of
from server.games.refusal import Refusal, quoted
from server.games.text import counted
from server.play.people.accounts import read_user
from server.play.people.passwords import first_password, hash_password
from server.store.store import Store
from server.store.users import User

# Passwords are printed before they are stored, so after an interruption at most this many of those printed do not work.
_USERS_A_BATCH = 20
_LIST_ENDINGS = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")


@click.group()
def user() -> None:
    """Manage accounts, also while the server runs."""


@user.command()
@click.argument("sources", metavar="ID|FILE...", nargs=-1, required=True)
@click.option("--column", metavar="HEADING|N", help="The column of a class list that holds the ids.")
@click.option(
    "--header/--no-header", "has_header", default=None, help="Whether a class list's first row holds headings."
)
@encoding_setting("a class list")
@database_setting
def add(
    sources: Sequence[str], column: str | None, has_header: bool | None, encoding: str | None, driver: Driver
) -> None:
    """Add members, and print their first passwords.

    FILE is a class list: one id a line, or CSV; - is standard input. An id that has a password keeps it.
    Standard error says how a list was read. Rows that cannot be used make the exit status 1.
    """
    users: dict[str, User] = {}
    left_out = 0
    for source in sources:
        if _is_file(source):
            listed = read_list(source, column and legible(column), encoding, has_header)
            found, left_out = [read_user(person.id) for person in listed.people], left_out + len(listed.problems)
        else:
            found = [_read_id(source)]
        for each in found:
            if users.setdefault(each.id, each) is not each:
                _note(f"{each.name} is given twice, and gets one account")
    is_new = is_missing(driver)
    run_with_store(driver, partial(_add, [*users.values()]), may_create=True)
    if is_new:
        _note(f"created the database {driver}; a server needs the same --db")
    if left_out:
        raise click.ClickException(f"{counted(left_out, 'row')} could not be used; mend the list and add it again")


@user.command("list")
@database_setting
def list_users(driver: Driver) -> None:
    """List every id, and whether it is a member and has a password."""

    async def work(store: Store) -> None:
        click.echo("member  password  since       id")
        async for each in store.members.everyone():
            member, guarded = ("yes" if fact else "no" for fact in (each.member, each.has_password))
            click.echo(f"{member:6}  {guarded:8}  {date.fromtimestamp(each.created_ms / 1000)}  {each.name}")

    run_with_store(driver, work)


@user.command("reset-password")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@database_setting
def reset_password(ids: Sequence[str], driver: Driver) -> None:
    """Give each id a new password, print it, and end the id's logins."""

    async def work(store: Store) -> None:
        for each in await _existing(store, ids):
            password = first_password()
            password_hash = hash_password(password)
            _print_password(each, password)
            with _doubting([each]):
                if not await store.members.replace_password(each.id, password_hash):
                    raise click.ClickException(f"{each.name} has just been removed")

    run_with_store(driver, work)


@user.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@database_setting
def remove(ids: Sequence[str], driver: Driver) -> None:
    """Delete each id and its own games for good. Opponents keep their games and ratings."""

    async def work(store: Store) -> None:
        members = store.members
        for each in await _existing(store, ids):
            # A password that nobody knows keeps the user out while their games go.
            await members.replace_password(each.id, hash_password(first_password()))
            games = await members.remove(each.id)
            click.echo(f"{each.name} is removed, with {counted(games, 'game')} of their own.")

    run_with_store(driver, work)


def _is_file(source: str) -> bool:
    """An id may hold a dot, but a misspelt `class.csv` is not to become a member."""
    return source == "-" or os.sep in source or source.lower().endswith(_LIST_ENDINGS) or os.path.isfile(source)  # noqa: PTH113 (Path's raises for a long name)


def _read_id(text: str) -> User:
    try:
        return read_user(legible(text))
    except Refusal as refusal:
        raise click.ClickException(f"{quoted(legible(text))}: {message_of(refusal)}") from None


async def _add(users: Sequence[User], store: Store) -> None:
    for first in range(0, len(users), _USERS_A_BATCH):
        await _add_batch(users[first : first + _USERS_A_BATCH], store)


async def _add_batch(users: Sequence[User], store: Store) -> None:
    known = [await store.users.find(each.id) for each in users]
    passwords = [first_password() for _ in users]
    hashes = [await asyncio.to_thread(hash_password, password) for password in passwords]
    admitted: list[tuple[User, str | None]] = []
    try:
        for each, account, password, password_hash in zip(users, known, passwords, hashes, strict=True):
            if account and account.password_hash:
                _note(f"{each.name} is a member, and keeps their password; `adjourn user reset-password` replaces it")
                admitted.append((each, None))
                continue
            _print_password(each, password)
            admitted.append((each, password_hash))
            if account:
                _note(f"{each.name} was already here without a password, and keeps their games")
    finally:  # those that were printed must work, even if the next could not be
        printed = [each for each, password_hash in admitted if password_hash]
        with _doubting(printed):
            given = await store.members.admit(admitted)
    if late := ", ".join(each.name for each in printed if each.id not in given):
        raise click.ClickException(f"{late} chose a password just now, so the one printed is void; add the list again")


def _print_password(user: User, password: str) -> None:
    """Call this before storing it: a password that nobody has seen would lock its user out."""
    why = "standard output is closed"
    try:
        if sys.stdout:
            click.echo(f"{user.name}\t{password}")
            return
    except UnicodeEncodeError:
        why = f"the output's encoding, {sys.stdout.encoding}, cannot spell the id; set PYTHONIOENCODING=utf-8"
    except OSError as error:
        why = str(error.strerror)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try the write again at exit
    raise click.ClickException(f"cannot print a password, so nothing is changed from {user.name} on: {why}")


@contextlib.contextmanager
def _doubting(printed: Sequence[User]) -> Iterator[None]:
    try:
        yield
    except (StorageError, asyncio.CancelledError):
        if printed:
            _note(f"the passwords printed from {printed[0].name} on may not have been stored")
        raise


async def _existing(store: Store, ids: Sequence[str]) -> list[User]:
    """All of them or none, so that a slip in one changes nothing."""
    users = []
    for user_id, typed in {each.id: each.name for each in map(_read_id, ids)}.items():
        if (account := await store.users.find(user_id)) is None:
            raise click.ClickException(f"nobody has the id {quoted(typed)}; `adjourn user list` shows them all")
        users.append(account.user)
    return users


def _note(text: str) -> None:
    click.echo(text, err=True)
