"""Logging a browser in and out."""

from aiohttp import web

from server.console.commands.login import Welcome
from server.console.messages import Reply
from server.console.views import said
from server.games.text import printable
from server.games.views import Text
from server.http.fields import Fields
from server.play.people.accounts import Accounts, read_user
from server.play.people.browsers import Browsers, new_mark
from server.play.people.guesses import Origin
from server.protocol.logins import LoggedIn, resumed
from server.protocol.records import NoteActivity
from server.web.answers import respond, see_other, wants_json
from server.web.assets import Assets
from server.web.callers import Callers
from server.web.cookies import COOKIE, MARK_COOKIE, mark_of, set_cookie, token_of
from server.web.guards import require_intent
from server.web.readers import IDS_LANGUAGE
from server.words import tr


class LoginRoutes:
    def __init__(
        self, callers: Callers, accounts: Accounts, browsers: Browsers, welcome: Welcome, assets: Assets
    ) -> None:
        self._callers = callers
        self._accounts = accounts
        self._browsers = browsers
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
        with self._callers.logged_in(account, request) as caller:
            account = await self._accounts.reread(caller.actor)
            request[IDS_LANGUAGE] = account.language or ""
            token = await self._browsers.log_in(account, mark)
            await caller.call(NoteActivity())
            if is_new:
                greeting = self._welcome.newcomer(caller.actor)
            else:
                found = await resumed(caller.bring_to_front, account.front and account.front.game)
                greeting = await self._welcome.game(caller, account, await self._welcome.news(caller, account), found)
            greeting.views = [*greeting.views, said(LoggedIn(is_new, bool(account.password_hash)))]
        if earlier := token_of(request):
            await self._browsers.log_out(earlier)
        response = respond(request, self._assets, greeting) if wants_json(request) else see_other("/")
        set_cookie(request, response, COOKIE, token)
        return response

    async def _log_out(self, request: web.Request) -> web.Response:
        require_intent(request)
        if token := token_of(request):
            await self._browsers.log_out(token)
        reply = Reply([Text(tr("You are logged out. Your games are kept."))])
        response = respond(request, self._assets, reply) if wants_json(request) else see_other("/")
        response.del_cookie(COOKIE, httponly=True, samesite="Strict")
        if mark := mark_of(request):
            set_cookie(request, response, MARK_COOKIE, mark)
        return response
