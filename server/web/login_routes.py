"""Logging a browser in and out, and finding the login that a request's cookie stands for."""

from collections.abc import Sequence

from aiohttp import web

from server.console import views
from server.console.commands.login import Welcome
from server.console.messages import Reply
from server.games.text import printable
from server.games.views import Text, View
from server.http.fields import Fields
from server.play.games import Games
from server.play.people.accounts import Accounts, read_user
from server.play.people.browsers import BrowserLogin, Browsers, mark_in, new_mark
from server.play.people.guesses import Origin
from server.play.people.presence import Presence
from server.web.answers import NotLoggedIn, respond, see_other, wants_json
from server.web.assets import Assets
from server.web.guards import require_intent

COOKIE = "adjourn"
_MARK_COOKIE = "adjourn-browser"  # keeps the mark, with which a token begins, past a logout
# The server forgets a cookie much sooner unless it is used.
_COOKIE_KEPT_S = 365 * 24 * 3600


def token_of(request: web.Request) -> str:
    return request.cookies.get(COOKIE, "")


def mark_of(request: web.Request) -> str:
    return mark_in(token_of(request)) or mark_in(request.cookies.get(_MARK_COOKIE, ""))


async def require_login(browsers: Browsers, request: web.Request) -> BrowserLogin:
    if (login := await browsers.check(token_of(request))) is None:
        raise NotLoggedIn
    return login


class LoginRoutes:
    def __init__(
        self, accounts: Accounts, browsers: Browsers, presence: Presence, games: Games, welcome: Welcome, assets: Assets
    ) -> None:
        self._accounts = accounts
        self._browsers = browsers
        self._presence = presence
        self._games = games
        self._welcome = welcome
        self._assets = assets

    def table(self) -> list[web.RouteDef]:
        return [web.post("/login", self._log_in), web.post("/logout", self._log_out)]

    async def _log_in(self, request: web.Request) -> web.Response:
        require_intent(request)
        fields, address = await Fields.of(request), request.remote or ""
        user, password = read_user(printable(fields.text("id")).strip()), fields.text("password")
        account, is_new = await self._accounts.find_or_add(user, address)
        mark = mark_of(request) or new_mark()
        if account.password_hash:
            account = await self._accounts.check_password(
                account.user.id, password, Origin(address, mark), lambda: request.transport is not None
            )
        greeting = Reply()
        with self._presence.request(account, address) as actor:

            async def show(game: int) -> Sequence[View]:
                snapshot = await self._games.look(actor, game)
                greeting.front = snapshot.game
                return views.shown(snapshot)

            account = await self._accounts.reread(actor)
            token = await self._browsers.log_in(account, mark)
            welcome = self._welcome.newcomer(actor) if is_new else await self._welcome.back(actor, account, show)
            # From these a page can tell that the password it was given went unused.
            greeting.views = [*welcome, Text(new_id=is_new, has_password=bool(account.password_hash))]
        if earlier := token_of(request):
            await self._browsers.log_out(earlier)
        response = respond(request, self._assets, greeting) if wants_json(request) else see_other("/")
        _set_cookie(request, response, COOKIE, token)
        return response

    async def _log_out(self, request: web.Request) -> web.Response:
        require_intent(request)
        if token := token_of(request):
            await self._browsers.log_out(token)
        reply = Reply([Text("You are logged out. Your games are kept.")])
        response = respond(request, self._assets, reply) if wants_json(request) else see_other("/")
        response.del_cookie(COOKIE, httponly=True, samesite="Strict")
        if mark := mark_of(request):
            _set_cookie(request, response, _MARK_COOKIE, mark)
        return response


def _set_cookie(request: web.Request, response: web.Response, name: str, value: str) -> None:
    secure = request.secure or request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(name, value, max_age=_COOKIE_KEPT_S, httponly=True, samesite="Strict", secure=secure)
