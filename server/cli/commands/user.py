"""`adjourn user`."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from itertools import groupby
from pathlib import Path

import click

from infra.database import Driver
from infra.fair_share import Share
from infra.long_work import LongWork
from infra.sqlite import SqliteFile
from server.class_list.groups import GroupOptions
from server.cli.class_lists import name_of, read_answers, read_list
from server.cli.enrolling import Listed, Source, enrol, show
from server.cli.files import encoding_setting, legible, standard_output
from server.cli.passwords import doubting, note, print_password
from server.cli.running import is_missing, run_with_store
from server.cli.settings import database_setting
from server.cli.users import existing, read_id
from server.games.refusal import quoted
from server.games.text import counted
from server.play.archive import Archive
from server.play.organising.eraser import Eraser
from server.play.organising.list_groups import TypedGroups
from server.play.organising.personal_export import PersonalExport
from server.play.people.limits import Limits
from server.play.people.passwords import first_password, hash_password
from server.play.people.storage import StorageBound
from server.store.reports import StillReported
from server.store.store import Store
from server.store.users import FOR_GOOD_MS, STAFF, Role

_LIST_ENDINGS = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")


@click.group()
def user() -> None:
    """Manage accounts, also while the server runs."""


@user.command()
@click.argument("sources", metavar="ID|FILE...", nargs=-1, required=True)
@click.option("--group", multiple=True, metavar="NAME", help="Put them in this group, unless their row names a class.")
@click.option("--also", multiple=True, metavar="NAME", help="Put them in this group, whatever their row names.")
@click.option("--class-column", metavar="HEADING|N", help="The column of classes; 2,3 joins two, and 0 takes none.")
@click.option("--group-column", multiple=True, metavar="HEADING|N", help="A column of more groups, such as School.")
@click.option("--merge-rows", is_flag=True, help="Rows with one name and different groups are one person.")
@click.option("--names", "from_names", is_flag=True, help="Make the ids from a class list's names.")
@click.option("--column", metavar="HEADING|N", help="The column that holds the ids; with --names, those of the names.")
@click.option(
    "--header/--no-header", "has_header", default=None, help="Whether a class list's first row holds headings."
)
@click.option("--same", multiple=True, metavar="LINE[=ID]", help="That line is the person who has the account.")
@click.option("--new", multiple=True, metavar="LINE[=ID]", help="That line is someone else, who gets a new id.")
@encoding_setting("a class list")
@click.option("--preview", is_flag=True, help="Print who would get which id, and store nothing.")
@database_setting
def add(
    sources: Sequence[str],
    group: Sequence[str],
    also: Sequence[str],
    class_column: str | None,
    group_column: Sequence[str],
    merge_rows: bool,
    from_names: bool,
    column: str | None,
    has_header: bool | None,
    same: Sequence[str],
    new: Sequence[str],
    encoding: str | None,
    preview: bool,
    driver: Driver,
) -> None:
    """Add members, and print their first passwords.

    FILE is a class list: one id or name a line, or CSV; - is standard input. An id that has a password keeps it.
    The first class list closes the server to new ids. Standard error says how a list was read, and who is taken for
    whom. Rows that cannot be used, or that clash with an account, are left out and make the exit status 1.
    --same and --new take lines with commas between, or `rest` for all that would be left out.
    --group, --also and --group-column can be repeated.
    """
    if (same or new) and sum(map(_is_file, sources)) != 1:
        raise click.UsageError("--same and --new need exactly one class list")
    answers = read_answers(same, new)
    typed = TypedGroups([*map(legible, group)], [*map(legible, also)])
    options = GroupOptions(legible(class_column or "") or None, legible(",".join(group_column)) or None, merge_rows)
    given: list[Source] = []
    for is_file, some in groupby(sources, _is_file):
        if is_file:
            column = column and legible(column)
            given += [
                Listed(name_of(each), read_list(each, column, encoding, has_header, from_names, options))
                for each in some
            ]
        else:
            given.append([*map(read_id, some)])

    async def work(store: Store) -> None:
        await (show if preview else enrol)(store, given, typed, answers)

    if preview and is_missing(driver):
        scratch = tempfile.mkdtemp()  # so that a preview creates no database
        # Windows deletes no open file, and the connections' threads are sure to have closed theirs only at exit.
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        run_with_store(SqliteFile(Path(scratch, "db")), work, may_create=True)
    else:
        _run_creating(driver, work)


@user.command()
@click.argument("user_id", metavar="ID")
@click.argument("new_role", type=click.Choice([each.value for each in (*STAFF, Role.PLAYER)], case_sensitive=False))
@database_setting
def role(user_id: str, new_role: str, driver: Driver) -> None:
    """Make an id an organiser or a teacher, or make one of those or a bot a player again.

    The id is made if need be. Anyone may have taken the id first, so with a new role among the staff its logins
    end, and a new password is printed. A teacher who gets another role loses their classes.
    """
    named = read_id(user_id)

    async def work(store: Store) -> None:
        account = await store.users.find(named.id)
        if account and account.profile.role == new_role:
            note(f"{account.user.name} has that role already; `adjourn user reset-password` gives a new password")
        elif new_role == Role.PLAYER:
            await store.people.set_role((account or await store.users.add(named)).user.id, Role.PLAYER)
            note(f"{named.name} is a player")
        else:
            print_password(named, password := first_password())
            with doubting([named]):
                await store.people.appoint(named, hash_password(password), Role(new_role))
            if new_role == Role.ORGANISER:
                note(f"{named.name} is an organiser, and logs in with that password")
            else:
                note(
                    f"{named.name} is a teacher, and logs in with that password. An organiser shares classes with them"
                )

    _run_creating(driver, work)


@user.command("list")
@database_setting
def list_users(driver: Driver) -> None:
    """List every id, and whether it is a member and has a password. Standard error names the staff."""

    async def work(store: Store) -> None:
        staff = await store.people.staff()
        for each_role in STAFF:
            if names := [each.user.name for each in staff if each.profile.role is each_role]:
                note(f"{each_role}s: {', '.join(names)}")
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
            print_password(each, password)
            with doubting([each]):
                if not await store.members.replace_password(each.id, password_hash):
                    raise click.ClickException(f"{each.name} has just been removed")

    run_with_store(driver, work)


@user.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@database_setting
def remove(ids: Sequence[str], driver: Driver) -> None:
    """Delete each id and its own games for good. Opponents keep their games and ratings.

    The id stays in those games, in standings and in the log. `adjourn user forget` takes it out of those too.
    """

    async def work(store: Store) -> None:
        members = store.members
        accounts = await existing(store, ids)
        users = [account.user for account in accounts]
        try:
            await store.reports.refuse_while_reported([each.id for each in users])
            # All at once, so that none of them wins a game by the removal of another.
            if players := [each.user.id for each in accounts if not each.profile.is_organiser]:
                await store.people.suspend(players, FOR_GOOD_MS, [])
            for each in users:
                # A password that nobody knows keeps the user out while their games go.
                await members.replace_password(each.id, hash_password(first_password()))
                games = await members.remove(each.id)
                click.echo(f"{each.name} is removed, with {counted(games, 'game')} of their own.")
        except StillReported as reported:
            raise _still_reported(reported) from None

    run_with_store(driver, work)


@user.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--removed", "only_removed", is_flag=True, help="Whoever had each id before, and not who has it now.")
@database_setting
def forget(ids: Sequence[str], only_removed: bool, driver: Driver) -> None:
    """Remove each id, and put a label in its place in other people's games, standings, talk and the log.

    It also takes an id that was removed before. If it is interrupted, a server finishes it.
    """

    async def work(store: Store) -> None:
        eraser, named = Eraser(store, Share(LongWork(), None)), {each.id: each for each in map(read_id, ids)}
        held = {} if only_removed else await store.people.find([*named])
        known = await eraser.removed() if len(held) < len(named) else {}
        for each in named.values():
            if each.id not in held and each.id not in known:
                raise click.ClickException(f"nobody who had the id {quoted(each.name)} is still named here")
            if each.id in held and held[each.id].profile.is_organiser:
                raise click.ClickException(
                    f"{each.name} is an organiser; `adjourn user role` must make them a player first"
                )
        present, removed = [each.user for each in held.values()], [known[each] for each in named if each not in held]
        try:
            if not await eraser.begin(present, removed, None, [Role.ORGANISER]):
                raise click.ClickException("one of them has just been removed or made an organiser; try again")
        except StillReported as reported:
            raise _still_reported(reported) from None
        held_up = await eraser.finish()
        await store.forgettings.wipe_traces()  # if a running server is in the way, it does this itself
        if report := next((held_up[each] for each in held if each in held_up), None):
            raise click.ClickException(f"{report}; a server forgets them once that is closed")
        still_named = await eraser.removed() if present else {}
        for each in (*present, *removed):
            click.echo(f"{each.name} is forgotten.")
            if each.id in still_named:
                note(f"someone who had the id {each.name} before is still named; --removed forgets them")

    run_with_store(driver, work)


@user.command()
@click.argument("user_id", metavar="ID")
@database_setting
def export(user_id: str, driver: Driver) -> None:
    """Write all that is held on an id to standard output, as one JSON document in UTF-8, with chess games in PGN."""

    async def work(store: Store) -> None:
        [account], long_work = await existing(store, [user_id]), LongWork()
        archive = Archive(store, StorageBound(store.sizes, Limits.max_storage), long_work)
        with standard_output() as output:
            async for piece in PersonalExport(store, archive, Share(long_work, None)).document(account.user):
                output.write(piece.encode())

    run_with_store(driver, work)


def _still_reported(reported: StillReported) -> click.ClickException:
    return click.ClickException(f"{reported}, which would be lost; staff must close it first")


def _run_creating(driver: Driver, work: Callable[[Store], Awaitable[None]]) -> None:
    """If there is no database yet, create it and say so, since --db may have been mistyped."""
    is_new = is_missing(driver)

    async def say_and_work(store: Store) -> None:
        if is_new:
            note(f"created the database {driver}; a server needs the same --db")
        await work(store)

    run_with_store(driver, say_and_work, may_create=True)


def _is_file(source: str) -> bool:
    """An id may hold a dot, but a misspelt `class.csv` is not to become a member."""
    return source == "-" or os.sep in source or source.lower().endswith(_LIST_ENDINGS) or os.path.isfile(source)  # noqa: PTH113 (Path's raises for a long name)
