"""The DAO for who has blocked whom."""

from collections.abc import Sequence
from functools import partial

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.dialects import keep_existing
from server.store.named_ids import Missing, Naming, read_missing
from server.store.users import User


class BlockDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._blockers = GroupRead(database, _read_blockers, most=500)

    async def add(self, naming: Naming) -> Missing | None:
        """The sender blocks the one named, which closes their challenge to the sender."""
        user_id, _, blocked = naming

        def write() -> Transaction[Missing | None]:
            [missing] = yield from read_missing(self._database.dialect, [naming])
            if not missing:
                tail = keep_existing(self._database.dialect, "blocked")
                yield from insert("INSERT INTO blocks (user_id, blocked)", [(user_id, blocked)], tail)
                yield Write("DELETE FROM challenges WHERE challenger = ? AND opponent = ?", (blocked, user_id))
            return missing

        return await self._commits.run(write)

    async def remove(self, user_id: str, blocked: str) -> None:
        await self._commits.run(
            partial(query, "DELETE FROM blocks WHERE user_id = ? AND blocked = ?", user_id, blocked)
        )

    async def blocked_by(self, user_id: str) -> list[User]:
        text = "SELECT id, name FROM blocks JOIN users ON id = blocked WHERE user_id = ? ORDER BY blocked"
        return [*map(User._make, await self._database.read(lambda: query(text, user_id)))]

    async def blockers_of(self, user_id: str) -> set[str]:
        return await self._blockers.get(user_id)

    async def either_way_of(self, user_ids: Sequence[str]) -> dict[str, set[str]]:
        """For each, those whom they have blocked and those who have blocked them."""
        others: dict[str, set[str]] = {user_id: set() for user_id in user_ids}
        if user_ids:
            text = (
                f"SELECT user_id, blocked FROM blocks WHERE user_id IN {marks(len(user_ids))}"
                f" UNION ALL SELECT blocked, user_id FROM blocks WHERE blocked IN {marks(len(user_ids))}"
            )
            for user_id, other in await self._database.read(lambda: query(text, *user_ids, *user_ids)):
                others[user_id].add(other)
        return others


def _read_blockers(user_ids: list[str]) -> Transaction[list[set[str]]]:
    blockers: dict[str, set[str]] = {user_id: set() for user_id in user_ids}
    for blocked, user_id in (
        yield Sql(f"SELECT blocked, user_id FROM blocks WHERE blocked IN {marks(len(user_ids))}", user_ids)
    ):
        blockers[blocked].add(user_id)
    return [blockers[user_id] for user_id in user_ids]
