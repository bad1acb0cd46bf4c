"""Changing members: their groups, names and passwords, and removing them."""

from collections.abc import Sequence

from server.play.events import Dismissal
from server.play.organising.leavers import Leavers
from server.play.organising.vacancies import Vacancies
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.finder import People, PeopleFinder, read_real_name
from server.play.people.passwords import first_password
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import Deed, LogEntry
from server.store.groups import LARGEST_GROUP, Group, GroupDao
from server.store.members import MemberDao
from server.store.people import PeopleDao, Person
from server.store.reports import ReportDao, StillReported
from server.store.users import FOR_GOOD_MS, User


class MemberEditor:
    def __init__(
        self,
        people: PeopleDao,
        groups: GroupDao,
        members: MemberDao,
        reports: ReportDao,
        roles: Roles,
        finder: PeopleFinder,
        accounts: Accounts,
        vacancies: Vacancies,
        leavers: Leavers,
    ) -> None:
        self._people = people
        self._groups = groups
        self._members = members
        self._reports = reports
        self._roles = roles
        self._finder = finder
        self._accounts = accounts
        self._vacancies = vacancies
        self._leavers = leavers

    async def groups(self, actor: Actor) -> dict[Group, int]:
        """Each with its number of members."""
        return await self._groups.sizes((await self._roles.reach(actor)).teacher)

    async def member(self, actor: Actor, user: User) -> tuple[Person, list[Group], bool]:
        """With the actor's classes that they are in, and whether they are in any other."""
        reach = await self._roles.reach(actor)
        person, groups = await reach.person(user), (await self._groups.of([user.id]))[user.id]
        return person, (own := reach.own_among(groups)), own != groups

    async def add_to_group(self, actor: Actor, name: str, named: People) -> tuple[Group, list[User]]:
        """A group that exists keeps its spelling."""
        reach = await self._roles.reach(actor)
        group, users = await reach.group_or_new(name), [each.user for each in await reach.people(named)]
        log, members = _entries(actor, Deed.GROUP_ADD, users, group), {*await self._groups.member_ids(group.key)}
        async with self._finder.refusing_if_removed(users):
            if not await self._groups.add(group, [user.id for user in users], log, reach.teacher):
                raise Reason.GROUP_FULL.refusal(most=LARGEST_GROUP)
        self._accounts.announce_joining(group.key, [user.id for user in users if user.id not in members])
        self._accounts.announce_change(user.id for user in users)
        return group, users

    async def remove_from_group(self, actor: Actor, name: str, named: People) -> tuple[Group, list[User]]:
        reach = await self._roles.reach(actor)
        group, users = await reach.group(name), [each.user for each in await reach.people(named)]
        members = set(await self._groups.member_ids(group.key))
        if stranger := next((user for user in named.users if user.id not in members), None):
            raise Reason.NOT_IN_GROUP.refusal(name=stranger.name, group=group.name)
        if users := [user for user in users if user.id in members]:
            log = _entries(actor, Deed.GROUP_REMOVE, users, group)
            async with self._finder.refusing_if_removed(users):
                await self._groups.remove(group.key, [user.id for user in users], log)
            self._accounts.announce_change(user.id for user in users)
        return group, users

    async def delete_group(self, actor: Actor, name: str, removing: People | None, forgets: bool) -> Group:
        """Its members keep their ids, but for those whom `removing` names. If they cannot be removed, it stays."""
        group = await (await self._roles.reach(actor)).group_to_delete(name)
        members = await self._groups.member_ids(group.key)
        if removing:
            await (self._leavers.forget if forgets else self.remove)(actor, removing)
        await self._groups.delete(group.key, [LogEntry(actor.user.id, Deed.GROUP_DELETE, detail=group.name)])
        self._accounts.announce_change(members)
        return group

    async def set_real_name(self, actor: Actor, user: User, name: str) -> tuple[User, str | None]:
        """A blank one takes it away. Returns both as they are kept."""
        reach = await self._roles.reach(actor)
        user, kept = (await reach.person(user)).user, read_real_name(name)
        async with self._finder.refusing_if_removed([user]):
            await self._people.set_in_profile(user.id, "real_name", kept, LogEntry(actor.user.id, Deed.NAME, user.id))
        self._accounts.announce_change()
        return user, kept

    async def reset_passwords(self, actor: Actor, named: People) -> list[tuple[Person, str]]:
        """Each player with their new password, which is shown this once. Their logins end."""
        reach = await self._roles.reach(actor)
        given = [(each, first_password()) for each in await reach.players(named)]
        hashes = {each.user.id: await self._accounts.hash_password(password, actor.address) for each, password in given}
        users = [each.user for each, _ in given]
        await (await self._roles.reach(actor)).players(People(users))  # again, as a class's hashes take seconds
        if not await self._people.replace_passwords(hashes, _entries(actor, Deed.RESET_PASSWORD, users), reach.spared):
            raise Reason.PEOPLE_CHANGED.refusal()
        for user_id in hashes:
            self._accounts.dismiss(user_id, Dismissal.ACCOUNT_CHANGED)
        self._accounts.announce_change()
        return given

    async def remove(self, actor: Actor, named: People) -> list[User]:
        """For good, with their own games. All are suspended first, so one whose removal is cut short stays out."""
        reach = await self._roles.reach(actor)
        users = [each.user for each in await reach.leavers(named)]
        user_ids = [user.id for user in users]
        log = [LogEntry(actor.user.id, Deed.REMOVE, detail=user.name, about=[user.id]) for user in users]
        try:
            await self._reports.refuse_while_reported(user_ids)
            if not await self._people.suspend(user_ids, FOR_GOOD_MS, log, reach.spared):
                raise Reason.PEOPLE_CHANGED.refusal()
            for user_id in user_ids:
                self._accounts.dismiss(user_id, Dismissal.ACCOUNT_CHANGED)
            for user_id in user_ids:
                await self._members.remove(user_id)
        except StillReported as reported:
            raise await reach.refusal_for(reported) from None
        self._accounts.announce_change()
        await self._vacancies.end_their_games()
        return users


def _entries(actor: Actor, deed: Deed, users: Sequence[User], group: Group | None = None) -> list[LogEntry]:
    name, keys = (group.name, [group.key]) if group else ("", [])
    return [LogEntry(actor.user.id, deed, user.id, detail=name, groups=keys) for user in users]
