"""From the ids and groups that a request names to the people who are meant."""

import contextlib
import unicodedata
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from infra.sql import Conflict
from server.games.text import fold
from server.play.reasons import Reason
from server.store.groups import LARGEST_GROUP, ClassNotTheirs, Group, GroupDao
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


def read_real_name(text: str) -> str | None:
    """A blank one is none."""
    if len(name := tidy(text)) > LONGEST_REAL_NAME:
        raise Reason.REAL_NAME_LENGTH.refusal(most=LONGEST_REAL_NAME)
    return name or None


class PeopleFinder:
    """It grants nothing: whatever takes a power gets its people from a `Reach`."""

    def __init__(self, people: PeopleDao, groups: GroupDao) -> None:
        self._people = people
        self._groups = groups

    async def group(self, name: str) -> Group:
        if (group := await self._groups.find(read_group(name).key)) is None:
            raise Reason.NO_SUCH_GROUP.refusal(name=name)
        return group

    async def members(self, group_name: str) -> list[Person]:
        if not (members := await self._people.in_group(read_group(group_name).key)):
            await self.group(group_name)  # which refuses, unless it is only empty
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

    @contextlib.asynccontextmanager
    async def refusing_if_removed(self, users: Sequence[User]) -> AsyncIterator[None]:
        """For a write that refers to these people. If one of them is removed just before it, there is no such id."""
        try:
            yield
        except ClassNotTheirs as error:  # it has just been made or unshared
            raise Reason.NOT_THEIR_CLASS.refusal(name=error.group.name) from None
        except Conflict:
            await self.find(People(users))
            raise
