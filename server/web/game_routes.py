"""The routes for games. Each works on the game that it names, or else on the one that the cookie has in front."""

import contextlib
from collections.abc import Mapping
from functools import partial

from aiohttp import web

from server.console import output
from server.console.messages import Reply
from server.console.refusals import FAILURES, Failures
from server.games.interface import Game
from server.games.refusal import Refusal
from server.games.views import Style
from server.http.connections import ARRIVED_MS
from server.http.fields import Fields
from server.play.games import Games
from server.play.people.browsers import Browsers
from server.play.people.limits import AdmissionControl
from server.play.people.presence import Presence
from server.web.answers import address_of, as_json, respond, see_other, wants_json
from server.web.assets import Assets
from server.web.game_calls import Call, GameCalls, Work
from server.web.guards import require_intent
from server.web.login_routes import require_login, token_of


class GameRoutes:
    def __init__(
        self,
        calls: GameCalls,
        kinds: Mapping[str, type[Game]],
        games: Games,
        browsers: Browsers,
        presence: Presence,
        admission: AdmissionControl,
        assets: Assets,
    ) -> None:
        self._calls = calls
        self._kinds = kinds
        self._games = games
        self._browsers = browsers
        self._presence = presence
        self._admission = admission
        self._assets = assets
        self._failures = Failures()

    def table(self) -> list[web.RouteDef]:
        calls = self._calls
        routes = [web.get("/", self._home), *(web.get(f"/{kind}", partial(self._page, kind)) for kind in self._kinds)]
        routes += [route("/status", partial(self._answer, calls.status)) for route in (web.get, web.post)]
        routes.append(web.post("/move", partial(self._change, calls.move, True)))
        # Each with whether a browser then goes on to the board.
        changes = [("/start", calls.start, True), ("/load", calls.load, True)]
        changes += [("/end", calls.end, False), ("/save", calls.save, False)]
        for path, work, to_the_board in changes:
            handler = partial(self._change, work, to_the_board)
            routes += [web.post(path, handler), web.get(path, handler, allow_head=False)]
        return routes

    async def _home(self, request: web.Request) -> web.Response:
        if not wants_json(request):
            return self._assets.page(request, "home")
        return await self._answer(self._calls.list_games, request)

    async def _page(self, kind: str, request: web.Request) -> web.Response:
        """The page is the same for everyone, since a link from another site comes without the cookie."""
        if not wants_json(request) and kind in self._assets.page_names:
            return self._assets.page(request, kind)
        return await self._answer(partial(self._calls.board, kind), request)

    async def _change(self, work: Work, to_the_board: bool, request: web.Request) -> web.Response:
        require_intent(request)
        return await self._answer(work, request, to_the_board=to_the_board)

    async def _answer(self, work: Work, request: web.Request, *, to_the_board: bool = False) -> web.Response:
        fields = await Fields.of(request)
        named = None if request.path == "/load" else fields.number("game")  # there it may be a name
        async with self._browsers.locks[token_of(request)]:
            browser = await require_login(self._browsers, request)
            async with self._admission.turn_of(browser.account.user.id):
                with self._presence.request(browser.account, request.remote or "") as actor:
                    call = Call(actor, browser, fields, request[ARRIVED_MS])
                    reply = await self._run(work, call, named)
                    if wants_json(request) and not reply.refusal:
                        return as_json(await self._with_the_board(call, reply))
        reply.front = reply.front or (call.game.ref if call.game else None)
        if to_the_board and not reply.refusal:
            return see_other(address_of(reply.front))
        return respond(request, self._assets, reply)

    async def _run(self, work: Work, call: Call, named: int | None) -> Reply:
        try:
            if work != self._calls.move:
                self._admission.admit_reads()
            if front := call.browser.account.front:
                call.actor.note_side(*front)
            if (game := call.browser.front if named is None else named) is not None:
                # The cookie's game may be gone or damaged, which must not stand in the way of starting another.
                with contextlib.suppress(Refusal) if named is None else contextlib.nullcontext():
                    call.game, _ = await self._games.open(call.actor, game)
                    if work != self._calls.move:  # a program that polls while its clock runs has not left
                        await self._games.attend_briefly(call.actor, game, only_on_the_clock=True)
            reply = await work(call)
        except Exception as error:
            refusal = self._failures.refusal_for(error)
            self._admission.refusals[refusal.code] += 1
            reply = Reply(refusal=refusal)
        return reply

    async def _with_the_board(self, call: Call, reply: Reply) -> dict[str, object]:
        """A program keeps nothing between requests, so each answer holds the board too, unless that has moved on."""
        answer = output.reply_object(reply, Style.PLAIN)
        with contextlib.suppress(*FAILURES):
            board = await self._calls.board(None, call)
            if reply.front in (None, board.front):
                return output.reply_object(board, Style.PLAIN) | answer
        return answer
