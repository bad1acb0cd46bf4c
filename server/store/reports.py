"""The DAO for the games that players have asked the organisers to look at."""

from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, query
from server.store.audit import LogEntry, write_log


class Report(NamedTuple):
    game: int
    title: str
    by: str  # their name
    text: str
    at_ms: int


class ReportDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def add(self, game: int, user_id: str, text: str) -> None:
        """It replaces that user's earlier report of the game."""
        statement = "REPLACE INTO reports (game, user_id, text, at_ms) VALUES (?, ?, ?, ?)"
        await self._commits.run(partial(query, statement, game, user_id, text, calendar_ms()))

    async def newest(self, most: int) -> list[Report]:
        text = (
            "SELECT game, (SELECT title FROM games WHERE number = game), (SELECT name FROM users WHERE id = user_id),"
            " text, at_ms FROM reports ORDER BY at_ms DESC LIMIT ?"
        )
        return [*map(Report._make, await self._database.read(lambda: query(text, most)))]

    async def close(self, game: int, log: LogEntry) -> bool:
        """False if the game has none."""

        def write() -> Transaction[bool]:
            if not (yield Sql("SELECT 1 FROM reports WHERE game = ? LIMIT 1", (game,))):
                return False
            yield Sql("DELETE FROM reports WHERE game = ?", (game,))
            yield from write_log([log])
            return True

        return await self._commits.run(write)
