"""The DAO for the games that players have asked the staff to look at."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec import Struct

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, marks, query
from server.store.audit import LogEntry, write_log

Key = tuple[int, str]  # a report's game, and its maker's id


class OpenReport(Struct):
    game: int
    title: str
    by: str  # their name
    text: str
    at_ms: int


class StillReported(Exception):
    """Removing this user would delete an open report, or some of what it is about."""

    def __init__(self, name: str, game: int) -> None:
        super().__init__(f"{name} has a part in the open report of game {game}")
        self.name, self.game = name, game


def refuse_while_reported(user_ids: Sequence[str]) -> Transaction[None]:
    """For one who has made an open report, or has played or talked in its game."""
    for table in ("reports", "seats", "talk"):
        found = yield Sql(
            f"SELECT (SELECT name FROM users WHERE id = theirs.user_id), theirs.game FROM reports"
            f" JOIN {table} AS theirs ON theirs.game = reports.game WHERE theirs.user_id IN {marks(len(user_ids))}"
            " LIMIT 1",
            user_ids,
        )
        if found:
            raise StillReported(*found[0])


class ReportDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def put(self, game: int, user_id: str, text: str) -> None:
        """It replaces that user's earlier report of the game."""
        statement = "REPLACE INTO reports (game, user_id, text, at_ms) VALUES (?, ?, ?, ?)"
        await self._commits.run(partial(query, statement, game, user_id, text, calendar_ms()))

    async def made_by(self, user_id: str) -> dict[int, str]:
        """The words of each, by game."""
        text = "SELECT game, text FROM reports WHERE user_id = ?"
        return {row[0]: row[1] for row in await self._database.read(lambda: query(text, user_id))}

    async def games(self) -> list[int]:
        return [game for (game,) in await self._database.read(lambda: query("SELECT DISTINCT game FROM reports"))]

    async def newest(self, only: Collection[Key] | None, *, skipped: int, most: int) -> tuple[list[OpenReport], int]:
        """Of those, or of all, and how many there are on all pages."""
        if only is not None and not only:
            return [], 0
        source, values = _among(only) if only else Sql("reports")
        [(count,)] = await self._database.read(lambda: query(f"SELECT COUNT(*) FROM {source}", *values))
        text = (
            "SELECT game, (SELECT title FROM games WHERE number = game), (SELECT name FROM users WHERE id = user_id),"
            f" text, at_ms FROM {source} ORDER BY at_ms DESC, game DESC, user_id DESC LIMIT ? OFFSET ?"
        )
        rows = await self._database.read(lambda: query(text, *values, most, skipped))
        return [OpenReport(*row) for row in rows], count

    async def refuse_while_reported(self, user_ids: Sequence[str]) -> None:
        await self._database.read(partial(refuse_while_reported, user_ids))

    async def close(self, reports: Collection[Key], log: LogEntry) -> None:
        def write() -> Transaction[None]:
            source, values = _among(reports)
            yield Write(f"DELETE FROM {source}", values)
            yield from write_log([log])

        await self._commits.run(write)


def _among(reports: Collection[Key]) -> Sql:
    text = f"reports WHERE (game, user_id) IN ({', '.join([marks(2)] * len(reports))})"
    return Sql(text, [value for key in reports for value in key])
