"""Going on in a pack. A game holds its pack as it was, so once that is replaced another game takes over."""

import contextlib
from collections.abc import Sequence

from infra.sql import StorageError
from server.console import teaching_views, views
from server.console.commands.starting import StartingCommands
from server.console.fronts import Fronts
from server.console.messages import Notification, Reply
from server.console.session import Session
from server.games.actions import End
from server.games.interface import Game
from server.games.refusal import Refusal
from server.games.views import View
from server.play.games import Games
from server.play.live.game import Committed
from server.play.teaching.homework import Assignment, Homework


class Runs:
    def __init__(self, homework: Homework, games: Games, starting: StartingCommands, fronts: Fronts) -> None:
        self._homework = homework
        self._games = games
        self._starting = starting
        self._fronts = fronts

    async def open(self, session: Session, name: str) -> Reply:
        """The user's unfinished game in that pack, or else a new one at the first exercise that is not solved."""
        own = await self._homework.own_in(session.actor, name)
        runs = await self._homework.runs(session.actor, own.pack)
        game = next((each.game for each in runs if each.digest == own.pack.material.digest), None)
        if runs and not game:
            with contextlib.suppress(Refusal):  # it is damaged, or has just been deleted
                if await self._successor(session, runs[0].game, own.pack.game, is_arriving=True):
                    await self._end(session, runs[0].game)
                elif own.pack.is_stored:
                    game = runs[0].game
        if game:
            return Reply([views.in_front(game), *await self._fronts.load(session, game)])
        return await self._begin(session, own)

    async def resume(self, session: Session, game: int) -> Sequence[View]:
        """Bring it to the front at login. That comes last, since a step during any later wait would overtake it."""
        live, _ = await self._games.open(session.actor, game)
        shown = () if live.result else await self._take_over(session, live, is_arriving=True)
        return shown or await session.bring_to_front(game)

    async def after_attempt(self, session: Session, reply: Reply) -> None:
        """The reply stays that of the game in which the step was taken, and the event `start` follows it."""
        reply.front = reply.front or session.front_ref
        session.hold_notifications()
        front = session.front
        if front and not reply.bye and (shown := await self._take_over(session, front.game, is_arriving=False)):
            session.notify(Notification("start", shown, session.front_ref))

    async def _take_over(self, session: Session, old: Committed, *, is_arriving: bool) -> Sequence[View]:
        """If it fails, the old game is as good as it was, and this is tried again at its next attempt."""
        with contextlib.suppress(Refusal, StorageError):
            own = await self._successor(session, old.number, old.rules, is_arriving=is_arriving)
            if own and (own.next or not old.result):
                reply = await self._begin(session, own)
                await self._end(session, old.number)
                return [teaching_views.pack_replaced(own, old.number), *reply.views]
        return ()

    async def _successor(
        self, session: Session, game: int, rules: type[Game], *, is_arriving: bool
    ) -> Assignment | None:
        if not (rules.packs and rules.packs.place):
            return None
        place = await self._games.read(session.actor, game, rules.packs.place)
        return await self._homework.in_successor(session.actor, rules, place, is_arriving=is_arriving)

    async def _begin(self, session: Session, own: Assignment) -> Reply:
        name = own.pack.name.replace('"', '""')
        return await self._starting.begin(session, own.pack.game, f'"{name}" {own.next or ""}')

    async def _end(self, session: Session, game: int) -> None:
        """So that they do not pile up. Work is kept by exercise, so nothing is lost."""
        with contextlib.suppress(Refusal, StorageError):
            await self._games.act(session.actor, game, End())
