"""`adjourn user`."""

import asyncio
import contextlib
import os
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import date
from pathlib import Path

import click

from infra.database import Driver
from infra.sql import StorageError
from infra.sqlite import SqliteFile
from server.class_list.reading import ClassList
from server.cli.class_lists import read_list
from server.cli.files import encoding_setting, legible
from server.cli.running import is_missing, run_with_store
from server.cli.settings import database_setting
from server.cli.users import existing, read_id
from server.games.text import counted
from server.play.organising.enrolment import MEMBERS_A_BATCH, Planner, new_member
from server.play.people.passwords import first_password, hash_password
from server.store.members import NewMember
from server.store.store import Store
from server.store.users import Role, User

_LIST_ENDINGS = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")


@click.group()
def user() -> None:
    """Manage accounts, also while the server runs."""


@user.command()
@click.argument("sources", metavar="ID|FILE...", nargs=-1, required=True)
@click.option("--group", default="", metavar="NAME", help="Put them in this group, unless their row names one.")
@click.option("--names", "from_names", is_flag=True, help="Make the ids from a class list's names.")
@click.option("--column", metavar="HEADING|N", help="The column that holds the ids; with --names, those of the names.")
@click.option(
    "--header/--no-header", "has_header", default=None, help="Whether a class list's first row holds headings."
)
@encoding_setting("a class list")
@click.option("--preview", is_flag=True, help="Print who would get which id, and store nothing.")
@database_setting
def add(
    sources: Sequence[str],
    group: str,
    from_names: bool,
    column: str | None,
    has_header: bool | None,
    encoding: str | None,
    preview: bool,
    driver: Driver,
) -> None:
    """Add members, and print their first passwords.

    FILE is a class list: one id or name a line, or CSV; - is standard input. An id that has a password keeps it.
    Standard error says how a list was read. Rows that cannot be used make the exit status 1.
    """
    given = [
        read_list(each, column and legible(column), encoding, has_header, from_names)
        if _is_file(each)
        else read_id(each)
        for each in sources
    ]

    async def work(store: Store) -> None:
        members = await _plan(store, given, legible(group))
        if preview:
            return _show(members)
        for first in range(0, len(members), MEMBERS_A_BATCH):
            await _add_batch(members[first : first + MEMBERS_A_BATCH], store)
        return None

    if preview and is_missing(driver):
        with tempfile.TemporaryDirectory() as scratch:  # so that a preview creates no database
            run_with_store(SqliteFile(Path(scratch, "db")), work, may_create=True)
    else:
        _run_creating(driver, work)
    if left_out := sum(len(each.problems) for each in given if isinstance(each, ClassList)):
        raise click.ClickException(f"{counted(left_out, 'row')} could not be used; mend the list and add it again")


@user.command()
@click.argument("user_id", metavar="ID")
@click.argument("new_role", type=click.Choice([Role.ORGANISER.value, Role.PLAYER.value], case_sensitive=False))
@database_setting
def role(user_id: str, new_role: str, driver: Driver) -> None:
    """Make an id an organiser, or make an organiser or a bot a player again.

    The id is made if need be. Anyone may have taken the id first, so a new organiser's logins end,
    and a new password is printed.
    """
    named = read_id(user_id)

    async def work(store: Store) -> None:
        account = await store.users.find(named.id)
        if account and account.profile.role == new_role:
            _note(f"{account.user.name} has that role already; `adjourn user reset-password` gives a new password")
        elif new_role == Role.PLAYER:
            await store.people.set_role((account or await store.users.add(named)).user.id, Role.PLAYER)
            _note(f"{named.name} is a player")
        else:
            _print_password(named, password := first_password())
            with _doubting([named]):
                await store.people.appoint(named, hash_password(password))
            _note(f"{named.name} is an organiser, and logs in with that password")

    _run_creating(driver, work)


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
        for each in [account.user for account in await existing(store, ids)]:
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
        for each in [account.user for account in await existing(store, ids)]:
            # A password that nobody knows keeps the user out while their games go.
            await members.replace_password(each.id, hash_password(first_password()))
            games = await members.remove(each.id)
            click.echo(f"{each.name} is removed, with {counted(games, 'game')} of their own.")

    run_with_store(driver, work)


def _run_creating(driver: Driver, work: Callable[[Store], Awaitable[None]]) -> None:
    """If there is no database yet, create it and say so, since --db may have been mistyped."""
    is_new = is_missing(driver)
    run_with_store(driver, work, may_create=True)
    if is_new:
        _note(f"created the database {driver}; a server needs the same --db")


def _is_file(source: str) -> bool:
    """An id may hold a dot, but a misspelt `class.csv` is not to become a member."""
    return source == "-" or os.sep in source or source.lower().endswith(_LIST_ENDINGS) or os.path.isfile(source)  # noqa: PTH113 (Path's raises for a long name)


async def _plan(store: Store, given: Sequence[User | ClassList], group: str) -> list[NewMember]:
    planner, members = Planner(store.members, store.people, store.groups), dict[str, NewMember]()
    for source in given:
        if isinstance(source, ClassList):
            found = [each.member for each in await planner.plan(source, group, [*members])]
        else:
            found = [new_member(source.name, "", group, None)]
        for each in found:
            if members.setdefault(each.user.id, each) is not each:
                _note(f"{each.user.name} is given twice, and gets one account")
    await planner.require_room([*members.values()])
    return [*members.values()]


def _show(members: Sequence[NewMember]) -> None:
    for each in members:
        details = (each.user.name, each.real_name, each.group and each.group.name, each.rating)
        click.echo("\t".join(str(detail or "") for detail in details).rstrip())
    _note("nothing is stored; without --preview these are added")


async def _add_batch(members: Sequence[NewMember], store: Store) -> None:
    """Passwords are printed before they are stored, so an interruption voids at most a batch of them."""
    known = [await store.users.find(each.user.id) for each in members]
    passwords = [first_password() for _ in members]
    hashes = [await asyncio.to_thread(hash_password, password) for password in passwords]
    admitted: list[tuple[NewMember, str | None]] = []
    try:
        for each, account, password, password_hash in zip(members, known, passwords, hashes, strict=True):
            name = each.user.name
            if account and account.password_hash:
                _note(f"{name} is a member, and keeps their password; `adjourn user reset-password` replaces it")
                admitted.append((each, None))
                continue
            _print_password(each.user, password, each.real_name if each.listed_as else None)
            admitted.append((each, password_hash))
            if account:
                _note(f"{name} was already here without a password, and keeps their games")
    finally:  # those that were printed must work, even if the next could not be
        printed = [each.user for each, password_hash in admitted if password_hash]
        with _doubting(printed):
            given = await store.members.admit(admitted)
    if late := ", ".join(each.name for each in printed if each.id not in (given or ())):
        why = "chose a password just now" if given is not None else "are not added, as an id was just taken"
        raise click.ClickException(f"{late} {why}, so what was printed is void; add the list again")


def _print_password(user: User, password: str, real_name: str | None = None) -> None:
    """Call this before storing it: a password that nobody has seen would lock its user out."""
    why = "standard output is closed"
    try:
        if sys.stdout:
            click.echo("\t".join(filter(None, (user.name, password, real_name))))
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


def _note(text: str) -> None:
    click.echo(text, err=True)
