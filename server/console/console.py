"""What a transport of lines holds: it opens a session for each connection, hands it lines, and closes it."""

from server.console.commands import (
    account,
    class_codes,
    classes,
    club,
    demos,
    language,
    leavers,
    lessons,
    lobby,
    members,
    playing,
    saved_games,
    simuls,
    starting,
    talk,
    teaching,
    tournaments,
)
from server.console.commands.login import LoginCommands, Welcome
from server.console.commands.table import Table
from server.console.controller import Controller
from server.console.messages import Connection, Reply
from server.console.session import LineSession
from server.languages import Languages
from server.play.app import App
from server.play.events import Stepped
from server.play.people.browsers import BrowserLogin
from server.protocol.app import Edge


class Console:
    def __init__(self, app: App, languages: Languages) -> None:
        self.edge = edge = Edge(app, languages)
        self.welcome = Welcome(app.kinds.values(), app.library)
        self._logins = LoginCommands(app.accounts, edge.logins, self.welcome, languages)
        # The games' own come first, so that none can replace one of the server's. `help` lists topics in this order.
        commands = [
            *saved_games.shelf_table(app.kinds.values()),
            *starting.table(app.kinds),
            *playing.TABLE,
            *saved_games.TABLE,
            *lobby.table(app.match_kinds),
            *club.TABLE,
            *tournaments.table(app.match_kinds),
            *talk.TABLE,
            *lessons.table(app.match_kinds),
            *simuls.table(app.match_kinds),
            *demos.TABLE,
            *class_codes.TABLE,
            *teaching.TABLE,
            *classes.TABLE,
            *members.TABLE,
            *leavers.TABLE,
            *language.TABLE,
            *account.TABLE,
        ]
        self.table = Table(app.kinds.values(), app.workers, app.store.database.pool.size, commands)
        self._controller = Controller(self.table, app.kinds.values(), app.admission, edge.fronts)
        self.answer = self._controller.answer
        self.reply = self._controller.reply
        self.refuse = self._controller.refuse

    def open(self, connection: Connection, address: str) -> LineSession:
        """Refuses if the server is full. Otherwise `greet`, the session's `disconnect` and `close` must follow."""
        return LineSession(connection, address, self.edge.shared)

    def greet(self, session: LineSession) -> None:
        self.reply(session, self._logins.greeting(session))

    async def greet_browser(self, session: LineSession, browser: BrowserLogin, game: int | None, kind: str) -> None:
        """Log it in by its cookie. `Logins.resume_browser` says what is then in front."""
        session.answering = True
        try:
            reply: Reply | Stepped = await self._logins.enter_by_cookie(session, browser, game, kind)
            await self.edge.fronts.store(session)
        except Exception as error:
            reply = self._controller.refusal(session, error)
            assert isinstance(reply, Reply)
            reply.bye = True
        self.reply(session, reply)

    def close(self, session: LineSession) -> None:
        """Call this once its last command has been answered."""
        self.edge.logins.log_out(session)
