"""The DAO for browsers' logins. Only a digest of each cookie is stored, so a copy of the database logs nobody in."""

from collections.abc import Sequence
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, Write, insert, marks, query

MOST_COOKIES_AN_ID = 20
_SWEPT_A_LOGIN = 20
_COLUMNS = "digest, user_id, stamp, front, expires_ms"


class StoredCookie(NamedTuple):
    digest: str
    user_id: str
    credential_version: int  # the user's, when the password was last proved
    front: int | None
    expires_ms: int


class CookieDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        # Anyone can make up cookies, and these lookups must not crowd the pool.
        self._lookups = GroupRead(database, _read_cookies, most=500)

    async def add(self, cookie: StoredCookie) -> None:
        """The id's least recently used cookies make room for it, and a few of anyone's expired ones go too."""
        await self._commits.submit(_write_cookies, cookie)

    async def find(self, digest: str) -> StoredCookie | None:
        return await self._lookups.get(digest)

    async def still_there(self, digests: Sequence[str]) -> set[str]:
        text = f"SELECT digest FROM cookies WHERE digest IN {marks(len(digests))}"
        return {row[0] for row in await self._database.read(lambda: query(text, *digests))}

    async def set_front(self, digest: str, game: int | None) -> None:
        await self._change("UPDATE cookies SET front = ? WHERE digest = ?", game, digest)

    async def set_credential_version(self, digest: str, version: int) -> None:
        await self._change("UPDATE cookies SET stamp = ? WHERE digest = ?", version, digest)

    async def set_expiry(self, digest: str, expires_ms: int) -> None:
        await self._change("UPDATE cookies SET expires_ms = ? WHERE digest = ?", expires_ms, digest)

    async def delete(self, digest: str) -> None:
        await self._change("DELETE FROM cookies WHERE digest = ?", digest)

    async def _change(self, text: str, *values: int | str | None) -> None:
        await self._commits.submit(_change_cookies, Write(text, values))


def _read_cookies(digests: list[str]) -> Transaction[Sequence[StoredCookie | None]]:
    text = f"SELECT {_COLUMNS} FROM cookies WHERE digest IN {marks(len(digests))} AND expires_ms > ?"
    found = {row[0]: StoredCookie(*row) for row in (yield Sql(text, (*digests, calendar_ms())))}
    return [found.get(digest) for digest in digests]


def _write_cookies(cookies: list[StoredCookie]) -> Transaction[Sequence[None]]:
    text = "SELECT digest FROM cookies WHERE expires_ms <= ? ORDER BY expires_ms LIMIT ?"
    unwanted = [*(yield Sql(text, (calendar_ms(), _SWEPT_A_LOGIN)))]
    yield from insert(f"INSERT INTO cookies ({_COLUMNS})", sorted(cookies))
    for user_id in sorted({cookie.user_id for cookie in cookies}):
        held = yield Sql("SELECT digest FROM cookies WHERE user_id = ? ORDER BY expires_ms DESC", (user_id,))
        unwanted += held[MOST_COOKIES_AN_ID:]
    if unwanted:
        yield Write(f"DELETE FROM cookies WHERE digest IN {marks(len(unwanted))}", [row[0] for row in unwanted])
    return [None] * len(cookies)


def _change_cookies(statements: list[Write]) -> Transaction[Sequence[None]]:
    for statement in statements:  # noqa: UP028 (each is sent its rows, which a list cannot take)
        yield statement
    return [None] * len(statements)
