"""The routes for logging in and for games. Each is one line command, given in a session that lasts for the request."""

import contextlib
import re
from collections.abc import AsyncIterator, Callable
from functools import partial

from aiohttp import web

from server import output
from server.games.refusal import Code, Refusal, quoted
from server.games.text import printable
from server.games.views import Style, Text
from server.play import controller
from server.play.browsers import Browsers, Ticket
from server.play.hall import Hall
from server.play.replies import Reply
from server.play.session import Session
from server.web.answers import NotLoggedIn, address_of, as_json, respond, see_other, wants_json
from server.web.assets import Assets
from server.web.fields import Fields
from server.web.guards import require_intent

COOKIE = "adjourn"
# The server forgets a cookie much sooner unless it is used.
_COOKIE_KEPT_S = 365 * 24 * 3600
_ONE_WORD = re.compile(r"[A-Za-z0-9]+")


def token_of(request: web.Request) -> str:
    return request.cookies.get(COOKIE, "")


async def require_ticket(browsers: Browsers, request: web.Request) -> Ticket:
    if (ticket := await browsers.check(token_of(request))) is None:
        raise NotLoggedIn
    return ticket


def _move(fields: Fields) -> str:
    words = [fields.required("source"), fields.required("target"), fields.text("promotion").strip()]
    for word in words:
        if word and not _ONE_WORD.fullmatch(word):
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(printable(word))} is neither a square nor a piece")
    return f"move {' '.join(words)}"


# Each with its line, and whether a browser goes on to the board.
_CHANGES: dict[str, tuple[Callable[[Fields], str], bool]] = {
    "/start": (lambda _: "start", True),
    "/move": (_move, True),
    "/end": (lambda _: "end", False),
    "/save": (lambda fields: f"save {fields.text('name')}", False),
    "/load": (lambda fields: f"load {fields.required('game', or_number=True)}", True),
}


class Routes:
    def __init__(self, hall: Hall, browsers: Browsers, assets: Assets) -> None:
        self._hall = hall
        self._browsers = browsers
        self._assets = assets

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._home),
            *(web.get(f"/{kind}", partial(self._game_page, kind)) for kind in self._hall.kinds),
            web.post("/login", self._log_in),
            web.post("/logout", self._log_out),
            web.get("/status", self._status),
            web.post("/status", self._status),
            *(web.post(path, self._change) for path in _CHANGES),
            *(web.get(path, self._change, allow_head=False) for path in _CHANGES if path != "/move"),
        ]

    async def _home(self, request: web.Request) -> web.Response:
        if not wants_json(request):
            return self._assets.page(request, "home")
        async with self._visit(request) as (session, _):
            return await self._respond(request, session, await controller.answer(session, "games"))

    async def _game_page(self, kind: str, request: web.Request) -> web.Response:
        """The page is the same for everyone, since a link from another site comes without the cookie."""
        if not wants_json(request) and self._assets.has_page(kind):
            return self._assets.page(request, kind)
        async with self._visit(request, (await Fields.of(request)).number("game")) as (session, _):
            if session.require_front().rules.kind != kind:
                raise Refusal(Code.NO_GAME, f"no game of {kind} is in front")
            return await self._respond(request, session, await controller.answer(session, "board"))

    async def _log_in(self, request: web.Request) -> web.Response:
        require_intent(request)
        fields, session = await Fields.of(request), self._new_session(request)
        try:
            token, greeting = await self._browsers.log_in(session, fields.text("id"), fields.text("password"))
        finally:
            session.log_out()
        if earlier := token_of(request):
            await self._browsers.log_out(earlier)
        response = respond(request, self._assets, greeting) if wants_json(request) else see_other("/")
        secure = request.secure or request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(COOKIE, token, max_age=_COOKIE_KEPT_S, httponly=True, samesite="Strict", secure=secure)
        return response

    async def _log_out(self, request: web.Request) -> web.Response:
        require_intent(request)
        if token := token_of(request):
            await self._browsers.log_out(token)
        reply = Reply([Text("You are logged out. Your games are kept.")])
        response = respond(request, self._assets, reply) if wants_json(request) else see_other("/")
        response.del_cookie(COOKIE, httponly=True, samesite="Strict")
        return response

    async def _status(self, request: web.Request) -> web.Response:
        async with self._visit(request) as (session, _):
            return await self._respond(request, session, await controller.answer(session, "status"))

    async def _change(self, request: web.Request) -> web.Response:
        require_intent(request)
        line_for, shows_board = _CHANGES[request.path]
        fields = await Fields.of(request)
        async with self._visit(request) as (session, ticket):
            reply = await controller.answer(session, line_for(fields))
            await self._browsers.catch_up(session, ticket)
            if reply.bye:  # here there is no connection for `end` to close
                reply = controller.refuse(session, Refusal(Code.NO_GAME, "no game is running"))
            if shows_board and not (reply.refusal or wants_json(request)):
                return see_other(address_of(reply.front))
            return await self._respond(request, session, reply)

    async def _respond(self, request: web.Request, session: Session, reply: Reply) -> web.Response:
        if reply.refusal or not session.front or not wants_json(request):
            return respond(request, self._assets, reply)
        # A program keeps nothing between requests, so each answer holds the whole game.
        game = output.reply_object(await controller.answer(session, "board"), Style.PLAIN)
        return as_json((game if game["type"] == "ok" else {}) | output.reply_object(reply, Style.PLAIN))

    @contextlib.asynccontextmanager
    async def _visit(self, request: web.Request, game: int | None = None) -> AsyncIterator[tuple[Session, Ticket]]:
        session = self._new_session(request)
        async with self._browsers.turns[token_of(request)]:
            ticket = await require_ticket(self._browsers, request)
            try:
                await self._browsers.visit(session, ticket, game)
                yield session, ticket
            finally:
                session.log_out()

    def _new_session(self, request: web.Request) -> Session:
        return Session(self._hall, lambda event: None, request.remote or "")
