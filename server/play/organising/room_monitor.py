"""Who is in the room, what each of them is doing, and their boards."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from infra.clock import calendar_ms
from server.play.games import Games
from server.play.people.actor import Actor
from server.play.people.finder import PeopleFinder, read_group
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.wall import MOST_BOARDS, Board, Wall
from server.store.clocks import Clock
from server.store.groups import LARGEST_GROUP, Group, GroupDao
from server.store.open_matches import EndedMatch, OpenMatch, OpenMatchDao
from server.store.paging import BEYOND_EVERY_NUMBER
from server.store.people import PeopleDao, Person
from server.store.users import FOR_GOOD_MS

# A game with no clock can last for weeks. It counts as being played for this long after its last step.
_ACTIVE_MS = 30 * 60_000
# How long the pages go on showing a game that has ended.
_ENDED_IN_THE_ROOM_MS = 60 * 60_000
ENDED_ON_THE_WALL_MS = 30_000


class Doing(StrEnum):
    PLAYING = "playing"
    FREE = "free"
    AWAY = "away"


class Attendee(NamedTuple):
    """A person with the foremost of their unfinished games against others, newest first."""

    person: Person
    is_online: bool
    matches: Sequence[OpenMatch]
    has_more_matches: bool

    @property
    def busy_in(self) -> OpenMatch | None:
        """The game that keeps them from being paired."""
        return next((match for match in self.matches if match.keeps_players_busy), None)

    @property
    def doing(self) -> Doing:
        if not self.is_online:
            return Doing.AWAY
        since_ms = calendar_ms() - _ACTIVE_MS
        going = [match for match in self.matches if not match.paused and match.clock is not Clock.WAITS]
        return (
            Doing.PLAYING
            if any(match.keeps_players_busy or match.active_ms > since_ms for match in going)
            else Doing.FREE
        )


class RoomState(NamedTuple):
    attendees: Sequence[Attendee]
    groups: Mapping[str, Sequence[Group]]  # by user id
    sides_present: Mapping[int, frozenset[int]]  # in each game that waits for a player
    has_more_people: bool
    ended: Sequence[EndedMatch]

    @property
    def changes_at_ms(self) -> int | None:
        """When time alone will next change it."""
        moments = [match.ended_ms + _ENDED_IN_THE_ROOM_MS for match in self.ended]
        for each in self.attendees:
            moments += (each.person.profile.muted_until_ms, each.person.profile.suspended_until_ms)
            moments += (match.active_ms + _ACTIVE_MS for match in each.matches if not match.keeps_players_busy)
        now_ms = calendar_ms()
        return min((moment for moment in moments if now_ms < moment < FOR_GOOD_MS), default=None)


class WallState(NamedTuple):
    boards: Sequence[Board]  # oldest first
    has_more: bool
    changes_at_ms: int | None  # when a game that has ended will leave


class RoomMonitor:
    """`group` is a group's name, or None for everyone."""

    def __init__(
        self,
        people: PeopleDao,
        groups: GroupDao,
        matches: OpenMatchDao,
        roles: Roles,
        finder: PeopleFinder,
        presence: Presence,
        games: Games,
        wall: Wall,
    ) -> None:
        self._people = people
        self._groups = groups
        self._matches = matches
        self._roles = roles
        self._finder = finder
        self._presence = presence
        self._games = games
        self._wall = wall

    async def look(self, actor: Actor, group: str | None, ended_too: bool) -> RoomState:
        """Of everyone it is `LARGEST_GROUP` at most, and the online come first."""
        await self._roles.require_organiser(actor)
        people = await (self._some_of_everyone(LARGEST_GROUP + 1) if group is None else self._finder.members(group))
        attendees = await self.attendees(people[:LARGEST_GROUP])
        user_ids = [each.person.user.id for each in attendees]
        waiting = {match.number for each in attendees for match in each.matches if match.clock is Clock.WAITS}
        return RoomState(
            attendees,
            await self._groups.of(user_ids),
            await self._games.sides_present(sorted(waiting)),
            len(people) > LARGEST_GROUP,
            await self._ended(_ENDED_IN_THE_ROOM_MS, user_ids, group) if ended_too else (),
        )

    async def boards(self, actor: Actor, group: str | None, ended_too: bool) -> WallState:
        """Up to `MOST_BOARDS` games that are not adjourned, and only a few of any one person.

        What those online have in front is chosen first, then running clocks, then the newest. Games that have just
        ended get the places that are left.
        """
        await self._roles.require_organiser(actor)
        if group is None:
            online = await self._presence.some_online(LARGEST_GROUP)
            user_ids = [*{*online, *await self._matches.latest_players(2 * MOST_BOARDS + 2)}]
        elif not (user_ids := await self._groups.member_ids(read_group(group).key)):
            await self._finder.group(group)  # which refuses
        by_user = await self._matches.foremost(user_ids)
        fronts = {by_user[each].front for each in await self._presence.online_among([*by_user])}
        foremost = by_user.values()
        running = {each.running for each in foremost}
        numbers = {game for each in foremost for game in each.shown}
        chosen = sorted(numbers, key=lambda game: (game in fronts, game in running, game))[-MOST_BOARDS:]
        ended = await self._ended(ENDED_ON_THE_WALL_MS, user_ids, group) if ended_too else []
        ended = ended[::-1][: MOST_BOARDS - len(chosen)]
        boards = await self._wall.boards(sorted({*chosen, *(match.number for match in ended)}))
        return WallState(
            [board for board in boards if board.result or not board.match.adjourned],
            len(numbers) > MOST_BOARDS or any(each.has_more for each in foremost),
            min((match.ended_ms + ENDED_ON_THE_WALL_MS for match in ended), default=None),
        )

    async def _ended(self, within_ms: int, user_ids: Sequence[str], group: str | None) -> list[EndedMatch]:
        return await self._matches.ended_since(calendar_ms() - within_ms, user_ids, of_anyone=group is None)

    async def members(self, group: str | None) -> list[Person]:
        """With no group it is all who are online."""
        if group is not None:
            return await self._finder.members(group)
        return [*(await self._people.find(await self._presence.some_online(BEYOND_EVERY_NUMBER))).values()]

    async def attendees(self, people: Sequence[Person]) -> list[Attendee]:
        user_ids = [each.user.id for each in people]
        online, foremost = await self._presence.online_among(user_ids), await self._matches.foremost(user_ids)
        matches = await self._matches.shown(foremost)
        return [
            Attendee(each, each.user.id in online, matches[each.user.id], foremost[each.user.id].has_more)
            for each in people
            if each.user.id in foremost
        ]

    async def _some_of_everyone(self, most: int) -> list[Person]:
        found = await self._people.find(await self._presence.some_online(most))
        found |= {each.user.id: each for each in await self._people.first(most) if each.user.id not in found}
        return [*found.values()][:most]
