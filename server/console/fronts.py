"""The game in front as it is stored, for an id and for a cookie, and the new games that come to the front unasked."""

import contextlib
from collections.abc import Sequence

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.console import notifications, views
from server.console.messages import Notification, Reply
from server.console.session import Session
from server.games.refusal import Refusal
from server.games.views import View
from server.play.events import GameStarted
from server.play.games import Games
from server.play.people.accounts import Accounts
from server.play.people.browsers import Browsers


class Fronts:
    def __init__(self, games: Games, accounts: Accounts, browsers: Browsers, tasks: BackgroundTasks) -> None:
        self._games = games
        self._accounts = accounts
        self._browsers = browsers
        self._tasks = tasks

    async def load(self, session: Session, game: int) -> Sequence[View]:
        """Bring one of the user's own games to the front, for their next login too."""
        opened = await self._games.open(session.actor, game)  # a damaged game is refused before anything is stored
        await self._accounts.set_front(session.actor, opened[0].number)
        return await session.bring_to_front(game)

    async def store(self, session: Session, reply: Reply) -> None:
        """After a command that has changed the front: tell other servers, and the cookie, or else fail the command."""
        reply.front = reply.front or session.front_ref
        session.hold_notifications()
        await self._games.presence_stored()
        if session.browser:
            await self._browsers.remember(session.browser, session.front_number, session.actor.credential_version)

    def catch_up_soon(self, session: Session) -> None:
        """In the background, bring games that have begun to the front, and store the front in the cookie.

        It does nothing while a command is being answered, so call it again after the reply.
        """
        if not (session.answering or session.switching) and (session.started or session.browser):
            session.switching = self._tasks.start(self._catch_up(session))

    async def _catch_up(self, session: Session) -> None:
        try:
            while session.started and session.login:
                event, session.started = session.started[0], session.started[1:]
                await self._take_up(session, event)
            await self._remember_quietly(session)
        finally:
            session.switching = None
            if not session.login:  # the connection has closed meanwhile
                session.leave_front()
            elif session.started:
                self.catch_up_soon(session)

    async def _take_up(self, session: Session, event: GameStarted) -> None:
        if (front := session.front) and front.side is not None and not front.game.result:
            # It may have ended on another server, and the news of the next game have come first.
            with contextlib.suppress(StorageError, Refusal):
                await self._games.snapshot(session.actor, front.game.number)
        # A sudden change of board could send a move to the wrong game, or to a question.
        stays = (session.question or session.is_on_the_clock) and session.front_number != event.game
        with contextlib.suppress(StorageError, Refusal):
            if not stays:
                shown = await session.bring_to_front(event.game)
                session.notify(Notification("start", [views.begins(event.game), *shown], session.front_ref))
                return
            if session.is_on_the_clock and not event.accepted:  # a reconnect must bring back the game whose clock runs
                await self._accounts.set_front(session.actor, session.front_number)
        session.notify(notifications.waiting(event))

    async def _remember_quietly(self, session: Session) -> None:
        """Nobody waits for an answer here. If it fails, the cookie keeps the game that it had."""
        if session.browser and session.login:
            with contextlib.suppress(StorageError):
                await self._browsers.remember(session.browser, session.front_number, session.actor.credential_version)
