"""`/ID` and `/ID/COLOUR`, the links that Lichess's clients print for a game or a challenge."""

from aiohttp import web

from server.play.library import Library
from server.web.answers import see_other
from server.web.callers import Callers

_ID = "{id:(?=[a-z]*[0-9])[0-9a-z]{8}}"  # the digit tells it from a page's name


class LinkRoutes:
    def __init__(self, callers: Callers, library: Library) -> None:
        self._callers = callers
        self._library = library

    def table(self) -> list[web.RouteDef]:
        return [web.get(f"/{_ID}", self._follow), web.get(f"/{_ID}/{{colour:white|black}}", self._follow)]

    async def _follow(self, request: web.Request) -> web.Response:
        """A challenge that has not become a game is on the home page."""
        async with self._callers.of(request):
            game = await self._library.by_public_id(request.match_info["id"])
        return see_other("/" if game is None else f"/chess?game={game}")
