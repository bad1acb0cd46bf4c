"""Logging a child's browser in by their class's code."""

from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web
from msgspec import to_builtins

from server.console.messages import Reply
from server.games.refusal import Refusal
from server.games.text import printable
from server.http.fields import Fields
from server.play.organising.class_codes import ClassCodes, OpenCode
from server.play.people.accounts import read_user
from server.play.people.browsers import Browsers, new_mark
from server.play.reasons import Reason
from server.play.teaching.days import DaysHere
from server.protocol.class_codes import Name, NamesToPick
from server.web.answers import as_json, respond, see_other, wants_json
from server.web.assets import Assets
from server.web.cookies import COOKIE, KEY_COOKIE, MARK_COOKIE, mark_of, set_cookie, token_of
from server.web.guards import require_intent

Work = Callable[[web.Request, Fields, OpenCode], Awaitable[web.Response]]


class JoinRoutes:
    def __init__(self, codes: ClassCodes, browsers: Browsers, days: DaysHere, assets: Assets) -> None:
        self._codes = codes
        self._browsers = browsers
        self._days = days
        self._assets = assets

    def table(self) -> list[web.RouteDef]:
        return [web.get("/join", self._page), web.post("/join", partial(self._with_the_code, self._join))]

    async def _page(self, request: web.Request) -> web.Response:
        if wants_json(request):
            return await self._with_the_code(self._names, request)
        return self._assets.page(request, "join")

    async def _with_the_code(self, work: Work, request: web.Request) -> web.Response:
        """A browser that gives a right one keeps its key, whatever comes of the rest."""
        require_intent(request)
        fields = await Fields.of(request)
        key = fields.text("key") or request.cookies.get(KEY_COOKIE, "")
        code = await self._codes.admit(fields.text("code", or_number=True), key)
        try:
            response = await work(request, fields, code)
        except Refusal as refusal:
            response = respond(request, self._assets, Reply(refusal=refusal))
        set_cookie(request, response, KEY_COOKIE, code.key)
        return response

    async def _names(self, request: web.Request, fields: Fields, code: OpenCode) -> web.Response:
        login = await self._browsers.check(token_of(request))
        names = NamesToPick.of(
            code.group.name, await self._codes.pupils(code), login.account.user.id if login else None
        )
        names.language = await self._codes.language(code)
        return as_json(request, {"type": "ok"}, to_builtins(names))

    async def _join(self, request: web.Request, fields: Fields, code: OpenCode) -> web.Response:
        try:
            user = read_user(printable(fields.text("id", or_number=True)).strip())
        except Refusal:
            raise Reason.NAME_NOT_OFFERED.refusal() from None
        mark = mark_of(request) or new_mark()
        pupil, token = await self._codes.join(code, user.id, mark, token_of(request))
        self._days.note_pupil(user.id)
        response = (
            as_json(request, {"type": "ok"}, to_builtins(Name.of(pupil))) if wants_json(request) else see_other("/")
        )
        set_cookie(request, response, COOKIE, token, outlives_browser=False)
        set_cookie(request, response, MARK_COOKIE, mark)
        return response
