"""The DAO for programs' tokens. Only a digest of each is stored, and one from before a new password is void."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.numbers import reserve

_IS_VALID = "tokens.stamp >= (SELECT users.stamp FROM users WHERE id = user_id)"


class ListedToken(NamedTuple):
    number: int
    name: str
    created_ms: int


class Holder(NamedTuple):
    user_id: str
    credential_version: int


class TokenDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        # Anyone can make up tokens, and these lookups must not crowd the pool.
        self._lookups = GroupRead(database, _read_holders, most=500)

    async def add(self, digest: str, holder: Holder, name: str, most: int) -> int | None:
        """Its number, or None if the id has `most` already."""

        def write() -> Transaction[int | None]:
            [[number]] = yield from reserve([1], "token")
            yield Write("DELETE FROM tokens WHERE user_id = ? AND stamp < ?", holder)
            if len((yield Sql("SELECT 1 FROM tokens WHERE user_id = ?", (holder.user_id,)))) >= most:
                return None
            head = "INSERT INTO tokens (digest, user_id, stamp, number, name, created_ms)"
            yield from insert(head, [(digest, *holder, number, name, calendar_ms())])
            return number

        return await self._commits.run(write)

    async def holder(self, digest: str) -> Holder | None:
        return await self._lookups.get(digest)

    async def still_there(self, digests: Sequence[str]) -> set[str]:
        holders = await self._database.read(partial(_read_holders, [*digests]))
        return {digest for digest, holder in zip(digests, holders, strict=True) if holder}

    async def of(self, user_id: str) -> list[ListedToken]:
        text = f"SELECT number, name, created_ms FROM tokens WHERE user_id = ? AND {_IS_VALID} ORDER BY number"
        return [*map(ListedToken._make, await self._database.read(partial(query, text, user_id)))]

    async def delete(self, user_id: str, number: int | None) -> list[str]:
        """One of the id's, or all. Returns their digests."""

        def write() -> Transaction[list[str]]:
            these = "FROM tokens WHERE user_id = ? AND number = COALESCE(?, number)"
            rows = yield Sql(f"SELECT digest {these} AND {_IS_VALID}", (user_id, number))
            yield Write(f"DELETE {these}", (user_id, number))
            return [digest for (digest,) in rows]

        return await self._commits.run(write)


def _read_holders(digests: list[str]) -> Transaction[list[Holder | None]]:
    rows = yield Sql(f"SELECT digest, user_id, stamp FROM tokens WHERE digest IN {marks(len(digests))}", digests)
    found = {digest: Holder(*holder) for digest, *holder in rows}
    return [found.get(digest) for digest in digests]
