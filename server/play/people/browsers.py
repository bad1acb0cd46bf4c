"""Logins that outlive a connection. A browser holds a random token, and the database says what it is good for."""

import asyncio
import contextlib
import hashlib
import secrets
from dataclasses import dataclass

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from server.play.events import Dismissal, Dismissed
from server.play.hub import Sink
from server.play.people.accounts import Accounts
from server.store.cookies import CookieDao, StoredCookie
from server.store.users import Account

_DAY_MS = 24 * 3600_000
_LAPSES_UNUSED_MS = 30 * _DAY_MS
_WATCH_EVERY_S = 5.0
_DIGESTS_A_QUERY = 1000


@dataclass(slots=True)
class BrowserLogin:
    """A cookie that has been found good, as one request or connection last stored it."""

    digest: str
    account: Account
    credential_version: int
    front: int | None


class Browsers:
    def __init__(self, cookies: CookieDao, accounts: Accounts) -> None:
        self._cookies = cookies
        self._accounts = accounts
        self._connected: dict[str, set[Sink]] = {}  # by digest
        self.locks = KeyedLocks()  # by token: one browser's requests are answered one at a time

    async def log_in(self, account: Account) -> str:
        """A new token, for someone who has proved their right to the account."""
        token, front = secrets.token_urlsafe(32), account.front.game if account.front else None
        expires_ms = calendar_ms() + _LAPSES_UNUSED_MS
        await self._cookies.add(
            StoredCookie(_digest(token), account.user.id, account.credential_version, front, expires_ms)
        )
        return token

    async def log_out(self, token: str) -> None:
        await self._cookies.delete(digest := _digest(token))
        self._dismiss(digest)

    async def check(self, token: str) -> BrowserLogin | None:
        cookie = await self._cookies.find(_digest(token)) if token else None
        account = await self._accounts.find(cookie.user_id) if cookie else None
        if not (cookie and account and self._accounts.admits(account)):
            return None
        if account.credential_version > cookie.credential_version or account.profile.is_suspended:
            return None
        if cookie.expires_ms < calendar_ms() + _LAPSES_UNUSED_MS - _DAY_MS:
            await self._cookies.set_expiry(cookie.digest, calendar_ms() + _LAPSES_UNUSED_MS)
        return BrowserLogin(cookie.digest, account, cookie.credential_version, cookie.front)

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
        self._connected.setdefault(login.digest, set()).add(connection)

    def disconnect(self, login: BrowserLogin, connection: Sink) -> None:
        connections = self._connected.get(login.digest, set())
        connections.discard(connection)
        if not connections:
            self._connected.pop(login.digest, None)

    async def watch(self) -> None:
        """A browser may log out through another server, which tells only the database."""
        while True:
            await asyncio.sleep(_WATCH_EVERY_S)
            digests = list(self._connected)
            with contextlib.suppress(StorageError):
                for first in range(0, len(digests), _DIGESTS_A_QUERY):
                    some = digests[first : first + _DIGESTS_A_QUERY]
                    for digest in set(some) - await self._cookies.still_there(some):
                        self._dismiss(digest)

    def _dismiss(self, digest: str) -> None:
        for connection in list(self._connected.get(digest, ())):
            connection.hear(Dismissed(Dismissal.LOGGED_OUT))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
