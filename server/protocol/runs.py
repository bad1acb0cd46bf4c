"""Going on in a pack. A game holds its pack as it was, so once that is replaced another game takes over."""

import contextlib

from infra.sql import StorageError
from server.games.actions import End
from server.games.interface import Game
from server.games.refusal import Refusal
from server.play.games import Games
from server.play.live.game import Committed
from server.play.teaching.homework import Assignment, Homework
from server.protocol.caller import Caller, GameBegins, InFront, Replaced
from server.protocol.fronts import Fronts
from server.protocol.messages import Request
from server.protocol.starting import StartingHandlers


class OpenPack(Request[InFront], frozen=True):
    """The user's unfinished game in that pack, or else a new one at the first exercise that is not solved."""

    pack: str


class Runs:
    def __init__(self, homework: Homework, games: Games, starting: StartingHandlers, fronts: Fronts) -> None:
        self._homework = homework
        self._games = games
        self._starting = starting
        self._fronts = fronts

    async def open_pack(self, caller: Caller, request: OpenPack) -> InFront:
        own = await self._homework.own_in(caller.actor, request.pack)
        runs = await self._homework.runs(caller.actor, own.pack)
        game = next((each.game for each in runs if each.digest == own.pack.material.digest), None)
        if runs and not game:
            with contextlib.suppress(Refusal):  # it is damaged, or has just been deleted
                if await self._successor(caller, runs[0].game, own.pack.game, is_arriving=True):
                    await self._end(caller, runs[0].game)
                elif own.pack.is_stored:
                    game = runs[0].game
        return await (self._fronts.load(caller, game) if game else self._begin(caller, own))

    async def resume(self, caller: Caller, game: int) -> InFront:
        """Bring it to the front at login."""
        live, _ = await self._games.open(caller.actor, game)
        shown = None if live.result else await self._take_over(caller, live, is_arriving=True)
        return shown or await caller.bring_to_front(game)

    async def after_attempt(self, caller: Caller) -> None:
        """The reply stays that of the game in which the step was taken, and the event `start` follows it."""
        caller.hold_notifications()
        if (game := caller.game) and (shown := await self._take_over(caller, game, is_arriving=False)):
            caller.tell(GameBegins(shown.snapshot.game, shown))

    async def _take_over(self, caller: Caller, old: Committed, *, is_arriving: bool) -> InFront | None:
        """Notifications must be held. If it fails, the old game is as it was, and its next attempt tries again."""
        with contextlib.suppress(Refusal, StorageError):
            own = await self._successor(caller, old.number, old.rules, is_arriving=is_arriving)
            if own and (own.next or not old.result):
                shown = await self._begin(caller, own)
                await self._end(caller, old.number)
                shown.replaces = Replaced(old.number, own.pack.name, own.solved, own.total)
                return shown
        return None

    async def _successor(self, caller: Caller, game: int, rules: type[Game], *, is_arriving: bool) -> Assignment | None:
        if not (rules.packs and rules.packs.place):
            return None
        place = await self._games.read(caller.actor, game, rules.packs.place)
        return await self._homework.in_successor(caller.actor, rules, place, is_arriving=is_arriving)

    async def _begin(self, caller: Caller, own: Assignment) -> InFront:
        return await self._starting.begin_in_pack(caller, own.pack.game, own.pack.name, own.next)

    async def _end(self, caller: Caller, game: int) -> None:
        """So that they do not pile up. Work is kept by exercise, so nothing is lost."""
        with contextlib.suppress(Refusal, StorageError):
            await self._games.act(caller.actor, game, End())
