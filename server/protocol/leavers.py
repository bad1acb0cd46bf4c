"""Forgetting children who have left."""

from collections.abc import Sequence

from msgspec import Struct

from server.games.customs import all_of
from server.play import events
from server.play.organising.leavers import Leavers
from server.play.people.accounts import read_user
from server.protocol.caller import Caller
from server.protocol.members import Summary
from server.protocol.messages import Named, News, Request, news_of
from server.words import joined, tr


class PeopleForgotten(Summary):
    forgotten: Sequence[str]
    still_named: Sequence[str]  # those of the ids that someone else had before, who was only removed


class ForgetPeople(Request[PeopleForgotten], frozen=True):
    people: Named
    removed: Sequence[str] = ()  # whoever had these ids before, even if someone has them now
    or_removed: bool = False  # whether an id among `people` that nobody has means that too


class RemovedIds(Struct):
    ids: Sequence[str]


class ListRemoved(Request[RemovedIds], frozen=True):
    pass


class Renamed(News, tag="renamed"):
    names: Sequence[str]  # of the players of the game in front, White first


@news_of.register
def _renamed(event: events.Renamed) -> Renamed:
    return Renamed(event.players)


class LeaverHandlers:
    def __init__(self, leavers: Leavers) -> None:
        self._leavers = leavers

    async def forget_people(self, caller: Caller, request: ForgetPeople) -> PeopleForgotten:
        done = await self._leavers.forget(
            caller.actor, request.people.people(), [*map(read_user, request.removed)], request.or_removed
        )
        names, still_named = ([user.name for user in users] for users in done)
        said = [tr("Forgotten for good: {names}.", names=all_of(names))]
        if still_named:
            earlier = tr("Someone who had the same id before was only removed, and is still named: {names}.")
            said.append(earlier.filled(names=all_of(still_named)))
        return PeopleForgotten(joined(" ", said), names, still_named)

    async def list_removed(self, caller: Caller, request: ListRemoved) -> RemovedIds:
        return RemovedIds([user.name for user in await self._leavers.removed(caller.actor)])
