"""The game in front as it is stored, for an id and for a cookie, and the new games that come to the front unasked.

A teacher's board is never stored as a pupil's, so that their own game is still there afterwards.
"""

import contextlib

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.refusal import Refusal
from server.play.events import Event, GameStarted, ShowChanged
from server.play.games import Games
from server.play.people.accounts import Accounts
from server.play.people.browsers import Browsers
from server.protocol.caller import Caller, GameBegins, InFront
from server.protocol.session import Session


class GameWaits(Event, frozen=True):
    """It has begun, but the session keeps the game that it has in front."""

    started: GameStarted
    is_on_the_clock: bool  # in that one


class Fronts:
    def __init__(self, games: Games, accounts: Accounts, browsers: Browsers, tasks: BackgroundTasks) -> None:
        self._games = games
        self._accounts = accounts
        self._browsers = browsers
        self._tasks = tasks

    async def load(self, caller: Caller, game: int) -> InFront:
        """Bring one of the user's own games to the front, for their next login too."""
        await self._games.open(caller.actor, game)  # a damaged game is refused before anything is stored
        await self._accounts.set_front(caller.actor, game)
        return await caller.bring_to_front(game)

    async def store(self, session: Session) -> None:
        """After a request that has changed the front: tell other servers, and the cookie, or else fail the request."""
        session.hold_notifications()
        await self._games.presence_stored()
        if session.browser and not session.is_in_audience:
            await self._browsers.remember(session.browser, session.front_number, session.actor.credential_version)

    def catch_up_soon(self, session: Session) -> None:
        """In the background, bring games that have begun to the front, and store the front in the cookie.

        It does nothing while a request is being answered, so call it again after the reply.
        """
        if not (session.answering or session.switching) and (session.started or session.browser):
            session.switching = self._tasks.start(self._catch_up(session))

    async def _catch_up(self, session: Session) -> None:
        try:
            while session.started and session.login:
                event, session.started = session.started[0], session.started[1:]
                if isinstance(event, ShowChanged):
                    await self._follow_show(session, event)
                else:
                    await self._bring_or_announce(session, event)
            await self._remember_quietly(session)
        finally:
            session.switching = None
            if not session.login:  # the connection has closed meanwhile
                session.leave_front()
            elif session.started:
                self.catch_up_soon(session)

    async def _bring_or_announce(self, session: Session, event: GameStarted) -> None:
        if (front := session.front) and front.side is not None and not front.game.result:
            # It may have ended on another server, and the news of the next game have come first.
            with contextlib.suppress(StorageError, Refusal):
                await self._games.snapshot(session.actor, front.game.number)
        with contextlib.suppress(StorageError, Refusal):
            if not session.keeps_its_front or session.front_number == event.game:
                shown = await session.bring_to_front(event.game)
                shown.is_new = True
                session.tell(GameBegins(shown.snapshot.game, shown))
                return
            if session.is_on_the_clock and not event.accepted:  # a reconnect must bring back the game whose clock runs
                await self._accounts.set_front(session.actor, session.front_number)
        session.hear(GameWaits(event, session.is_on_the_clock))

    async def _follow_show(self, session: Session, event: ShowChanged) -> None:
        """When it is over, a session that has nothing in front goes back to the user's own game."""
        if event.game:
            session.make_way()
        if session.keeps_its_front:
            return session.tell(event)
        with contextlib.suppress(StorageError, Refusal):
            game = event.game
            if game is None and not (session.front or session.started):
                own = (await self._accounts.reread(session.actor)).front
                game = own and own.game
            if game and game != session.front_number:
                shown = await session.bring_to_front(game)
                session.tell(GameBegins(shown.snapshot.game, shown))
        return None

    async def _remember_quietly(self, session: Session) -> None:
        """Nobody waits for an answer here. If it fails, the cookie keeps the game that it had."""
        if session.browser and session.login and not session.is_in_audience:
            with contextlib.suppress(StorageError):
                await self._browsers.remember(session.browser, session.front_number, session.actor.credential_version)
