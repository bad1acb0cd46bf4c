"""The DAO for the packs that were added, and whose they are. A pack's exercises are a material."""

import json
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple, TypeVar

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.assignments import end_homework, keep_what_was_due, read_set_by_others
from server.store.audit import LogEntry, write_log
from server.store.dialects import seats_by_user
from server.store.materials import LOCK_PACKS, MaterialDao

T = TypeVar("T")

_SELECT = "SELECT name_key, name, kind, digest, size, user_id FROM packs LEFT JOIN pack_owners USING (name_key)"


class StoredPack(NamedTuple):
    key: str  # its name, folded
    name: str
    kind: str
    digest: str
    size: int
    owner: str | None = None  # the teacher who made it


class EarlierPack(NamedTuple):
    key: str
    until_ms: int
    digest: str | None  # None if it came with the server


class Removal(Enum):
    DONE = auto()
    NO_SUCH_PACK = auto()
    NOT_THEIRS = auto()
    SET_BY_OTHERS = auto()  # as homework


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

    async def earlier(self, keys: Sequence[str]) -> list[EarlierPack]:
        """What those held when they were due, if they have changed since. The oldest is first."""
        text = f"SELECT pack, until_ms, digest FROM earlier_packs WHERE pack IN {marks(len(keys))} ORDER BY until_ms"
        return [*map(EarlierPack._make, await self._database.read(partial(query, text, *keys)))] if keys else []

    async def put(
        self,
        pack: StoredPack,
        parts: Sequence[str],
        log: Sequence[LogEntry],
        objection: Callable[[Mapping[str, StoredPack]], T | None],
    ) -> T | bool:
        """Returns whether it replaces one of that name, or else the objection. A pack that is replaced keeps its owner.

        That is asked for with the packs, by key, as they stand while nobody else can change them.
        """

        def write() -> Transaction[tuple[T | None, StoredPack | None]]:
            stored = {each.key: each for each in (yield from _select(""))}
            if (objected := objection(stored)) is None:
                yield from keep_what_was_due(pack.key, stored[pack.key].digest if pack.key in stored else None)
                yield from _replace(pack) if pack.key in stored else _add(pack)
                yield from write_log(log)
            return objected, stored.get(pack.key)

        objected, earlier = await self._materials.store(pack.digest, parts, write)
        if unwanted := earlier if objected is None else pack:
            await self._materials.discard(unwanted.digest)
        return earlier is not None if objected is None else objected

    async def remove(self, key: str, log: Sequence[LogEntry], teacher: str | None = None) -> Removal:
        """It is nobody's homework any more, and its material goes unless it was played."""

        def write() -> Transaction[Removal]:
            yield LOCK_PACKS
            if not (found := (yield from _select("WHERE name_key = ?", key))):
                return Removal.NO_SUCH_PACK
            if teacher and found[0].owner != teacher:
                return Removal.NOT_THEIRS
            if teacher and (yield from read_set_by_others(teacher, [key])):
                return Removal.SET_BY_OTHERS
            for table in ("pack_owners", "packs"):
                yield Write(f"DELETE FROM {table} WHERE name_key = ?", (key,))
            yield from end_homework(key)
            yield from write_log(log)
            return Removal.DONE

        if (outcome := await self._commits.run(write)) is Removal.DONE:
            await self._materials.discard_all_unused()
        return outcome

    async def runs(self, user_id: str, kind: str) -> list[Run]:
        """Newest first."""
        text = (
            f"SELECT number, setup, material FROM {seats_by_user(self._database.dialect)} JOIN games ON number = game"
            " WHERE user_id = ? AND finished = 0 AND kind = ? AND material IS NOT NULL"
        )
        rows = sorted(await self._database.read(partial(query, text, user_id, kind)), reverse=True)
        return [Run(game, json.loads(setup)["pack"], digest) for game, setup, digest in rows]


def _add(pack: StoredPack) -> Transaction[None]:
    yield from insert("INSERT INTO packs (name_key, name, kind, digest, size)", [pack[:-1]])
    yield from insert("INSERT INTO pack_owners (name_key, user_id)", [(pack.key, pack.owner)] if pack.owner else [])


def _replace(pack: StoredPack) -> Transaction[None]:
    text = "UPDATE packs SET name = ?, digest = ?, size = ? WHERE name_key = ?"
    yield Write(text, (pack.name, pack.digest, pack.size, pack.key))


def _select(tail: str, *values: str) -> Transaction[list[StoredPack]]:
    return [*map(StoredPack._make, (yield Sql(f"{_SELECT} {tail}", values)))]
