"""Who is in the room, what each of them is doing, and their boards."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from infra.clock import calendar_ms
from server.play.games import Games
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.wall import MOST_BOARDS, Wall, WallBoards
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
_MOST_ENDED_IN_THE_ROOM = 500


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
    def unpaused(self) -> list[OpenMatch]:
        return [match for match in self.matches if not match.paused and match.clock is not Clock.WAITS]

    @property
    def doing(self) -> Doing:
        if not self.is_online:
            return Doing.AWAY
        since_ms = calendar_ms() - _ACTIVE_MS
        is_playing = any(match.keeps_players_busy or match.active_ms > since_ms for match in self.unpaused)
        return Doing.PLAYING if is_playing else Doing.FREE


class RoomState(NamedTuple):
    attendees: Sequence[Attendee]
    groups: Mapping[str, Sequence[Group]]  # by user id, and only the actor's
    in_other_classes: Collection[str]
    sides_present: Mapping[int, frozenset[int]]  # in each game that waits for a player
    has_more_people: bool
    ended: Sequence[EndedMatch]
    has_more_ended: bool
    against_computer: Mapping[str, int]  # by the id of a pupil who is online

    @property
    def changes_at_ms(self) -> int | None:
        """When time alone will next change it."""
        moments = [match.ended_ms + _ENDED_IN_THE_ROOM_MS for match in self.ended]
        for each in self.attendees:
            moments += (each.person.profile.muted_until_ms, each.person.profile.suspended_until_ms)
            moments += (match.active_ms + _ACTIVE_MS for match in each.matches if not match.keeps_players_busy)
        now_ms = calendar_ms()
        return min((moment for moment in moments if now_ms < moment < FOR_GOOD_MS), default=None)


class RoomMonitor:
    """`group` is a group's name, or None for all whom the actor teaches. `on_a_page` adds recently ended games."""

    def __init__(
        self,
        people: PeopleDao,
        groups: GroupDao,
        matches: OpenMatchDao,
        roles: Roles,
        presence: Presence,
        games: Games,
        wall: Wall,
    ) -> None:
        self._people = people
        self._groups = groups
        self._matches = matches
        self._roles = roles
        self._presence = presence
        self._games = games
        self._wall = wall

    async def look(self, actor: Actor, group: str | None, on_a_page: bool) -> RoomState:
        """Of everyone it is `LARGEST_GROUP` at most, and the online come first."""
        reach = await self._roles.reach(actor)
        people = await (self._some_of_all(reach, LARGEST_GROUP + 1) if group is None else reach.members(group))
        attendees = await self.attendees(people[:LARGEST_GROUP])
        user_ids = [each.person.user.id for each in attendees]
        waiting = {match.number for each in attendees for match in each.matches if match.clock is Clock.WAITS}
        ended = []
        if on_a_page:
            ended = await self._ended(_ENDED_IN_THE_ROOM_MS, reach, group, _MOST_ENDED_IN_THE_ROOM + 1)
            # A move in one of these would change the room, and only a game in memory hears of another server's moves.
            idle = {match.number for each in attendees if each.doing is Doing.FREE for match in each.unpaused}
            await self._wall.boards(sorted(idle))
        all_groups = await self._groups.of(user_ids)
        groups = {user_id: reach.own_among(own) for user_id, own in all_groups.items()}
        online = [each.person for each in attendees if each.is_online and not each.person.profile.is_staff]
        return RoomState(
            attendees,
            groups,
            {user_id for user_id in groups if groups[user_id] != all_groups[user_id]},
            await self._games.sides_present(sorted(waiting)),
            len(people) > LARGEST_GROUP,
            ended[:_MOST_ENDED_IN_THE_ROOM],
            len(ended) > _MOST_ENDED_IN_THE_ROOM,
            await self._matches.against_computer([each.user.id for each in online if groups[each.user.id]]),
        )

    async def boards(self, actor: Actor, group: str | None, on_a_page: bool) -> WallBoards:
        """Up to `MOST_BOARDS` games that are not adjourned, and only a few of any one person.

        What those online have in front is chosen first, then running clocks, then the newest. Games that have just
        ended get the places that are left.
        """
        reach = await self._roles.reach(actor)
        if group is not None:
            user_ids = [*filter(reach.teaches, await self._groups.member_ids((await reach.group(group)).key))]
        elif reach.pupil_ids is not None:
            user_ids = [*reach.pupil_ids]
        else:
            online = await self._presence.some_online(LARGEST_GROUP)
            user_ids = [*{*online, *await self._matches.latest_players(2 * MOST_BOARDS + 2)}]
        by_user = await self._matches.foremost(user_ids)
        fronts = {by_user[each].front for each in await self._presence.online_among([*by_user])}
        foremost = by_user.values()
        running = {each.running for each in foremost}
        numbers = {game for each in foremost for game in each.shown}
        chosen = sorted(numbers, key=lambda game: (game in fronts, game in running, game))[-MOST_BOARDS:]
        ended = await self._ended(ENDED_ON_THE_WALL_MS, reach, group, MOST_BOARDS - len(chosen)) if on_a_page else []
        return WallBoards(
            await self._wall.boards(sorted({*chosen, *(match.number for match in ended)})),
            len(numbers) > MOST_BOARDS or any(each.has_more for each in foremost),
            min((match.ended_ms + ENDED_ON_THE_WALL_MS for match in ended), default=None),
        )

    async def _ended(self, within_ms: int, reach: Reach, group: str | None, most: int) -> list[EndedMatch]:
        keys = reach.class_keys if group is None else [(await reach.group(group)).key]
        return await self._matches.ended_since(calendar_ms() - within_ms, keys, most)

    async def online(self, reach: Reach, most: int = BEYOND_EVERY_NUMBER) -> list[Person]:
        if reach.pupil_ids is None:
            user_ids = await self._presence.some_online(most)
        else:
            user_ids = sorted(await self._presence.online_among([*reach.pupil_ids]))[:most]
        return [*(await self._people.find(user_ids)).values()]

    async def attendees(self, people: Sequence[Person]) -> list[Attendee]:
        user_ids = [each.user.id for each in people]
        online, foremost = await self._presence.online_among(user_ids), await self._matches.foremost(user_ids)
        matches = await self._matches.shown(foremost)
        return [
            Attendee(each, each.user.id in online, matches[each.user.id], foremost[each.user.id].has_more)
            for each in people
            if each.user.id in foremost
        ]

    async def _some_of_all(self, reach: Reach, most: int) -> list[Person]:
        if reach.pupil_ids is None:
            first = await self._people.first(most)
        else:
            first = sorted((await self._people.find(sorted(reach.pupil_ids)[:most])).values())
        return [*{each.user.id: each for each in (*await self.online(reach, most), *first)}.values()][:most]
