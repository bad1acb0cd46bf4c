"""Playing a game. The routes for boards and for bots do the same."""

import contextlib
import re
from collections.abc import Callable
from functools import partial

from aiohttp import web

from infra.sql import StorageError
from server.games.actions import Abort, Accept, Action, ClaimWin, Decline, Offer, Play, Propose, Resign
from server.games.chess.base import MOVE
from server.games.refusal import Refusal, quoted
from server.games.text import printable
from server.http.connections import ARRIVED_MS
from server.lichess.answers import as_json, bad, no_such_game, ok
from server.lichess.clients import Clients
from server.lichess.finder import Finder
from server.lichess.game_stream import open_game_stream
from server.lichess.parameters import Parameters, read_truth
from server.lichess.terms import is_served
from server.play.chat import Chat, checked_text
from server.play.games import Games
from server.play.live.game import Committed
from server.play.people.actor import Actor

_UCI = re.compile("[a-h][1-8][a-h][1-8][qrbn]?")
_ACTIONS = {"abort": Abort(), "resign": Resign(), "claim-victory": ClaimWin(), "claim-draw": ClaimWin(only_a_draw=True)}


class GameRoutes:
    def __init__(self, clients: Clients, games: Games, chat: Chat, finder: Finder, now_ms: Callable[[], int]) -> None:
        self._clients = clients
        self._games = games
        self._chat = chat
        self._finder = finder
        self._now_ms = now_ms

    def table(self) -> list[web.RouteDef]:
        route, routes = self._clients.route, []
        stream = self._clients.stream(partial(open_game_stream, self._games, self._finder, self._now_ms))
        for root in ("/api/board/game", "/api/bot/game"):
            routes += [
                web.post(f"{root}/{{id}}/move/{{move}}", route(self._move, "offeringDraw")),
                web.get(f"{root}/stream/{{id}}", stream, allow_head=False),
                web.post(f"{root}/{{id}}/chat", route(self._say, "room", "text")),
                web.get(f"{root}/{{id}}/chat", route(self._talk)),
                web.post(f"{root}/{{id}}/{{offer:draw|takeback}}/{{answer}}", route(self._answer)),
                # berserk ends some of these with a slash.
                web.post(f"{root}/{{id}}/{{action:{'|'.join(_ACTIONS)}}}{{slash:/?}}", route(self._act)),
            ]
        return routes

    async def _move(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        game, side = await self._own_game(actor, request)
        if not _UCI.fullmatch(move := request.match_info["move"].lower()):
            raise bad(f"{quoted(printable(move))} is no move in UCI, such as e2e4")
        with_a_draw = given.truth("offeringDraw")
        # The move would make the opponent's offer lapse, so an offer with it is an acceptance.
        if with_a_draw and game.match and Offer.DRAW in game.match.offers_to(side):
            with contextlib.suppress(Refusal):
                return await self._do(actor, request, game, Accept(Offer.DRAW))
        await self._do(actor, request, game, Play(MOVE, move))
        if with_a_draw:
            with contextlib.suppress(Refusal, StorageError):  # the move is stored, and the answer must say so
                await self._games.act(actor, game.number, Propose(Offer.DRAW))
        return ok()

    async def _act(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        game, _ = await self._own_game(actor, request)
        return await self._do(actor, request, game, _ACTIONS[request.match_info["action"]])

    async def _answer(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        (game, _), offer = await self._own_game(actor, request), Offer(request.match_info["offer"])
        try:
            is_yes = read_truth(request.match_info["answer"], "the answer")
            return await self._do(actor, request, game, Propose(offer) if is_yes else Decline(offer))
        except Refusal as refusal:
            if refusal.reason != "offer-gone":
                raise
        return ok()

    async def _say(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        """What may not be said is dropped, since lichess-bot does not play on if its greeting is refused."""
        game, _ = await self._own_game(actor, request)
        text, room = checked_text(printable(given.word("text"))), given.choice("room", ("player", "spectator"))
        if self._chat.is_on and room != "spectator":  # an organiser's token is no exception
            with contextlib.suppress(Refusal):
                await self._chat.say(actor, game.number, text)
        return ok()

    async def _talk(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        game, _ = await self._own_game(actor, request)
        lines, more = await self._chat.history(actor, game.number) if game.between_two else ([], False)
        while more:
            older, more = await self._chat.history(actor, game.number, before=lines[0].number)
            lines = older + lines
        return as_json([{"text": each.text, "user": each.name} for each in lines])

    async def _do(self, actor: Actor, request: web.Request, game: Committed, action: Action) -> web.Response:
        await self._games.act(actor, game.number, action, None, request[ARRIVED_MS])
        return ok()

    async def _own_game(self, actor: Actor, request: web.Request) -> tuple[Committed, int]:
        game, side = await self._games.open(actor, await self._finder.number(request.match_info["id"]))
        if side is None or not (game.match and is_served(game.match.info.terms)):
            raise no_such_game()
        return game, side
