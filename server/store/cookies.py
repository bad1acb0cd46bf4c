"""The DAO for browsers' logins. Only a digest of each cookie is stored, so a copy of the database logs nobody in."""

from collections.abc import Sequence
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, Write, insert, marks

MOST_COOKIES_AN_ID = 20
_SWEPT_A_LOGIN = 20
_COLUMNS = "digest, user_id, stamp, front, expires_ms"
_MARKED = "cookies LEFT JOIN code_cookies USING (digest)"


class StoredCookie(NamedTuple):
    digest: str
    user_id: str
    credential_version: int  # the user's, when the password was last proved
    front: int | None
    expires_ms: int
    by_code: bool = False  # a class's code gave it, and no password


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
        return {each.digest for each in await self._database.read(lambda: _read_cookies([*digests])) if each}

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


def add_code_cookie(cookie: StoredCookie, group_key: str) -> Transaction[None]:
    """It is good only for as long as the id stays in that class."""
    yield from _write_cookies([cookie._replace(by_code=True)])
    yield from insert(
        "INSERT INTO code_cookies (digest, group_key, pupil_id)", [(cookie.digest, group_key, cookie.user_id)]
    )


def _read_cookies(digests: list[str]) -> Transaction[Sequence[StoredCookie | None]]:
    rows = yield Sql(
        f"SELECT {_COLUMNS}, group_key FROM {_MARKED} WHERE digest IN {marks(len(digests))} AND expires_ms > ?"
        " AND (code_cookies.digest IS NULL OR group_key IS NOT NULL)",
        (*digests, calendar_ms()),
    )
    found = {row[0]: StoredCookie._make((*row[:-1], row[-1] is not None)) for row in rows}
    return [found.get(digest) for digest in digests]


def _write_cookies(cookies: list[StoredCookie]) -> Transaction[Sequence[None]]:
    text = "SELECT digest FROM cookies WHERE expires_ms <= ? ORDER BY expires_ms LIMIT ?"
    unwanted = [*(yield Sql(text, (calendar_ms(), _SWEPT_A_LOGIN)))]
    yield from insert(f"INSERT INTO cookies ({_COLUMNS})", sorted(cookie[:-1] for cookie in cookies))
    # Those by a code are not counted: they expire soonest, and so would always be the first to go.
    for user_id in sorted({cookie.user_id for cookie in cookies if not cookie.by_code}):
        text = (
            f"SELECT digest FROM {_MARKED} WHERE user_id = ? AND code_cookies.digest IS NULL ORDER BY expires_ms DESC"
        )
        held = yield Sql(text, (user_id,))
        unwanted += held[MOST_COOKIES_AN_ID:]
    if unwanted:
        yield Write(f"DELETE FROM cookies WHERE digest IN {marks(len(unwanted))}", [row[0] for row in unwanted])
    return [None] * len(cookies)


def _change_cookies(statements: list[Write]) -> Transaction[Sequence[None]]:
    for statement in statements:  # noqa: UP028 (each is sent its rows, which a list cannot take)
        yield statement
    return [None] * len(statements)
