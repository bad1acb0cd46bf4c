"""The API as the web server mounts it."""

from aiohttp import web

from server.games.chess.game import ChessGame
from server.lichess import cors
from server.lichess.answers import failure
from server.lichess.challenge_routes import ChallengeRoutes
from server.lichess.clients import Clients
from server.lichess.event_stream import EventStreams
from server.lichess.export_routes import ExportRoutes
from server.lichess.finder import Finder
from server.lichess.game_routes import GameRoutes
from server.lichess.people import People
from server.lichess.user_routes import UserRoutes
from server.play.app import App


class LichessApi:
    prefixes: tuple[str, ...] = ("/api/", "/game/export/")

    def __init__(self, core: App, public_url: str | None = None) -> None:
        clients = Clients(core.tokens, core.accounts, core.presence, core.admission)
        finder, chance = Finder(core.library, core.player_lists, core.games), core.supplies[ChessGame.kind].chance
        people = People(core.player_lists, public_url)
        events = EventStreams(core.games, core.lobby, people, finder)
        self.routes = cors.with_preflights(
            [
                *GameRoutes(clients, core.games, core.chat, finder, core.now_ms).table(),
                web.get("/api/stream/event", clients.stream(events.open), allow_head=False),
                *ChallengeRoutes(clients, core.lobby, core.computer, core.games, people, finder, chance).table(),
                *UserRoutes(clients, core.tokens, core.player_lists, people, core.presence).table(),
                *ExportRoutes(clients, core.games, core.library, core.player_lists, finder).table(),
            ]
        )
        self._clients = clients
        core.tasks.start(clients.keep_alive())

    def knows(self, request: web.Request) -> bool:
        return self._clients.knows(request)

    def failure(self, error: Exception) -> web.Response:
        return failure(error)

    def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        cors.allow_other_sites(request, response)

    def close(self) -> None:
        self._clients.close()
