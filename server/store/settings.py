"""The DAO for the settings that are stored, and so hold on every server and over a restart."""

from enum import StrEnum

from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert
from server.store.audit import LogEntry, write_log
from server.store.dialects import keep_existing

_NEW_IDS = "new-ids"


class NewIds(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


def read_new_ids() -> Transaction[NewIds | None]:
    """None until an organiser has chosen, or a class list has closed the server."""
    rows = yield Sql("SELECT value FROM settings WHERE name = ?", (_NEW_IDS,))
    return NewIds(rows[0][0]) if rows else None


def close_unless_chosen(dialect: Dialect) -> Transaction[bool]:
    """For a class list's own transaction. Returns whether this is what closed the server to new ids."""
    if (yield from read_new_ids()):
        return False
    row = (_NEW_IDS, NewIds.CLOSED.value)
    yield from insert("INSERT INTO settings (name, value)", [row], keep_existing(dialect, "name"))
    return True


class SettingDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def new_ids(self) -> NewIds:
        return await self._database.read(read_new_ids) or NewIds.OPEN

    async def set_new_ids(self, value: NewIds, log: LogEntry) -> None:
        def write() -> Transaction[None]:
            yield Write("REPLACE INTO settings (name, value) VALUES (?, ?)", (_NEW_IDS, value.value))
            yield from write_log([log])

        await self._commits.run(write)
