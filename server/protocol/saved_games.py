"""Keeping games: naming, loading, setting aside and deleting them."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from server.games.interface import Game
from server.games.views import View
from server.play.games import Games
from server.play.library import Library
from server.play.people.accounts import Accounts
from server.play.reasons import Reason
from server.play.teaching.packs import Packs
from server.protocol.caller import Caller, InFront
from server.protocol.fronts import Fronts
from server.protocol.logins import Resumed, resumed
from server.protocol.messages import Done, Number, Request


class Saved(Struct, omit_defaults=True):
    name: str = ""


class Save(Request[Saved], frozen=True):
    game: Number
    name: str = ""  # none keeps the one that it has


class Load(Request[InFront], frozen=True):
    game: str  # its number or its name


class Leave(Request[Done], frozen=True):
    """Have no game in front, at the next login too."""


class Deleted(Struct):
    deleted: int


class Delete(Request[Deleted], frozen=True):
    game: Number


class Watch(Request[InFront], frozen=True):
    """A game between two, or for staff a pupil's against the computer. One of the user's own is loaded."""

    game: Number


class Unwatch(Request[Resumed], frozen=True):
    """Back to the user's own game."""


class LookAtShelf(Request[Sequence[View]], frozen=True):
    """One of a game's commands that needs no game in front."""

    kind: str
    command: str
    arguments: str = ""


class SavedGameHandlers:
    def __init__(
        self,
        kinds: Mapping[str, type[Game]],
        packs: Packs,
        library: Library,
        games: Games,
        accounts: Accounts,
        fronts: Fronts,
    ) -> None:
        self._kinds = kinds
        self._packs = packs
        self._games = games
        self._library = library
        self._accounts = accounts
        self._fronts = fronts

    async def save(self, caller: Caller, request: Save) -> Saved:
        return Saved(await self._library.rename(caller.actor, request.game, request.name))

    async def load(self, caller: Caller, request: Load) -> InFront:
        return await self._fronts.load(caller, await self._library.find(caller.actor, request.game))

    async def leave(self, caller: Caller, request: Leave) -> Done:
        await self._accounts.set_front(caller.actor, None)
        caller.leave_front()
        return Done()

    async def delete(self, caller: Caller, request: Delete) -> Deleted:
        game = await self._library.find(caller.actor, str(request.game))
        await self._library.delete(caller.actor, game)
        if caller.game and caller.game.number == game:
            caller.leave_front()
        return Deleted(game)

    async def watch(self, caller: Caller, request: Watch) -> InFront:
        await self._games.require_watchable(caller.actor, request.game)
        if await self._games.side_in(caller.actor, request.game) is not None:
            return await self._fronts.load(caller, request.game)
        return await caller.bring_to_front(request.game)

    async def unwatch(self, caller: Caller, request: Unwatch) -> Resumed:
        front = (await self._accounts.reread(caller.actor)).front
        caller.leave_front()
        return await resumed(caller.bring_to_front, front and front.game)

    async def look_at_shelf(self, caller: Caller, request: LookAtShelf) -> Sequence[View]:
        commands = self._kinds[request.kind].shelf_commands if request.kind in self._kinds else ()
        if (command := next((each for each in commands if each.manual.name == request.command), None)) is None:
            raise Reason.NOT_OF_THIS_GAME.refusal(command=request.command)
        bests = await self._library.bests(caller.actor, request.kind)
        shelf = await self._packs.shelf(request.kind, request.arguments)
        return await caller.actor.long_work.run(command.run, shelf, bests, request.arguments)
