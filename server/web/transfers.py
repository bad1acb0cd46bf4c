"""Requests that go on for long. Each ends when its login or its connection does."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from aiohttp import web

from server.games.refusal import Code, Refusal
from server.http.connections import HttpConnection
from server.play.events import Event
from server.play.people.browsers import Browsers
from server.web.answers import NotLoggedIn
from server.web.cookies import require_login
from server.words import tr


class Transfer:
    def __init__(self, browsers: Browsers, request: web.Request) -> None:
        self._browsers = browsers
        self._request = request
        self._scope = asyncio.timeout(None)  # brought forward to stop the work, wherever it is waiting
        self._refusal: Refusal | None = None

    @contextlib.asynccontextmanager
    async def running(self, under_way: set[str]) -> AsyncIterator[None]:
        """`under_way` holds the ids that have a transfer of this kind. An id may have one."""
        login = await require_login(self._browsers, self._request)
        self.user = login.account.user
        if self.user.id in under_way:
            message = tr("Another PGN file of yours is on its way. Try again when it is done.")
            raise Refusal(Code.BUSY, message, "transfer-under-way")
        connection = HttpConnection.of(self._request)
        under_way.add(self.user.id)
        self._browsers.connect(login, self)
        connection.on_lost = lambda: self.stop(Refusal(Code.BAD_ARGUMENT, tr("The connection was closed."), "cut-off"))
        try:
            async with self._scope:
                yield
        except TimeoutError as error:
            raise self._refusal or error from None
        finally:
            connection.on_lost = None
            self._browsers.disconnect(login, self)
            under_way.remove(self.user.id)

    async def confirm(self) -> None:
        """Refuses if the login has ended. A new password or a removal may be known only to the database."""
        await require_login(self._browsers, self._request)

    def stop(self, refusal: Refusal) -> None:
        if self._refusal is None:
            self._refusal = refusal
            self._scope.reschedule(0)

    def hear(self, event: Event) -> None:
        """All that it hears is that its browser has been logged out."""
        self.stop(NotLoggedIn())
