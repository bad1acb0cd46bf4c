"""Who is in the room, what each of them is doing, and their boards."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from infra.clock import calendar_ms
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.people.roster import Roster, read_group
from server.play.wall import MOST_BOARDS, Board, Wall
from server.store.groups import LARGEST_GROUP, Group, GroupDao
from server.store.open_matches import OpenMatch, OpenMatchDao
from server.store.people import PeopleDao, Person

# A game with no clock can last for weeks. It counts as being played for this long after its last step.
_ACTIVE_MS = 30 * 60_000


class Doing(StrEnum):
    PLAYING = "playing"
    FREE = "free"
    AWAY = "away"


class Seated(NamedTuple):
    """A person with their unfinished games against others, newest first."""

    person: Person
    is_online: bool
    matches: Sequence[OpenMatch]

    @property
    def bound_by(self) -> OpenMatch | None:
        """The game that keeps them from being paired."""
        return next((match for match in self.matches if match.binds), None)

    @property
    def doing(self) -> Doing:
        if not self.is_online:
            return Doing.AWAY
        since_ms = calendar_ms() - _ACTIVE_MS
        is_playing = any(match.binds or (not match.paused and match.active_ms > since_ms) for match in self.matches)
        return Doing.PLAYING if is_playing else Doing.FREE


class Room:
    """`group` is a group's name, or None for everyone. Of those, the online come first, and `LARGEST_GROUP` in all."""

    def __init__(
        self,
        people: PeopleDao,
        groups: GroupDao,
        matches: OpenMatchDao,
        roles: Roles,
        roster: Roster,
        presence: Presence,
        wall: Wall,
    ) -> None:
        self._people = people
        self._groups = groups
        self._matches = matches
        self._roles = roles
        self._roster = roster
        self._presence = presence
        self._wall = wall

    async def look(self, actor: Actor, group: str | None) -> tuple[list[Seated], dict[str, list[Group]]]:
        """The people, and each one's groups."""
        await self._roles.require_organiser(actor)
        seated = await self.seat(await self.people_in(group))
        return seated, await self._groups.of([each.person.user.id for each in seated])

    async def boards(self, actor: Actor, group: str | None) -> list[Board]:
        """The newest `MOST_BOARDS` games that are neither over nor adjourned, oldest first."""
        await self._roles.require_organiser(actor)
        user_ids = None if group is None else await self._groups.member_ids(read_group(group).key)
        if group is not None and not user_ids:
            await self._roster.group(group)  # which refuses
        boards = await self._wall.boards(reversed(await self._matches.numbers(user_ids, MOST_BOARDS)))
        return [board for board in boards if not board.match.adjourned]

    async def people_in(self, group: str | None) -> list[Person]:
        if group is not None:
            return await self._roster.members(group)
        found = await self._people.find(await self._presence.some_online(LARGEST_GROUP))
        found |= {each.user.id: each for each in await self._people.first(LARGEST_GROUP) if each.user.id not in found}
        return [*found.values()][:LARGEST_GROUP]

    async def seat(self, people: Sequence[Person]) -> list[Seated]:
        user_ids = [each.user.id for each in people]
        online, matches = await self._presence.online_among(user_ids), await self._matches.of(user_ids)
        return [Seated(each, each.user.id in online, matches[each.user.id]) for each in people]
