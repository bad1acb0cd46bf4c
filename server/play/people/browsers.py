"""Logins that outlive a connection. A browser holds a random token, and the database says what it is good for.

A token begins with the browser's *mark*, which it keeps from one login to the next, whoever logs in. The mark grants
nothing: by it, a browser that has given an account's password before has a wait of its own after wrong guesses.
"""

import contextlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from server.play.events import EVERYONE, CookiesDeleted
from server.play.hub import Hub, Sink
from server.play.people.accounts import Accounts
from server.play.people.credentials import ConnectionsByDigest, digest_of
from server.store.cookies import CookieDao, StoredCookie
from server.store.users import Account

_DAY_MS = 24 * 3600_000
_LAPSES_UNUSED_MS = 30 * _DAY_MS
_WATCH_EVERY_S = 5
# Three hours, less the time that the watch may take to close its WebSockets.
CODE_LOGIN_MS = (3 * 3600 - 2 * _WATCH_EVERY_S) * 1000
_MARK = re.compile(r"[0-9a-f]{32}")


def new_mark() -> str:
    return secrets.token_hex(16)


def new_token(mark: str) -> str:
    return mark + secrets.token_urlsafe(32)


def mark_in(cookie: str) -> str:
    return mark[0] if (mark := _MARK.match(cookie)) else ""


@dataclass(slots=True)
class BrowserLogin:
    """A cookie that has been found good, as one request or connection last stored it."""

    digest: str
    account: Account
    credential_version: int
    front: int | None
    by_code: bool


class Browsers:
    def __init__(self, cookies: CookieDao, accounts: Accounts, hub: Hub) -> None:
        self._cookies = cookies
        self._accounts = accounts
        self._hub = hub
        self._connected = ConnectionsByDigest(cookies.still_there, _WATCH_EVERY_S)
        self.watch = self._connected.watch
        self.locks = KeyedLocks()  # by token: one browser's requests are answered one at a time
        hub.listen(CookiesDeleted, self._dismiss_here)

    async def log_in(self, account: Account, mark: str) -> str:
        """A new token, for someone who has proved their right to the account."""
        token, front = new_token(mark), account.front.game if account.front else None
        expires_ms = calendar_ms() + _LAPSES_UNUSED_MS
        await self._cookies.add(
            StoredCookie(digest_of(token), account.user.id, account.credential_version, front, expires_ms)
        )
        return token

    async def log_out(self, token: str) -> None:
        cookie = await self._cookies.find(digest := digest_of(token))
        await self._cookies.delete(digest)
        if cookie:
            await self.dismiss([digest])

    async def dismiss(self, digests: Sequence[str]) -> None:
        """Once these cookies are deleted: close their connections on every server, and refresh the lists of people."""
        self._accounts.announce_change()
        if digests:
            with contextlib.suppress(StorageError):  # each server's watch finds them too
                await self._hub.broadcast(EVERYONE, CookiesDeleted(digests))

    def _dismiss_here(self, deleted: CookiesDeleted) -> None:
        for digest in deleted.digests:
            self._connected.dismiss(digest)

    async def check(self, token: str) -> BrowserLogin | None:
        cookie = await self._cookies.find(digest_of(token)) if token else None
        account = await self._accounts.find(cookie.user_id) if cookie else None
        if not (cookie and account and self._accounts.still_holds(account, cookie.credential_version)):
            return None
        if cookie.by_code and account.profile.is_staff:
            return None
        if not cookie.by_code and cookie.expires_ms < calendar_ms() + _LAPSES_UNUSED_MS - _DAY_MS:
            await self._cookies.set_expiry(cookie.digest, calendar_ms() + _LAPSES_UNUSED_MS)
        return BrowserLogin(cookie.digest, account, cookie.credential_version, cookie.front, cookie.by_code)

    async def remember(self, login: BrowserLogin, front: int | None, credential_version: int) -> None:
        """Let the cookie follow its user: to another game in front, and past their own change of password."""
        if login.credential_version < credential_version:
            await self._cookies.set_credential_version(login.digest, credential_version)
            login.credential_version = credential_version
        if login.front != front:
            await self._cookies.set_front(login.digest, front)
            login.front = front

    def connect(self, login: BrowserLogin, connection: Sink) -> None:
        """It is dismissed when that browser logs out."""
        self._connected.add(login.digest, connection)

    def disconnect(self, login: BrowserLogin, connection: Sink) -> None:
        self._connected.remove(login.digest, connection)
