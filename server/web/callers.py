"""The caller for one request to a route."""

import contextlib
from collections.abc import AsyncIterator, Iterator

from aiohttp import web

from server.http.connections import ARRIVED_MS
from server.play.games import Games
from server.play.live.game import Committed
from server.play.people.accounts import Account
from server.play.people.actor import Actor
from server.play.people.browsers import BrowserLogin, Browsers
from server.play.people.limits import AdmissionControl
from server.play.people.presence import Presence
from server.protocol.caller import Caller, Dispatch, InFront
from server.web.cookies import require_login


class RouteCaller(Caller):
    """It has no connection, so it attends a game only for a moment, and its cookie keeps the game in front."""

    def __init__(self, dispatch: Dispatch, actor: Actor, games: Games, browsers: Browsers) -> None:
        super().__init__(dispatch)
        self.actor = actor
        self.browser: BrowserLogin | None = None  # None while it logs in
        self.front: Committed | None = None
        self._games = games
        self._browsers = browsers

    @property
    def game(self) -> Committed | None:
        return self.front

    async def bring_to_front(self, game: int) -> InFront:
        """If the cookie cannot be stored the request fails, or the next move would land in the game before."""
        self.front, _ = await self._games.open(self.actor, game)
        if self.browser:
            await self._browsers.remember(self.browser, game, self.actor.credential_version)
            await self._games.attend_briefly(self.actor, game)
        return InFront(await self._games.look(self.actor, game))

    def leave_front(self) -> None:
        self.front = None


class Callers:
    def __init__(
        self, dispatch: Dispatch, games: Games, browsers: Browsers, presence: Presence, admission: AdmissionControl
    ) -> None:
        self._dispatch = dispatch
        self._games = games
        self._browsers = browsers
        self._presence = presence
        self._admission = admission

    @contextlib.asynccontextmanager
    async def of(self, request: web.Request) -> AsyncIterator[RouteCaller]:
        """By its cookie. The request waits its turn among the id's commands."""
        browser = await require_login(self._browsers, request)
        async with self._admission.turn_of(browser.account.user.id):
            with self.logged_in(browser.account, request) as caller:
                caller.browser, caller.actor.by_code = browser, browser.by_code
                yield caller

    @contextlib.contextmanager
    def logged_in(self, account: Account, request: web.Request) -> Iterator[RouteCaller]:
        with self._presence.request(account, request.remote or "") as actor:
            caller = RouteCaller(self._dispatch, actor, self._games, self._browsers)
            caller.arrived_ms = request[ARRIVED_MS]
            yield caller
