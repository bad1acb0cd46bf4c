"""The DAO for when users were here.

A row has the first and the last moment of one day in UTC. Such a day overlaps at most two days of any other calendar,
so those two moments tell a reader in any time zone on which days the user was here.
"""

from collections.abc import Sequence
from functools import partial

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Transaction, Write, marks, query
from server.store.dialects import keep_existing

_DAY_MS = 86_400_000


class DaysHereDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def add(self, user_ids: Sequence[str], at_ms: int) -> None:
        """It passes over those who have been removed."""
        day_ms, these = at_ms - at_ms % _DAY_MS, marks(len(user_ids))

        def write() -> Transaction[None]:
            yield Write(
                "INSERT INTO days_here (user_id, day_ms, first_ms, last_ms) SELECT id, ?, ?, ? FROM users"
                f" WHERE id IN {these} {keep_existing(self._database.dialect, 'day_ms')}",
                (day_ms, at_ms, at_ms, *user_ids),
            )
            text = f"UPDATE days_here SET last_ms = ? WHERE day_ms = ? AND last_ms < ? AND user_id IN {these}"
            yield Write(text, (at_ms, day_ms, at_ms, *user_ids))

        await self._commits.run(write, 100 * len(user_ids))

    async def moments(self, user_id: str) -> list[int]:
        text = "SELECT first_ms, last_ms FROM days_here WHERE user_id = ?"
        return [at_ms for row in await self._database.read(partial(query, text, user_id)) for at_ms in row]
