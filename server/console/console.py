"""What a transport holds: it opens a session for each connection, hands it lines, and closes it."""

from server.console.commands import playing
from server.console.commands.club import ClubCommands
from server.console.commands.keeping import KeepingCommands
from server.console.commands.lessons import LessonCommands
from server.console.commands.lobby import LobbyCommands
from server.console.commands.login import LoginCommands, Welcome
from server.console.commands.members import MemberCommands
from server.console.commands.new_ids import NewIdsCommand
from server.console.commands.runs import Runs
from server.console.commands.starting import StartingCommands
from server.console.commands.table import Table
from server.console.commands.talk import TalkCommands
from server.console.commands.teaching import TeachingCommands
from server.console.commands.tokens import TokenCommands
from server.console.commands.tournaments import TournamentCommands
from server.console.controller import Controller
from server.console.fanout import SpectatorFanout
from server.console.fronts import Fronts
from server.console.messages import Connection
from server.console.notifications import Wording
from server.console.session import Session
from server.games.refusal import Refusal
from server.play.app import App
from server.play.people.browsers import BrowserLogin


class Console:
    def __init__(self, app: App) -> None:
        self._admission = app.admission
        self._games = app.games
        self._wording, self._fanout = Wording(), SpectatorFanout()
        fronts = Fronts(app.games, app.accounts, app.browsers, app.tasks)
        self._fronts = fronts
        self._on_front_change = fronts.catch_up_soon  # bound once, and not once for each session
        self.welcome = Welcome(app.lobby, app.library, app.tournaments, app.homework, app.kinds.values())
        starting = StartingCommands(app.kinds, app.packs, app.starter, app.computer)
        runs = Runs(app.homework, app.games, starting, fronts)
        self._logins = LoginCommands(
            app.accounts, app.presence, app.browsers, app.admission, app.games, app.new_ids, self.welcome, runs
        )
        keeping = KeepingCommands(app.kinds, app.packs, app.library, app.accounts, fronts)
        lobby = LobbyCommands(app.lobby, app.match_kinds, app.presence, app.computer)
        club = ClubCommands(app.directory, app.library, app.games, app.accounts, fronts, self.welcome)
        # The games' own come first, so that none can replace one of the server's. `help` lists topics in this order.
        commands = [
            *keeping.shelf_table,
            *starting.table,
            *playing.TABLE,
            *keeping.table,
            *lobby.table,
            *club.table,
            *TournamentCommands(app.tournaments, app.arbiter, app.match_kinds).table,
            *TalkCommands(app.chat, app.safety).table,
            *LessonCommands(app.room, app.matchmaker, app.arbiter, app.match_kinds).table,
            *TeachingCommands(app.homework, app.shelving, app.analysis, app.games, runs).table,
            *MemberCommands(app.register, app.moderation).table,
            *NewIdsCommand(app.new_ids, members_only=app.accounts.members_only).table,
            *self._logins.table,
            *TokenCommands(app.tokens).table,
        ]
        self.table = Table(app.kinds.values(), app.workers, app.store.database.pool.size, commands)
        self._controller = Controller(self.table, app.kinds, app.admission, fronts, runs)
        self.answer = self._controller.answer

    def open(self, connection: Connection, address: str) -> Session:
        """Refuses if the server is full. Otherwise `greet` and `close` must follow."""
        bucket = self._admission.command_bucket()
        session = Session(connection, address, bucket, self._games, self._wording, self._fanout, self._on_front_change)
        self._admission.enter(session)
        return session

    def greet(self, session: Session) -> None:
        session.send(self._logins.greeting(session))

    async def greet_browser(self, session: Session, browser: BrowserLogin, game: int | None, kind: str) -> None:
        """Log it in by its cookie, with that game in front (0 for none), or else the cookie's if it is of that kind.

        An empty `kind` takes any.
        """
        session.answering = True
        try:
            reply = await self._logins.enter_by_cookie(session, browser, game, kind)
            await self._fronts.store(session, reply)
        except Exception as error:
            reply = self._controller.refusal(session, error)
            reply.bye = True
        self._controller.finish(session, reply)

    def refuse(self, session: Session, refusal: Refusal) -> None:
        """Answer a line that the transport could not read."""
        session.send(self._controller.refusal(session, refusal))

    def disconnect(self, session: Session) -> None:
        """Its place is free at once, though a command may still be under way. One that still waits is dropped."""
        session.connected = False
        self._admission.leave(session)

    def close(self, session: Session) -> None:
        """Call this once its last command has been answered."""
        self._logins.log_out(session)
