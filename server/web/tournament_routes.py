"""A tournament's files, as `/tournament.trf?number=3`."""

from functools import partial

from aiohttp import web

from server.console.tournament_files import FORMATS, exported
from server.games.refusal import Code, Refusal
from server.http.fields import Fields
from server.play.archive import Archive
from server.play.tournaments.service import Tournaments
from server.web.answers import as_download
from server.web.callers import Callers
from server.web.spreadsheets import spreadsheet_of
from server.words import tr


class TournamentRoutes:
    def __init__(self, callers: Callers, tournaments: Tournaments, archive: Archive) -> None:
        self._callers = callers
        self._tournaments = tournaments
        self._archive = archive

    def table(self) -> list[web.RouteDef]:
        return [web.get(f"/tournament.{each}", partial(self._download, each), allow_head=False) for each in FORMATS]

    async def _download(self, file_format: str, request: web.Request) -> web.Response:
        if (number := (await Fields.of(request)).number("number")) is None:
            raise Refusal(Code.BAD_ARGUMENT, tr("The address names no tournament."), "usage")
        async with self._callers.of(request) as caller:
            actor = caller.actor
            standings, body = await self._tournaments.standings(number), bytearray()
            async for piece in exported(standings, file_format, self._archive, actor.user.id, spreadsheet_of(request)):
                body += piece
                if request.transport is None:
                    raise ConnectionResetError
        return as_download(bytes(body), f"tournament-{number}.{file_format}")
