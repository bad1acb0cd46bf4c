"""The routes for games. Each works on the game that it names, or else on the one that the cookie has in front."""

import contextlib
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from aiohttp import web

from server.console import views
from server.console.commands.club import unfinished_games
from server.console.messages import Reply
from server.games.actions import End
from server.games.interface import Game
from server.games.refusal import Code, Refusal, shortened
from server.games.text import printable
from server.http.fields import Fields
from server.play.events import Stepped
from server.play.games import Games
from server.play.people.browsers import Browsers
from server.play.people.limits import AdmissionControl
from server.play.reasons import Reason
from server.protocol.caller import Caller
from server.protocol.failures import FAILURES, Failures
from server.protocol.playing import Act, Play, Show
from server.protocol.saved_games import Load, Save
from server.protocol.starting import Asked, Start
from server.web.answers import address_of, as_json, respond, see_other, wants_json
from server.web.assets import Assets
from server.web.callers import Callers, RouteCaller
from server.web.cookies import login_for_a_page, token_of
from server.web.guards import require_intent
from server.words import tr

_ONE_WORD = re.compile(r"[A-Za-z0-9]+")

Work = Callable[[Caller, Fields], Awaitable[Reply | Stepped]]


def _game(caller: Caller, kind: str | None = None) -> int:
    if (game := caller.game) is None:
        raise Reason.NO_FRONT.refusal()
    if kind not in (None, game.rules.kind, game.rules.page):
        raise Refusal(Code.NO_GAME, tr("Game {game} is no game of {kind}.", game=game.number, kind=kind), "other-kind")
    return game.number


async def _board(kind: str | None, caller: Caller, fields: Fields | None = None) -> Reply:
    return views.board(await caller.call(Show(_game(caller, kind))))


async def _list_games(caller: Caller, fields: Fields) -> Reply:
    return Reply([await unfinished_games(caller)])


async def _status(caller: Caller, fields: Fields) -> Reply:
    return views.status(await caller.call(Show(_game(caller), "status")))


async def _start(caller: Caller, fields: Fields) -> Reply:
    if isinstance(begun := await caller.call(Start()), Asked):
        raise Refusal(Code.NOT_ALLOWED, tr("That game asks questions first, so start it over the WebSocket."), "asks")
    return views.brought(begun)


async def _move(caller: Caller, fields: Fields) -> Stepped:
    words = [fields.required("source"), fields.required("target"), fields.text("promotion").strip()]
    for word in words:
        if word and not _ONE_WORD.fullmatch(word):
            message = tr('"{word}" is neither a square nor a piece.', word=shortened(printable(word)))
            raise Refusal(Code.BAD_ARGUMENT, message, "unreadable-move")
    return await caller.call(Play(_game(caller, "chess"), "move", " ".join(words).strip(), fields.number("step")))


async def _end(caller: Caller, fields: Fields) -> Stepped:
    return await caller.call(Act(_game(caller), End(), fields.number("step")))


async def _save(caller: Caller, fields: Fields) -> Reply:
    return views.saved(await caller.call(Save(game := _game(caller), printable(fields.text("name")))), game)


async def _load(caller: Caller, fields: Fields) -> Reply:
    return views.brought(await caller.call(Load(printable(fields.required("game", or_number=True)))))


class GameRoutes:
    def __init__(
        self,
        callers: Callers,
        kinds: Mapping[str, type[Game]],
        games: Games,
        browsers: Browsers,
        admission: AdmissionControl,
        assets: Assets,
    ) -> None:
        self._callers = callers
        self._kinds = kinds
        self._games = games
        self._browsers = browsers
        self._admission = admission
        self._assets = assets
        self._failures = Failures()

    def table(self) -> list[web.RouteDef]:
        routes = [web.get("/", self._home), *(web.get(f"/{kind}", partial(self._page, kind)) for kind in self._kinds)]
        routes += [route("/status", partial(self._answer, _status)) for route in (web.get, web.post)]
        routes.append(web.post("/move", partial(self._change, _move, True)))
        # Each with whether a browser then goes on to the board.
        changes: list[tuple[str, Work, bool]] = [("/start", _start, True), ("/load", _load, True)]
        for path, work, to_the_board in [*changes, ("/end", _end, False), ("/save", _save, False)]:
            handler = partial(self._change, work, to_the_board)
            routes += [web.post(path, handler), web.get(path, handler, allow_head=False)]
        return routes

    async def _home(self, request: web.Request) -> web.Response:
        if not wants_json(request):
            login = await login_for_a_page(self._browsers, request)
            return self._assets.page(request, "simple" if login and login.account.has_simple_home else "home")
        return await self._answer(_list_games, request)

    async def _page(self, kind: str, request: web.Request) -> web.Response:
        if not wants_json(request) and (page := self._kinds[kind].page or kind) in self._assets.page_names:
            await login_for_a_page(self._browsers, request)
            return self._assets.page(request, page)
        return await self._answer(partial(_board, kind), request)

    async def _change(self, work: Work, to_the_board: bool, request: web.Request) -> web.Response:
        require_intent(request)
        return await self._answer(work, request, to_the_board=to_the_board)

    async def _answer(self, work: Work, request: web.Request, *, to_the_board: bool = False) -> web.Response:
        fields = await Fields.of(request)
        named = None if work is _load else fields.number("game")  # there it may be a name
        async with self._browsers.locks[token_of(request)], self._callers.of(request) as caller:
            try:
                await self._find_front(caller, named, is_move=work is _move)
                reply = await self._run(work, caller, fields)
            except Exception as error:
                reply = Reply(refusal=(refusal := self._failures.refusal_for(error)))
                self._admission.refusals[refusal.code] += 1
            if wants_json(request) and not reply.refusal:
                return as_json(request, await _board_beside(caller, reply) or {}, reply)
        reply.front = reply.front or (caller.game.ref if caller.game else None)
        if to_the_board and not reply.refusal:
            return see_other(address_of(reply.front))
        return respond(request, self._assets, reply)

    async def _find_front(self, caller: RouteCaller, named: int | None, *, is_move: bool) -> None:
        assert caller.browser
        if front := caller.browser.account.front:
            caller.actor.note_side(*front)
        if (game := caller.browser.front if named is None else named) is not None:
            # The cookie's game may be gone or damaged, which must not stand in the way of starting another.
            with contextlib.suppress(Refusal) if named is None else contextlib.nullcontext():
                caller.front, _ = await self._games.open(caller.actor, game)
                if not is_move:  # a program that polls while its clock runs has not left
                    await self._games.attend_briefly(caller.actor, game, only_on_the_clock=True)

    async def _run(self, work: Work, caller: Caller, fields: Fields) -> Reply:
        if isinstance(outcome := await work(caller, fields), Reply):
            return outcome
        with contextlib.suppress(*FAILURES):  # the step is stored, and its answer must say so
            await self._games.attend_briefly(caller.actor, outcome.game.number)
        return Reply(views.step(outcome, outcome.side), outcome.game)


async def _board_beside(caller: Caller, reply: Reply) -> Reply | None:
    """A program keeps nothing between requests, so each answer holds the board too, unless that has moved on."""
    with contextlib.suppress(*FAILURES):
        board = await _board(None, caller)
        if reply.front in (None, board.front):
            return board
    return None
