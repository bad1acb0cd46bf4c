"""Lists and records of games."""

import asyncio
import contextlib
import math
from typing import NamedTuple

from aiohttp import web

from infra.sql import StorageError
from server.games.refusal import Refusal
from server.games.text import printable
from server.http.fields import Fields
from server.lichess import games
from server.lichess.answers import as_json
from server.lichess.clients import Clients
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.stream import NDJSON, line_of
from server.lichess.terms import read_number, read_truth
from server.play.denials import Denial, Why
from server.play.directory import Directory
from server.play.games import Games
from server.play.library import Library
from server.play.people.accounts import read_user
from server.play.people.actor import Actor

_PGN = "application/x-chess-pgn"
_PLAYING_LISTED = 50
_STALLED_S = 30


class _Form(NamedTuple):
    is_json: bool
    with_pgn: bool  # inside the JSON


class ExportRoutes:
    def __init__(self, clients: Clients, games: Games, library: Library, directory: Directory, finder: Finder) -> None:
        self._clients = clients
        self._games = games
        self._library = library
        self._directory = directory
        self._finder = finder

    def table(self) -> list[web.RouteDef]:
        route = self._clients.route
        return [
            web.get("/api/account/playing", route(self._playing)),
            web.get("/game/export/{id}", route(self._one)),
            web.get("/api/games/user/{name}", route(self._of_a_user), allow_head=False),
        ]

    async def _playing(self, actor: Actor, request: web.Request) -> web.Response:
        most, playing = read_number(await Fields.of(request), "nb") or _PLAYING_LISTED, list[object]()
        for number in await self._finder.unfinished(actor):
            with contextlib.suppress(Refusal):  # it is damaged, or not for Lichess's clients
                game = Seen.of(await self._games.look(actor, number, games.outline))
                if not (game.match.over or game.match.adjourned):
                    playing.append(games.summary(game, await self._finder.ratings(actor, game.match.info)))
            if len(playing) >= most:
                break
        return as_json({"nowPlaying": playing})

    async def _one(self, actor: Actor, request: web.Request) -> web.Response:
        form = _form_wanted(request)
        record = await self._record(actor, form, await self._finder.number(request.match_info["id"]))
        return web.Response(body=record, content_type="application/json" if form.is_json else _PGN, charset="utf-8")

    async def _of_a_user(self, actor: Actor, request: web.Request) -> web.StreamResponse:
        fields, user = await Fields.of(request), read_user(printable(request.match_info["name"]))
        most, since, until = (read_number(fields, name) for name in ("max", "since", "until"))
        if not await self._directory.people(actor, [user.id]):
            raise Denial(Why.NO_SUCH_ID, name=user.name)
        form = _form_wanted(request)
        kind, left = NDJSON if form.is_json else _PGN, math.inf if most is None else most
        await (response := web.StreamResponse(headers={"Content-Type": f"{kind}; charset=utf-8"})).prepare(request)
        try:
            async for number in self._directory.finished_games(
                user.id, range(int(since or 0), int(until or 2**53) + 1)
            ):
                if left < 1:
                    break
                with contextlib.suppress(Refusal):
                    await asyncio.wait_for(response.write(await self._record(actor, form, number)), _STALLED_S)
                    left -= 1
        except (ConnectionError, StorageError, TimeoutError):
            if request.transport:
                request.transport.abort()  # or some of the games would pass for all of them
        return response

    async def _record(self, actor: Actor, form: _Form, number: int) -> bytes:
        game = Seen.of(await self._games.look(actor, number, games.written_out))
        if not form.is_json:
            return f"{game.details['pgn']}\n\n".encode()  # berserk parts games at two blank lines
        ratings = await self._finder.ratings(actor, game.match.info)
        record = games.exported(game, ratings, await self._library.last_step_ms(number))
        return line_of(record | {"pgn": game.details["pgn"]} if form.with_pgn else record)


def _form_wanted(request: web.Request) -> _Form:
    with_pgn = read_truth(request.query.get("pgnInJson", ""), "pgnInJson")
    return _Form("json" in request.headers.get("Accept", ""), with_pgn)
