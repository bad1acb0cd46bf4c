"""The DAO for bulky things that many games start from. Each is stored once, under the digest of its parts."""

from collections.abc import Iterator, Sequence
from functools import partial

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Transaction, insert, query
from server.store.dialects import keep_existing

# Small, so that the moves which share a commit with one hardly notice.
_CHARACTERS_A_WRITE = 100_000
_PARTS_A_PAGE = 500

_Part = tuple[str, int, str]  # digest, number, text


class MaterialDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._stored: set[str] = set()

    async def keep(self, digest: str, parts: Sequence[str]) -> None:
        """Parts go in in order, so the last one shows that all are there."""
        if digest in self._stored:
            return
        last = "SELECT 1 FROM materials WHERE digest = ? AND number = ?"
        if not await self._database.read(lambda: query(last, digest, len(parts))):
            for rows in _in_batches(digest, parts):
                await self._commits.submit(self._write_parts, rows, _CHARACTERS_A_WRITE)
        self._stored.add(digest)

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
