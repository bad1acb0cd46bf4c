"""From the ids and groups that a request names to the people who are meant."""

import contextlib
import unicodedata
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from infra.sql import Conflict
from server.games.text import fold
from server.play.reasons import Reason
from server.store.groups import LARGEST_GROUP, Group, GroupDao
from server.store.people import PeopleDao, Person
from server.store.users import User

# Folding can triple a name's length, and its key must fit an index of 191 characters.
LONGEST_GROUP_NAME = 60
LONGEST_REAL_NAME = 100


class People(NamedTuple):
    users: Sequence[User] = ()
    groups: Sequence[str] = ()


def tidy(name: str) -> str:
    # Cut first: normalising takes quadratic time on a long run of accents.
    return unicodedata.normalize("NFC", " ".join(name.split())[:1000])


def read_group(text: str) -> Group:
    if not 1 <= len(name := tidy(text)) <= LONGEST_GROUP_NAME:
        raise Reason.GROUP_NAME_LENGTH.refusal(most=LONGEST_GROUP_NAME)
    return Group(fold(name), name)


class PeopleFinder:
    """It grants nothing: its callers check who may ask."""

    def __init__(self, people: PeopleDao, groups: GroupDao) -> None:
        self._people = people
        self._groups = groups

    async def group(self, name: str) -> Group:
        if (group := await self._groups.find(read_group(name).key)) is None:
            raise Reason.NO_SUCH_GROUP.refusal(name=name)
        return group

    async def as_stored(self, named: People) -> People:
        """With each group that exists in its stored spelling, for the log."""
        typed = map(read_group, named.groups)
        return named._replace(groups=[(await self._groups.find(each.key) or each).name for each in typed])

    async def members(self, group_name: str) -> list[Person]:
        if not (members := await self._people.in_group(read_group(group_name).key)):
            raise Reason.NO_SUCH_GROUP.refusal(name=group_name)
        return members

    async def person(self, user: User) -> Person:
        return (await self.find(People([user])))[0]

    async def find(self, named: People) -> list[Person]:
        """Each once, in the order given. One unknown id or group refuses them all."""
        if len(named.users) + len(named.groups) > LARGEST_GROUP:
            raise Reason.TOO_MANY_PEOPLE.refusal(most=LARGEST_GROUP)
        known = await self._people.find([user.id for user in named.users])
        if unknown := next((user for user in named.users if user.id not in known), None):
            raise Reason.NO_SUCH_ID.refusal(name=unknown.name)
        found = {user.id: known[user.id] for user in named.users}
        for name in dict.fromkeys(named.groups):
            found |= {each.user.id: each for each in await self.members(name)}
            if len(found) > LARGEST_GROUP:
                raise Reason.TOO_MANY_PEOPLE.refusal(most=LARGEST_GROUP)
        if not found:
            raise Reason.NOBODY_NAMED.refusal()
        return [*found.values()]

    async def to_pause(self, named: People) -> list[str]:
        """Their ids. Who is in each group now is stored, for `to_resume`."""
        found = await self.find(named)
        if named.groups:
            await self._groups.note_paused([read_group(name).key for name in named.groups])
        return [each.user.id for each in found]

    async def to_resume(self, named: People) -> list[str]:
        """Their ids, with those who have left a group since it was paused, even if nobody is left in it."""
        then = {name: await self._groups.paused_ids(read_group(name).key) for name in named.groups}
        groups = [name for name, ids in then.items() if not ids or await self._groups.find(read_group(name).key)]
        now = await self.find(named._replace(groups=groups)) if named.users or groups or not then else []
        return sorted({each.user.id for each in now}.union(*then.values()))

    async def note_resumed(self, named: People | None) -> None:
        """None is everyone."""
        if named is None or named.groups:
            await self._groups.forget_paused(named and [read_group(name).key for name in named.groups])

    @contextlib.asynccontextmanager
    async def refusing_if_removed(self, users: Sequence[User]) -> AsyncIterator[None]:
        """For a write that refers to these people. If one of them is removed just before it, there is no such id."""
        try:
            yield
        except Conflict:
            await self.find(People(users))
            raise

    async def players(self, named: People) -> list[Person]:
        """For what cannot be done to an organiser: one who is named refuses it, and one in a group is passed over."""
        found, by_id = await self.find(named), {user.id for user in named.users}
        for each in found:
            if each.profile.is_organiser and each.user.id in by_id:
                raise Reason.IS_ORGANISER.refusal(name=each.user.name)
        if not (players := [each for each in found if not each.profile.is_organiser]):
            raise Reason.NOBODY_NAMED.refusal()
        return players
