"""The actor for a request that needs a login and no game."""

import contextlib
from collections.abc import AsyncIterator

from aiohttp import web

from server.play.people.actor import Actor
from server.play.people.browsers import Browsers
from server.play.people.limits import AdmissionControl
from server.play.people.presence import Presence
from server.web.login_routes import require_login


class Actors:
    def __init__(self, browsers: Browsers, presence: Presence, admission: AdmissionControl) -> None:
        self._browsers = browsers
        self._presence = presence
        self._admission = admission

    @contextlib.asynccontextmanager
    async def of(self, request: web.Request) -> AsyncIterator[Actor]:
        """The request waits its turn among the id's commands."""
        account = (await require_login(self._browsers, request)).account
        async with self._admission.turn_of(account.user.id):
            self._admission.admit_reads()
            with self._presence.request(account, request.remote or "") as actor:
                yield actor
