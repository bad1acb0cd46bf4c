"""A pupil's record: their rating, games, homework and days here. It is for them and for their staff."""

from collections.abc import Sequence
from typing import NamedTuple

from server.play.people.actor import Actor
from server.play.people.finder import PeopleFinder
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.days import DaysHere
from server.play.teaching.homework import Assignment, Homework
from server.store.groups import Group, GroupDao
from server.store.paging import upper_bound
from server.store.people import Person
from server.store.player_games import PlayedGame, PlayerGameDao, Results
from server.store.users import User

_GAMES_A_PAGE = 50


class Record(NamedTuple):
    person: Person
    groups: Sequence[Group]  # those that the reader may see
    results: Results
    homework: Sequence[Assignment]
    here_ms: Sequence[int]  # enough moments to tell the days in any time zone


class PupilRecords:
    def __init__(
        self,
        games: PlayerGameDao,
        groups: GroupDao,
        homework: Homework,
        days: DaysHere,
        roles: Roles,
        finder: PeopleFinder,
    ) -> None:
        self._games = games
        self._groups = groups
        self._homework = homework
        self._days = days
        self._roles = roles
        self._finder = finder

    async def of_pupil(self, actor: Actor, user: User) -> Record:
        person, reach = await self._pupil(actor, user)
        groups = (await self._groups.of([user.id]))[user.id]
        homework = await self._homework.for_record(actor, user.id, (reach and reach.class_keys) or ())
        return await self._record(actor, person, reach.own_among(groups) if reach else groups, homework)

    async def of_class(self, actor: Actor, name: str) -> tuple[Group, list[Record]]:
        """Of its members who are not staff. It has the class's homework, by the class's dates, and their own."""
        reach = await self._roles.reach(actor)
        group = await reach.group(name)
        pupils = [each for each in await reach.members(name) if not each.profile.is_staff]
        homework = await self._homework.standings(actor, [each.user.id for each in pupils], group.key)
        return group, [await self._record(actor, each, [group], homework[each.user.id]) for each in pupils]

    async def against_the_computer(self, actor: Actor, user: User, before: int | None) -> tuple[list[PlayedGame], bool]:
        """A page of their games, newest first, and whether there are older."""
        await self._pupil(actor, user)
        read = self._games.against_the_computer
        games = await read(user.id, actor.user.id, before=upper_bound(before), most=_GAMES_A_PAGE + 1)
        return games[:_GAMES_A_PAGE], len(games) > _GAMES_A_PAGE

    async def _pupil(self, actor: Actor, user: User) -> tuple[Person, Reach | None]:
        """With no reach if it is the actor."""
        if user.id == actor.user.id:
            return await self._finder.person(user), None
        if (reach := await self._roles.reach_if_staff(actor)) is None:
            raise Reason.PRIVATE_RECORD.refusal()
        return await reach.person(user), reach

    async def _record(
        self, actor: Actor, person: Person, groups: Sequence[Group], homework: Sequence[Assignment]
    ) -> Record:
        results = await self._games.results(person.user.id, actor.user.id)
        return Record(person, groups, results, homework, await self._days.moments(person.user.id))
