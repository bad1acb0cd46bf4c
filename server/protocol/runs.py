"""Opening a pack, and going on in it. A game holds its pack as it was, so once that is replaced another takes over."""

import contextlib

from infra.sql import StorageError
from server.games.actions import End
from server.games.interface import Game
from server.games.refusal import Code, Refusal
from server.play.games import Games
from server.play.library import Library
from server.play.live.game import Committed
from server.play.teaching.homework import Assignment, Homework
from server.play.teaching.packs import Pack
from server.protocol.caller import Caller, GameBegins, InFront, Replaced
from server.protocol.fronts import Fronts
from server.protocol.messages import Number, Request
from server.protocol.starting import StartingHandlers
from server.words import tr


class OpenPack(Request[InFront], frozen=True):
    """Go on with the user's unfinished game in a pack, or begin one at the first exercise that is not solved.

    Whatever else is in front is set aside.
    """

    pack: str = ""  # none is their homework of that kind, or the pack that they were last in, or else the first
    kind: str = ""  # of game, if the pack must be of one
    exercise: Number = 0  # begin at this one, in a new game that takes the unfinished one's place
    may_end: bool = False  # without it, that is refused as `game-would-end` if the unfinished one has a step or a name


class Runs:
    def __init__(self, homework: Homework, games: Games, starting: StartingHandlers) -> None:
        self._homework = homework
        self._games = games
        self._starting = starting

    async def unfinished_in(self, caller: Caller, pack: Pack) -> int | None:
        """The game to go on with. One that is due to give way to the pack's present content is ended."""
        front = caller.game and caller.game.number
        runs = sorted(await self._homework.runs(caller.actor, pack), key=lambda each: each.game != front)
        game = next((each.game for each in runs if each.digest == pack.material.digest), None)
        if runs and not game:
            with contextlib.suppress(Refusal):  # it is damaged, or has just been deleted
                if await self._successor(caller, runs[0].game, pack.game, is_arriving=True):
                    await self.end(caller, runs[0].game)
                elif pack.is_stored:
                    return runs[0].game
        return game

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

    async def end(self, caller: Caller, game: int) -> None:
        """So that they do not pile up. Work is kept by exercise, so nothing is lost."""
        with contextlib.suppress(Refusal, StorageError):
            await self._games.act(caller.actor, game, End())

    async def _take_over(self, caller: Caller, old: Committed, *, is_arriving: bool) -> InFront | None:
        """Notifications must be held. If it fails, the old game is as it was, and its next attempt tries again."""
        with contextlib.suppress(Refusal, StorageError):
            own = await self._successor(caller, old.number, old.rules, is_arriving=is_arriving)
            if own and (own.next or not old.result):
                shown = await self._starting.begin_in_pack(caller, own.pack.game, own.pack.name, own.next)
                await self.end(caller, old.number)
                shown.replaces = Replaced(old.number, own.pack.name, own.solved, own.total)
                return shown
        return None

    async def _successor(self, caller: Caller, game: int, rules: type[Game], *, is_arriving: bool) -> Assignment | None:
        if not (rules.packs and rules.packs.place):
            return None
        place = await self._games.read(caller.actor, game, rules.packs.place)
        return await self._homework.in_successor(caller.actor, rules, place, is_arriving=is_arriving)


class OpeningHandlers:
    def __init__(
        self, homework: Homework, games: Games, library: Library, runs: Runs, starting: StartingHandlers, fronts: Fronts
    ) -> None:
        self._homework = homework
        self._games = games
        self._library = library
        self._runs = runs
        self._starting = starting
        self._fronts = fronts

    async def open_pack(self, caller: Caller, request: OpenPack) -> InFront:
        actor, number = caller.actor, request.exercise
        own = await self._homework.own_in(actor, request.pack, request.kind)
        pack, old = own.pack, await self._runs.unfinished_in(caller, own.pack)
        if old is None:
            return await self._starting.begin_in_pack(caller, pack.game, pack.name, number or own.next)
        if not number:
            return await self._fronts.load(caller, old)
        try:
            task = await self._homework.task(actor, pack, number)
        except Refusal:  # the game refuses it too, and says which numbers there are
            return await self._starting.begin_in_pack(caller, pack.game, pack.name, number)
        if pack.rules.place and (await self._games.read(actor, old, pack.rules.place)).begun == task:
            return await self._fronts.load(caller, old)
        is_used = (await self._games.snapshot(actor, old)).game.step or await self._library.name_of(actor, old)
        if is_used and not request.may_end:
            message = tr("That would end game {game}, your unfinished one in {pack}.", game=old, pack=pack.name)
            raise Refusal(Code.GAME_RUNNING, message, "game-would-end")
        caller.hold_notifications()
        shown = await self._starting.begin_in_pack(caller, pack.game, pack.name, number)
        with contextlib.suppress(Refusal, StorageError):  # only now, so that a refused start costs nothing
            await (self._runs.end(caller, old) if is_used else self._library.delete(actor, old))
        return shown
