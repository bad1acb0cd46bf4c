"""Whether a member of staff may do a thing to a subject is decided here, and nowhere else.

A service gets its people and groups from a `Reach`, and so cannot come by one that is not the actor's.
"""

from collections.abc import Collection, Iterable, Sequence

from server.games.refusal import Refusal
from server.play.people.actor import Actor
from server.play.people.finder import People, PeopleFinder, read_group
from server.play.reasons import Reason
from server.store.groups import Group, GroupDao, Share
from server.store.people import Person
from server.store.reach import Parties, ReachDao, Taught
from server.store.reports import StillReported
from server.store.users import STAFF, Role, User


def seems_to_direct(actor: Actor, owner: str | None) -> bool:
    """For what is only shown, from memory: whether a tournament with that owner is theirs to run."""
    return actor.role is Role.ORGANISER or (actor.role is Role.TEACHER and owner == actor.user.id)


class Reach:
    """As the database had it at the start of one request. An organiser's holds everything, and has None for lists."""

    def __init__(
        self, user_id: str, taught: Taught | None, finder: PeopleFinder, groups: GroupDao, dao: ReachDao
    ) -> None:
        self.teacher = user_id if taught else None
        self.classes = taught.classes if taught else None
        self.pupil_ids = taught.pupil_ids if taught else None
        self.spared = STAFF if taught else (Role.ORGANISER,)  # the roles whose accounts they cannot change
        self._finder = finder
        self._groups = groups
        self._dao = dao

    @property
    def class_keys(self) -> list[str] | None:
        return None if self.classes is None else [group.key for group in self.classes]

    def teaches(self, user_id: str) -> bool:
        return self.pupil_ids is None or user_id in self.pupil_ids

    def has_class(self, key: str) -> bool:
        return self.classes is None or any(group.key == key for group in self.classes)

    def own_among(self, groups: Iterable[Group]) -> list[Group]:
        return [group for group in groups if self.has_class(group.key)]

    async def group(self, name: str) -> Group:
        group = await self._finder.group(name)
        if not self.has_class(group.key):
            raise Reason.NOT_THEIR_CLASS.refusal(name=name)
        return group

    async def group_or_new(self, name: str) -> Group:
        """One that exists keeps its spelling."""
        return await self.group(name) if await self._groups.find((new := read_group(name)).key) else new

    async def members(self, name: str) -> list[Person]:
        """A teacher gets no staff."""
        await self.group(name)
        return [each for each in await self._finder.members(name) if self.teaches(each.user.id)]

    async def person(self, user: User) -> Person:
        return (await self.people(People([user])))[0]

    async def people(self, named: People, *, to_play: bool = False) -> list[Person]:
        """Each once, in the order given. `to_play` lets a teacher name themselves too."""
        if self.teacher:
            for name in named.groups:
                await self.group(name)
        found, by_id = await self._finder.find(named), {user.id for user in named.users}
        own = []
        for each in found:
            if self.teaches(each.user.id) or (to_play and each.user.id == self.teacher and self.teacher in by_id):
                own.append(each)
            elif each.user.id in by_id:
                raise Reason.NOT_THEIR_PUPIL.refusal(name=each.user.name)
        if not own:
            raise Reason.NOBODY_NAMED.refusal()
        return own

    async def players(self, named: People) -> list[Person]:
        """To change their accounts. An organiser who is named refuses it, and staff in a group are passed over."""
        found, by_id = await self.people(named), {user.id for user in named.users}
        for each in found:
            if each.profile.is_organiser and each.user.id in by_id:
                raise Reason.IS_ORGANISER.refusal(name=each.user.name)
        if not (players := [each for each in found if each.user.id in by_id or not each.profile.is_staff]):
            raise Reason.NOBODY_NAMED.refusal()
        return players

    async def leavers(self, named: People) -> list[Person]:
        """Players, for what would also shut them out of any other class."""
        players = await self.players(named)
        if self.teacher:
            groups = await self._groups.of([each.user.id for each in players])
            for user in (each.user for each in players):
                if self.own_among(groups[user.id]) != groups[user.id]:
                    raise Reason.IN_ANOTHER_CLASS.refusal(name=user.name)
        return players

    def may_unshare(self, share: Share, shares: Sequence[Share]) -> bool:
        """One of a class's `shares`. A teacher can end their own, and any that has come from it, at whatever remove."""
        givers = {each.teacher.id: each.shared_by for each in shares}
        holder: str | None = share.teacher.id
        while self.teacher not in (None, holder) and holder:
            holder = givers.pop(holder, None)
        return self.teacher in (None, holder)

    async def group_to_delete(self, name: str) -> Group:
        """That takes it from all of its teachers."""
        group = await self.group(name)
        shares = (await self._groups.shares()).get(group.key, [])
        if kept := next((each for each in shares if not self.may_unshare(each, shares)), None):
            raise Reason.NOT_THEIR_SHARE.refusal(name=kept.teacher.name)
        return group

    async def has_game(self, game: int) -> bool:
        if self.teacher is None:
            return True
        parties = (await self._dao.parties([game]))[game]
        return self.teacher in parties.directors or any(map(self.teaches, parties.players))

    async def require_game(self, game: int) -> None:
        if not await self.has_game(game):
            raise Reason.NOT_THEIR_GAME.refusal(game=game)

    async def hears(self, game: int) -> bool:
        """Whether they may read all of its talk."""
        return self.teacher is None or self._hears((await self._dao.parties([game]))[game])

    async def reports_among(self, games: Sequence[int]) -> Collection[tuple[int, str]]:
        """Each as its game and its maker: all on a game that they hear, and elsewhere their pupils' own.

        A report on a teacher's own game is for others to judge.
        """
        return {
            (game, reporter)
            for game, parties in (await self._dao.parties(games)).items()
            for reporter in parties.reporters
            if self.teacher not in parties.players and (self._hears(parties) or self.teaches(reporter))
        }

    async def refusal_for(self, reported: StillReported) -> Refusal:
        """It tells nothing of a report that they may not read."""
        if await self.reports_among([reported.game]):
            return Reason.STILL_REPORTED.refusal(name=reported.name, game=reported.game)
        return Reason.STILL_REPORTED_ELSEWHERE.refusal(name=reported.name)

    async def pupil_against_computer(self, game: int) -> str | None:
        """Whose it is, if they may open it. For a game that is not between two. Someone in no class is no pupil."""
        for user_id in (await self._dao.parties([game]))[game].players:
            if self.teaches(user_id) and await self._dao.is_pupil(user_id):
                return user_id
        return None

    def owns(self, owner: str | None) -> bool:
        """A pack or a tournament that this id has made. None is the organisers."""
        return self.teacher is None or owner == self.teacher

    async def require_pack(self, key: str) -> None:
        if self.teacher and not self.owns(await self._dao.pack_owner(key)):
            raise Reason.NOT_THEIR_PACK.refusal()

    async def has_tournament(self, number: int) -> bool:
        return self.teacher is None or self.owns(await self._dao.tournament_owner(number))

    async def require_tournament(self, number: int) -> None:
        if not await self.has_tournament(number):
            raise Reason.NOT_THEIR_TOURNAMENT.refusal(tournament=number)

    async def entrants(self, number: int, named: People) -> list[Person]:
        """For a withdrawal or a bye: anyone in a tournament of their own, and in any other their pupils."""
        if await self.has_tournament(number):
            for name in named.groups:
                await self.group(name)
            return await self._finder.find(named)
        return await self.people(named, to_play=True)

    def may_pause(self, owner: str | None, player_ids: Collection[str]) -> bool:
        """A tournament, along with their pupils' games. It must be theirs, or hold nobody else's pupils."""
        return self.owns(owner) or (bool(player_ids) and all(map(self.teaches, player_ids)))

    def _hears(self, parties: Parties) -> bool:
        return self.teacher not in parties.players and any(map(self.teaches, parties.players))
