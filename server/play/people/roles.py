"""Who is staff. The database is asked at each use, so that a role or a class which is taken away ends at once."""

from collections.abc import Callable

from server.play.people.actor import Actor
from server.play.people.finder import PeopleFinder
from server.play.people.reach import Reach
from server.play.people.settings import LiveSettings
from server.play.reasons import Reason
from server.store.groups import GroupDao
from server.store.reach import ReachDao
from server.store.users import Role, UserDao


class Roles:
    def __init__(
        self, users: UserDao, groups: GroupDao, dao: ReachDao, finder: PeopleFinder, settings: LiveSettings
    ) -> None:
        self._users = users
        self._groups = groups
        self._dao = dao
        self._finder = finder
        self._settings = settings

    async def reach(self, actor: Actor) -> Reach:
        if reach := await self.reach_if_staff(actor):
            return reach
        raise Reason.ORGANISERS_ONLY.refusal()

    async def reach_if_staff(self, actor: Actor) -> Reach | None:
        await self._check(actor)
        return await self._reach_of(actor.user.id, actor.role) if actor.seems_staff else None

    async def reach_of_id(self, user_id: str) -> Reach | None:
        """For work that outlasts its request. None if they are staff no more, or are suspended."""
        account = await self._users.find(user_id)
        if account is None or not account.profile.is_staff or account.profile.is_suspended:
            return None
        return await self._reach_of(user_id, account.profile.role)

    async def require_staff(self, actor: Actor) -> None:
        await self._check(actor)
        if not actor.seems_staff:
            raise Reason.ORGANISERS_ONLY.refusal()

    async def require_organiser(self, actor: Actor) -> None:
        """For what is the whole server's."""
        await self._check(actor)
        if actor.role is not Role.ORGANISER:
            raise (Reason.NOT_FOR_TEACHERS if actor.seems_staff else Reason.ORGANISERS_ONLY).refusal()

    async def names_seen_by(self, actor: Actor) -> Callable[[str], bool]:
        """Whether they may see the real name of an id."""
        if self._settings.now.real_names:
            return lambda _: True
        reach = await self.reach_if_staff(actor)
        return reach.teaches if reach else lambda _: False

    async def teachers_for_report(self, game: int, reporter: str) -> list[str]:
        parties, found = (await self._dao.parties([game]))[game], []
        for user_id in await self._dao.teachers_of([*parties.players, reporter]):
            reach = await self.reach_of_id(user_id)
            if reach and reach.teacher and (game, reporter) in await reach.reports_among([game]):
                found.append(user_id)
        return found

    async def _check(self, actor: Actor) -> None:
        # A new role among the staff ends the id's logins, so an actor can only lose the one that they had at login.
        if actor.seems_staff:
            account = await self._users.find(actor.user.id)
            holds = account and actor.still_holds(account) and not account.profile.is_suspended
            actor.role = account.profile.role if account and holds else Role.PLAYER

    async def _reach_of(self, user_id: str, role: Role) -> Reach:
        taught = await self._dao.taught_by(user_id) if role is Role.TEACHER else None
        return Reach(user_id, taught, self._finder, self._groups, self._dao)
