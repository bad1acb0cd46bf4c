"""A teacher's board from a file of PGN, and as one."""

from aiohttp import web

from server.console.messages import Reply
from server.games.pack_files import require_upload_within
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.games.views import Worded
from server.http.fields import Fields, encoding_in, malformed, read_file
from server.play.people.roles import Roles
from server.protocol.demos import LARGEST_FILE, DemoHandlers
from server.protocol.playing import Play
from server.web.answers import as_download, as_json
from server.web.callers import Callers
from server.web.guards import require_intent
from server.words import tr

_ARRIVES_WITHIN_S = 120
_NOTHING = tr("That file has no game or position that can be used. Nothing was stored.")


class DemoRoutes:
    def __init__(self, callers: Callers, roles: Roles, demos: DemoHandlers) -> None:
        self._callers = callers
        self._roles = roles
        self._demos = demos

    def table(self) -> list[web.RouteDef]:
        return [web.post("/demo.pgn", self._upload), web.get("/demo.pgn", self._download)]

    async def _upload(self, request: web.Request) -> web.Response:
        require_intent(request)
        async with self._callers.of(request) as caller:
            await self._roles.require_staff(caller.actor)
            require_upload_within(LARGEST_FILE, request.content_length or 0)
            data = await read_file(request, LARGEST_FILE, _ARRIVES_WITHIN_S)
            name = printable(Fields(request.query).text("name"))
            opened = await self._demos.open_file(caller, data, encoding_in(request), name)
        refusal = None if opened.game else Refusal(Code.BAD_ARGUMENT, _NOTHING, "nothing-kept")
        return as_json(request, Reply([Worded(opened, lambda _: ())], refusal=refusal), status=400 if refusal else 200)

    async def _download(self, request: web.Request) -> web.Response:
        if (game := (await Fields.of(request)).number("game")) is None:
            raise malformed("`game` is missing")
        async with self._callers.of(request) as caller:
            pgn = (await caller.call(Play(game, "pgn"))).views[0].fields()["pgn"]
        return as_download(str(pgn).encode(), f"board-{game}.pgn")
