"""Builds the handlers of every area, and what all sessions share."""

from server.play.app import App
from server.protocol import chess, club, lessons, lobby, members, solo, teaching, tournaments
from server.protocol.account import AccountHandlers
from server.protocol.feeds import Feeds
from server.protocol.fronts import Fronts
from server.protocol.handlers import Handlers
from server.protocol.keeping import KeepingHandlers
from server.protocol.logins import Logins
from server.protocol.playing import PlayingHandlers
from server.protocol.runs import Runs
from server.protocol.session import Shared
from server.protocol.starting import StartingHandlers
from server.protocol.talk import TalkHandlers
from server.words import Language


class Edge:
    def __init__(self, app: App, language: Language) -> None:
        self.language = language
        self.admission = app.admission
        self.fronts = fronts = Fronts(app.games, app.accounts, app.browsers, app.tasks)
        starting = StartingHandlers(app.kinds, app.packs, app.starter, app.computer, app.games)
        self.runs = runs = Runs(app.homework, app.games, starting, fronts)
        self.logins = Logins(app.accounts, app.presence, app.browsers, app.admission, app.games, runs)
        self.feeds = Feeds(app.hub, app.presence, app.tasks)
        areas = [
            starting,
            runs,
            PlayingHandlers(app.games, runs),
            KeepingHandlers(app.kinds, app.packs, app.library, app.games, app.accounts, fronts),
            AccountHandlers(app.accounts, app.browsers, app.tokens, app.hub),
            TalkHandlers(app.chat, app.safety),
            *chess.handlers(app, starting),
            *solo.handlers(app, starting, runs, fronts),
            *teaching.handlers(app, starting, runs, fronts),
            *lobby.handlers(app),
            *club.handlers(app, fronts),
            *lessons.handlers(app),
            *members.handlers(app),
            *tournaments.handlers(app),
        ]
        self.handlers = Handlers(areas, app.admission)
        self.shared = Shared(self.handlers.dispatch, app.games, app.admission, fronts.catch_up_soon, language)
