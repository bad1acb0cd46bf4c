"""The DAO for the packs that were added, and whose homework they are. A pack's exercises are a material."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, insert, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import keep_existing


class StoredPack(NamedTuple):
    key: str  # its name, folded
    name: str
    kind: str
    digest: str
    size: int


class PackDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def all(self) -> list[StoredPack]:
        text = "SELECT name_key, name, kind, digest, size FROM packs ORDER BY name_key"
        return [*map(StoredPack._make, await self._database.read(partial(query, text)))]

    async def put(self, pack: StoredPack, log: Sequence[LogEntry]) -> None:
        """It replaces the pack of that name."""

        def write() -> Transaction[None]:
            yield from insert("REPLACE INTO packs (name_key, name, kind, digest, size)", [pack])
            yield from write_log(log)

        await self._commits.run(write)

    async def remove(self, key: str, log: Sequence[LogEntry]) -> None:
        """It is nobody's homework any more. Its material stays for the games that began from it."""

        def write() -> Transaction[None]:
            yield Sql("DELETE FROM packs WHERE name_key = ?", (key,))
            yield Sql("DELETE FROM assignments WHERE pack = ?", (key,))
            yield from write_log(log)

        await self._commits.run(write)

    async def assign(self, key: str, user_ids: Sequence[str], log: Sequence[LogEntry], *, undo: bool = False) -> None:
        def write() -> Transaction[None]:
            if undo:
                yield Sql(
                    f"DELETE FROM assignments WHERE pack = ? AND user_id IN {marks(len(user_ids))}", (key, *user_ids)
                )
            else:
                rows, tail = [(each, key) for each in sorted(user_ids)], keep_existing(self._database.dialect, "pack")
                yield from insert("INSERT INTO assignments (user_id, pack)", rows, tail)
            yield from write_log(log)

        await self._commits.run(write, 100 * len(user_ids))

    async def assigned_to(self, user_id: str) -> list[str]:
        text = "SELECT pack FROM assignments WHERE user_id = ? ORDER BY pack"
        return [key for (key,) in await self._database.read(partial(query, text, user_id))]

    async def assignees(self, key: str) -> list[str]:
        text = "SELECT user_id FROM assignments WHERE pack = ? ORDER BY user_id"
        return [user_id for (user_id,) in await self._database.read(partial(query, text, key))]

    async def assignee_counts(self) -> dict[str, int]:
        text = "SELECT pack, COUNT(*) FROM assignments GROUP BY pack"
        return {row[0]: row[1] for row in await self._database.read(partial(query, text))}
