"""Lists and records of games."""

import asyncio
import contextlib
import math
from functools import partial

from aiohttp import HttpVersion11, web

from infra.sql import StorageError
from server.games.match.state import Pause
from server.games.refusal import Refusal
from server.games.text import printable
from server.http.resets import reset_unless_whole
from server.lichess import games, terms
from server.lichess.answers import as_json, bad
from server.lichess.clients import Clients
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.parameters import Parameters
from server.lichess.records import OF_A_FILTER, OF_A_FORM, Filter, Form
from server.lichess.stream import NDJSON, line_of
from server.play.games import Games
from server.play.library import Library
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.play.player_lists import PlayerLists
from server.play.reasons import Reason

_PGN = "application/x-chess-pgn"
_PLAYING_LISTED = 50
_STALLED_S = 30


class ExportRoutes:
    def __init__(
        self, clients: Clients, games: Games, library: Library, player_lists: PlayerLists, finder: Finder
    ) -> None:
        self._clients = clients
        self._games = games
        self._library = library
        self._player_lists = player_lists
        self._finder = finder

    def table(self) -> list[web.RouteDef]:
        route = self._clients.route
        return [
            web.get("/api/account/playing", route(self._playing, "nb")),
            web.get("/game/export/{id}", route(self._one, *OF_A_FORM)),
            web.get(
                "/api/games/user/{name}", route(self._of_a_user, "max", *OF_A_FILTER, *OF_A_FORM), allow_head=False
            ),
        ]

    async def _playing(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        """Those that wait for the actor come first. The others are read only as far as they are listed."""
        most = _PLAYING_LISTED if (asked := given.count("nb")) is None else asked
        playing: list[Seen] = []
        for each in sorted(await self._finder.unfinished(actor), key=lambda each: each.my_turn is False):
            if each.my_turn is False and len(playing) > most:
                break
            with contextlib.suppress(Refusal):  # it is damaged, or not for Lichess's clients
                game = Seen.of(await self._games.look(actor, each.number, games.outline))
                if not (game.match.over or Pause.ADJOURNED in game.match.pauses):
                    playing.append(game)
        playing.sort(key=lambda game: not game.is_my_turn)
        listed = [games.summary(game, await self._finder.ratings(actor, game)) for game in playing[:most]]
        my_turns = sum(game.is_my_turn for game in playing)
        return as_json({"nowPlaying": listed, "nbMyTurn": my_turns, "more": len(playing) > most})

    async def _one(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        form = Form.read(request, given)
        record = await self._record(actor, form, await self._finder.number(request.match_info["id"]))
        return web.Response(body=record, content_type="application/json" if form.is_json else _PGN, charset="utf-8")

    async def _of_a_user(self, actor: Actor, request: web.Request, given: Parameters) -> web.StreamResponse:
        user = read_user(printable(request.match_info["name"]))
        form, wanted, most = Form.read(request, given), Filter.read(given), given.count("max")
        opponent = wanted.selection.opponent
        known = await self._player_lists.people(actor, [user.id, opponent or user.id])
        if user.id not in known:
            raise Reason.NO_SUCH_ID.refusal(name=user.name)
        if opponent and opponent not in known:
            raise bad(f"vs names no user: {opponent}")
        if (transport := request.transport) is None:
            raise ConnectionResetError
        response = web.StreamResponse(headers={"Content-Type": f"{NDJSON if form.is_json else _PGN}; charset=utf-8"})
        try:
            async with reset_unless_whole(transport, _STALLED_S):
                await response.prepare(request)
                is_whole = await self._send(response, actor, user.id, form, wanted, math.inf if most is None else most)
                if not is_whole and request.version < HttpVersion11:
                    transport.abort()
            if not is_whole:
                transport.close()  # before the last chunk, so the sound games arrive, and do not pass for all
        except (ConnectionError, StorageError, TimeoutError):
            transport.abort()
        return response

    async def _send(
        self, response: web.StreamResponse, actor: Actor, user_id: str, form: Form, wanted: Filter, left: float
    ) -> bool:
        """False if a game is missing, because it could not be replayed."""
        is_whole = True
        async for number, setup in self._player_lists.games_of(user_id, wanted.selection):
            if left < 1:
                break
            if (played := terms.of_setup(setup)) and not wanted.admits(played):
                continue
            try:
                await asyncio.wait_for(response.write(await self._record(actor, form, number)), _STALLED_S)
                left -= 1
            except Refusal as refusal:
                is_whole = is_whole and not _spoils_an_export(refusal)
        return is_whole

    async def _record(self, actor: Actor, form: Form, number: int) -> bytes:
        view = partial(games.written_out, clocks=form.clocks is not False)
        game = Seen.of(await self._games.look(actor, number, view))
        if not form.is_json:
            return f"{form.pgn(game)}\n\n".encode()  # berserk parts games at two blank lines
        ratings = await self._finder.ratings(actor, game)
        return line_of(games.exported(game, ratings, await self._library.last_step_ms(number)) | form.fields(game))


def _spoils_an_export(refusal: Refusal) -> bool:
    """Not if the game has just been deleted, or is not for Lichess's clients."""
    return refusal.reason not in (None, Reason.NO_SUCH_GAME.word, Reason.GAME_DELETED.word)
