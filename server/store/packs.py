"""The DAO for the packs that were added, and whose homework they are. A pack's exercises are a material."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Conflict, Sql, Transaction, Write, insert, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import keep_existing, seats_by_user
from server.store.materials import LOCK_PACKS, MaterialDao

T = TypeVar("T")

_SELECT = "SELECT name_key, name, kind, digest, size FROM packs"


class StoredPack(NamedTuple):
    key: str  # its name, folded
    name: str
    kind: str
    digest: str
    size: int


class Run(NamedTuple):
    """An unfinished game that began from a pack."""

    game: int
    pack: str
    digest: str


class PackDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._materials = MaterialDao(database, commits)

    async def all(self) -> list[StoredPack]:
        return await self._database.read(partial(_select, "ORDER BY name_key"))

    async def named(self, keys: Sequence[str]) -> list[StoredPack]:
        return (
            await self._database.read(partial(_select, f"WHERE name_key IN {marks(len(keys))}", *keys)) if keys else []
        )

    async def with_digest(self, digest: str) -> list[StoredPack]:
        return await self._database.read(partial(_select, "WHERE digest = ? ORDER BY name_key", digest))

    async def put(
        self,
        pack: StoredPack,
        parts: Sequence[str],
        log: Sequence[LogEntry],
        objection: Callable[[Mapping[str, StoredPack]], T | None],
    ) -> T | bool:
        """Returns whether it replaces one of that name, or else the objection.

        That is asked for with the packs, by key, as they stand while nobody else can change them.
        """

        def write() -> Transaction[tuple[T | None, StoredPack | None]]:
            stored = {each.key: each for each in (yield from _select(""))}
            if (objected := objection(stored)) is None:
                yield from insert("REPLACE INTO packs (name_key, name, kind, digest, size)", [pack])
                yield from write_log(log)
            return objected, stored.get(pack.key)

        objected, earlier = await self._materials.store(pack.digest, parts, write)
        if unwanted := earlier if objected is None else pack:
            await self._materials.discard(unwanted.digest)
        return earlier is not None if objected is None else objected

    async def remove(self, key: str, log: Sequence[LogEntry]) -> bool:
        """False if there is none. It is nobody's homework any more, and its material goes unless it was played."""

        def write() -> Transaction[bool]:
            yield LOCK_PACKS
            if not (yield from _select("WHERE name_key = ?", key)):
                return False
            yield Write("DELETE FROM packs WHERE name_key = ?", (key,))
            yield Write("DELETE FROM assignments WHERE pack = ?", (key,))
            yield from write_log(log)
            return True

        if was_there := await self._commits.run(write):
            await self._materials.discard_all_unused()
        return was_there

    async def assign(self, key: str, user_ids: Sequence[str], log: Sequence[LogEntry], *, is_stored: bool) -> bool:
        """False, and nothing changes, if one of them has been removed, or the pack has."""

        def write() -> Transaction[bool]:
            yield LOCK_PACKS
            if is_stored and not (yield from _select("WHERE name_key = ?", key)):
                return False
            rows, tail = [(each, key) for each in sorted(user_ids)], keep_existing(self._database.dialect, "pack")
            yield from insert("INSERT INTO assignments (user_id, pack)", rows, tail)
            yield from write_log(log)
            return True

        return await self._unless_removed(write, user_ids)

    async def unassign(self, key: str, user_ids: Sequence[str], log: Sequence[LogEntry]) -> bool:
        """As `assign`."""

        def write() -> Transaction[bool]:
            yield Write(
                f"DELETE FROM assignments WHERE pack = ? AND user_id IN {marks(len(user_ids))}", (key, *user_ids)
            )
            yield from write_log(log)
            return True

        return await self._unless_removed(write, user_ids)

    async def assigned_to(self, user_id: str) -> list[str]:
        text = "SELECT pack FROM assignments WHERE user_id = ? ORDER BY pack"
        return [key for (key,) in await self._database.read(partial(query, text, user_id))]

    async def assignees(self, key: str, among: Sequence[str] = ()) -> list[str]:
        some = f" AND user_id IN {marks(len(among))}" if among else ""
        text = f"SELECT user_id FROM assignments WHERE pack = ?{some} ORDER BY user_id"
        return [user_id for (user_id,) in await self._database.read(partial(query, text, key, *among))]

    async def assignee_counts(self) -> dict[str, int]:
        text = "SELECT pack, COUNT(*) FROM assignments GROUP BY pack"
        return {row[0]: row[1] for row in await self._database.read(partial(query, text))}

    async def runs(self, user_id: str, kind: str) -> list[Run]:
        """Newest first."""
        text = (
            f"SELECT number, setup, material FROM {seats_by_user(self._database.dialect)} JOIN games ON number = game"
            " WHERE user_id = ? AND finished = 0 AND kind = ? AND material IS NOT NULL"
        )
        rows = sorted(await self._database.read(partial(query, text, user_id, kind)), reverse=True)
        return [Run(game, json.loads(setup)["pack"], digest) for game, setup, digest in rows]

    async def _unless_removed(self, write: Callable[[], Transaction[bool]], user_ids: Sequence[str]) -> bool:
        try:
            return await self._commits.run(write, 100 * len(user_ids))
        except Conflict:
            return False


def _select(tail: str, *values: str) -> Transaction[list[StoredPack]]:
    return [*map(StoredPack._make, (yield Sql(f"{_SELECT} {tail}", values)))]
