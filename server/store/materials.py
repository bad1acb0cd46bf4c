"""The DAO for bulky things that many games start from. Each is stored once, under the digest of its parts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, query
from server.store.dialects import keep_existing

T = TypeVar("T")

# Begins each transaction that changes the packs or deletes a material, so that all programs take turns at those.
LOCK_PACKS = Write("UPDATE counters SET last_used = last_used + 1 WHERE name = 'pack changes'")

_IN_USE = " UNION ALL ".join(f"SELECT digest FROM {each}" for each in ("packs", "earlier_packs", "played_materials"))
# Small, so that the moves which share a commit with one hardly notice.
_CHARACTERS_A_WRITE = 100_000
_PARTS_A_PAGE = 500

_Part = tuple[str, int, str]  # digest, number, text


class MaterialDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._played: set[str] = set()

    async def keep(self, digest: str, parts: Sequence[str]) -> None:
        """For a game that is to begin from it. From then on it stays for good."""
        if digest in self._played:
            return
        if not await self._database.read(partial(query, "SELECT 1 FROM played_materials WHERE digest = ?", digest)):
            tail = keep_existing(self._database.dialect, "digest")
            await self.store(digest, parts, partial(insert, "INSERT INTO played_materials (digest)", [(digest,)], tail))
        self._played.add(digest)

    async def store(self, digest: str, parts: Sequence[str], refer: Callable[[], Transaction[T]]) -> T:
        """`refer` runs under the lock once all the parts are there. Until it has, someone may discard them again."""

        def is_whole() -> Transaction[bool]:
            [(count,)] = yield Sql("SELECT COUNT(*) FROM materials WHERE digest = ?", (digest,))
            return bool(count == len(parts))

        def refer_if_whole() -> Transaction[list[T]]:
            yield LOCK_PACKS
            return [(yield from refer())] if (yield from is_whole()) else []

        while True:
            if not await self._database.read(is_whole):
                for rows in _in_batches(digest, parts):
                    await self._commits.submit(self._write_parts, rows, _CHARACTERS_A_WRITE)
            for result in await self._commits.run(refer_if_whole):
                return result

    async def discard(self, digest: str) -> None:
        """Unless it is a pack's, or was when that was due, or a game has begun from it."""
        while await self._commits.run(partial(_delete_some, digest)):
            pass

    async def discard_all_unused(self) -> None:
        """Also what a program that was killed has left behind."""
        for digest in await self._database.read(_unused):
            await self.discard(digest)

    async def load(self, digest: str) -> list[str]:
        parts: list[str] = []
        text = "SELECT part FROM materials WHERE digest = ? AND number > ? ORDER BY number LIMIT ?"
        while True:
            rows = await self._database.read(partial(query, text, digest, len(parts), _PARTS_A_PAGE))
            parts += [part for (part,) in rows]
            if len(rows) < _PARTS_A_PAGE:
                return parts

    def _write_parts(self, batches: list[list[_Part]]) -> Transaction[Sequence[None]]:
        rows = sorted(row for batch in batches for row in batch)
        yield from insert(
            "INSERT INTO materials (digest, number, part)", rows, keep_existing(self._database.dialect, "number")
        )
        return [None] * len(batches)


def _in_batches(digest: str, parts: Sequence[str]) -> Iterator[list[_Part]]:
    batch: list[_Part] = []
    characters = 0
    for number, part in enumerate(parts, 1):
        batch.append((digest, number, part))
        characters += len(part) + len(digest)
        if characters >= _CHARACTERS_A_WRITE or number == len(parts):
            yield batch
            batch, characters = [], 0


def _delete_some(digest: str) -> Transaction[bool]:
    """Whether there may be more."""
    yield LOCK_PACKS
    [(last,)] = yield Sql("SELECT MAX(number) FROM materials WHERE digest = ?", (digest,))
    if last is None or (yield Sql(f"SELECT 1 FROM ({_IN_USE}) AS in_use WHERE digest = ?", (digest,))):
        return False
    yield Write("DELETE FROM materials WHERE digest = ? AND number > ?", (digest, last - _PARTS_A_PAGE))
    return bool(last > _PARTS_A_PAGE)


def _unused() -> Transaction[list[str]]:
    """It leaps from each digest to the next, where DISTINCT would go through all the parts."""
    in_use, stored = {digest for (digest,) in (yield Sql(_IN_USE))}, [""]
    while rows := (yield Sql("SELECT digest FROM materials WHERE digest > ? ORDER BY digest LIMIT 1", stored[-1:])):
        stored.append(rows[0][0])
    return [digest for digest in stored[1:] if digest not in in_use]
