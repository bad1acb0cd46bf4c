"""The DAO for the log of what organisers did. An entry is written in the transaction of the change that it tells of."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Row, Sql, Transaction, Write, insert, marks, query
from server.store.game_facts import JOIN_FACTS, SUMMARY, Summary, summary_of
from server.store.numbers import reserve
from server.store.paging import batched

_GAMES_A_READ = 500


class Deed(StrEnum):
    ADD = "add"
    NAME = "name"
    RESET_PASSWORD = "reset-password"
    REMOVE = "remove"
    FORGET = "forget"
    EXPORT = "export"
    NEW_IDS = "new-ids"
    SETTING = "setting"
    SECOND_FOLDER = "second-folder"
    DOWNLOAD_BACKUP = "download-backup"
    OWNER_RESET = "owner-reset"
    GROUP_ADD = "group-add"
    GROUP_REMOVE = "group-remove"
    GROUP_DELETE = "group-delete"
    GROUP_RENAME = "group-rename"
    SIMPLE_ON = "simple-on"
    SIMPLE_OFF = "simple-off"
    GROUP_LANGUAGE = "group-language"
    SHARE = "share"
    UNSHARE = "unshare"
    STAFF_ADD = "staff-add"
    STAFF_REMOVE = "staff-remove"
    PAIR = "pair"
    LESSON_END = "lesson-end"
    CODE_OPEN = "code-open"
    CODE_CLOSE = "code-close"
    CODE_FREE = "code-free"
    CODE_AGAIN = "code-again"
    PAUSE = "pause"
    RESUME = "resume"
    RESULT = "result"
    CLOCK = "clock"
    ANNOUNCE = "announce"
    MUTE = "mute"
    UNMUTE = "unmute"
    SUSPEND = "suspend"
    UNSUSPEND = "unsuspend"
    CLOSE_REPORTS = "close-reports"
    TOURNAMENT = "tournament"
    PACK_ADD = "pack-add"
    PACK_REMOVE = "pack-remove"
    ASSIGN = "assign"
    UNASSIGN = "unassign"


class LogEntry(NamedTuple):
    """People are kept by their ids, so that a removal takes them out of all entries but the one that tells of it."""

    organiser: str | None
    deed: Deed
    subject: str | None = None
    game: int | None = None
    detail: str = ""
    # The classes whose teachers may read it: these, or else those of these people, of the subject, or of the players.
    groups: Sequence[str] = ()
    about: Sequence[str] = ()


class LogLine(Struct):
    number: int
    at_ms: int
    organiser: str | None  # their name; None once they are removed
    deed: str
    subject: str | None
    game: int | None
    title: str | None  # of that game
    detail: str


def write_log(entries: Sequence[LogEntry]) -> Transaction[None]:
    if entries:
        [numbers] = yield from reserve([len(entries)], "log")
        rows = [
            (number, calendar_ms(), each.organiser, each.deed.value, each.subject, each.game, each.detail)
            for number, each in zip(numbers, entries, strict=True)
        ]
        yield from insert("INSERT INTO audit_log (number, at_ms, organiser, deed, subject, game, detail)", rows)
        for number, each in zip(numbers, entries, strict=True):
            if classes := _classes_of(each):
                text = f"INSERT INTO class_log (group_key, number) SELECT DISTINCT group_key, ? FROM {classes.text}"
                yield Write(text, (number, *classes.values))


def _classes_of(entry: LogEntry) -> Sql | None:
    if entry.groups:
        return Sql(f"classes WHERE group_key IN {marks(len(entry.groups))}", entry.groups)
    if user_ids := entry.about or [*filter(None, [entry.subject])]:
        return Sql(f"memberships WHERE user_id IN {marks(len(user_ids))}", user_ids)
    return Sql("seats JOIN memberships USING (user_id) WHERE game = ?", [entry.game]) if entry.game else None


class AuditDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def add(self, entries: Sequence[LogEntry]) -> None:
        await self._commits.run(lambda: write_log(entries))

    async def games(self, numbers: Sequence[int]) -> dict[int, Summary]:
        """Those that entries or reports are about, unless they are deleted."""
        rows: list[Row] = []
        for some in batched(numbers, _GAMES_A_READ):
            text = f"SELECT {SUMMARY} FROM games {JOIN_FACTS} WHERE games.number IN {marks(len(some))}"
            rows += await self._database.read(partial(query, text, *some))
        return {row[0]: summary_of(row) for row in rows}

    async def newest(self, *, before: int, most: int, teacher: str | None = None) -> list[LogLine]:
        """For a teacher, their own entries and those of their classes."""
        which = Sql("number < ? ORDER BY number DESC LIMIT ?", (before, most))
        if teacher:
            if not (numbers := await self._database.read(partial(_read_teachers_numbers, teacher, which))):
                return []
            which = Sql(f"number IN {marks(len(numbers[:most]))} ORDER BY number DESC", numbers[:most])
        text = (
            "SELECT number, at_ms, (SELECT name FROM users WHERE id = organiser), deed,"
            " (SELECT name FROM users WHERE id = subject), game, (SELECT title FROM games WHERE games.number = game),"
            f" detail FROM audit_log WHERE {which.text}"
        )
        return [LogLine(*row) for row in await self._database.read(lambda: query(text, *which.values))]


def _read_teachers_numbers(teacher: str, page: Sql) -> Transaction[list[int]]:
    """Newest first. Each index gives its own page, so that other classes' entries are never read."""
    found = {*(yield Sql(f"SELECT number FROM audit_log WHERE organiser = ? AND {page.text}", (teacher, *page.values)))}
    for (key,) in (yield Sql("SELECT group_key FROM class_teachers WHERE user_id = ?", (teacher,))):
        found.update(
            (yield Sql(f"SELECT number FROM class_log WHERE group_key = ? AND {page.text}", (key, *page.values)))
        )
    return sorted((number for (number,) in found), reverse=True)
