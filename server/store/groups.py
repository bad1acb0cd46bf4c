"""The DAO for groups, such as a class or a team. A group is there for as long as it has a member."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import keep_existing

LARGEST_GROUP = 1000


class Group(NamedTuple):
    key: str  # folded, for comparing
    name: str


class GroupDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def find(self, key: str) -> Group | None:
        text = "SELECT group_key, group_name FROM memberships WHERE group_key = ? LIMIT 1"
        return next(map(Group._make, await self._database.read(lambda: query(text, key))), None)

    async def member_ids(self, key: str) -> list[str]:
        text = "SELECT user_id FROM memberships WHERE group_key = ?"
        return [user_id for (user_id,) in await self._database.read(lambda: query(text, key))]

    async def sizes(self) -> dict[Group, int]:
        text = "SELECT group_key, MIN(group_name), COUNT(*) FROM memberships GROUP BY group_key ORDER BY group_key"
        return {Group(key, name): count for key, name, count in await self._database.read(lambda: query(text))}

    async def of(self, user_ids: Sequence[str]) -> dict[str, list[Group]]:
        """By user id."""
        return await self._database.read(partial(read_groups, user_ids))

    async def add(self, group: Group, user_ids: Sequence[str], log: Sequence[LogEntry] = ()) -> bool:
        """As `join`."""
        return await self._commits.run(partial(join, self._database.dialect, group, user_ids, log))

    async def remove(self, key: str, user_ids: Sequence[str] | None, log: Sequence[LogEntry]) -> None:
        """None is all of them."""

        def write() -> Transaction[None]:
            these = "" if user_ids is None else f" AND user_id IN {marks(len(user_ids))}"
            yield Write(f"DELETE FROM memberships WHERE group_key = ?{these}", (key, *(user_ids or ())))
            yield from write_log(log)

        await self._commits.run(write)

    async def note_paused(self, keys: Sequence[str]) -> None:
        """Remember who is in these groups, until `forget_paused`."""
        text = (
            "REPLACE INTO paused_members (group_key, user_id)"
            f" SELECT group_key, user_id FROM memberships WHERE group_key IN {marks(len(keys))}"
        )
        await self._commits.run(partial(query, text, *keys))

    async def paused_ids(self, key: str) -> list[str]:
        text = "SELECT user_id FROM paused_members WHERE group_key = ?"
        return [user_id for (user_id,) in await self._database.read(lambda: query(text, key))]

    async def forget_paused(self, keys: Sequence[str] | None) -> None:
        """None is all of them."""
        these = "" if keys is None else f" WHERE group_key IN {marks(len(keys))}"
        await self._commits.run(partial(query, f"DELETE FROM paused_members{these}", *keys or ()))


def read_groups(user_ids: Sequence[str]) -> Transaction[dict[str, list[Group]]]:
    groups: dict[str, list[Group]] = {user_id: [] for user_id in user_ids}
    if user_ids:
        text = f"SELECT user_id, group_key, group_name FROM memberships WHERE user_id IN {marks(len(user_ids))}"
        for user_id, *group in sorted((yield Sql(text, user_ids))):
            groups[user_id].append(Group(*group))
    return groups


def join(dialect: Dialect, group: Group, user_ids: Sequence[str], log: Sequence[LogEntry] = ()) -> Transaction[bool]:
    """False, and nothing changes, if the group would outgrow `LARGEST_GROUP`. It keeps its first spelling."""
    members = yield Sql("SELECT user_id, group_name FROM memberships WHERE group_key = ?", (group.key,))
    if len({*user_ids, *(user_id for user_id, _ in members)}) > LARGEST_GROUP:
        return False
    rows = [(group.key, user_id, members[0][1] if members else group.name) for user_id in sorted(user_ids)]
    yield from insert(
        "INSERT INTO memberships (group_key, user_id, group_name)", rows, keep_existing(dialect, "user_id")
    )
    yield from write_log(log)
    return True
