"""Teachers, the classes that are shared with them, and which home page and language each class has."""

from collections.abc import Sequence
from typing import NamedTuple

from server.play.events import Dismissal
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.finder import PeopleFinder, read_group, read_real_name
from server.play.people.passwords import first_password
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import Deed, LogEntry
from server.store.groups import Group, GroupDao, Share
from server.store.people import PeopleDao, Person
from server.store.reach import ReachDao
from server.store.users import Role, User


class SharedClass(NamedTuple):
    group: Group
    size: int
    shares: Sequence[tuple[Share, bool]]  # each with whether the actor may end it
    is_simple: bool
    language: str | None


class Staff:
    def __init__(
        self,
        people: PeopleDao,
        groups: GroupDao,
        reach: ReachDao,
        roles: Roles,
        finder: PeopleFinder,
        accounts: Accounts,
    ) -> None:
        self._people = people
        self._groups = groups
        self._reach = reach
        self._roles = roles
        self._finder = finder
        self._accounts = accounts

    async def listing(self, actor: Actor) -> tuple[list[Person], list[SharedClass]]:
        """All of the staff, and the actor's classes."""
        reach = await self._roles.reach(actor)
        all_shares, simple, classes = await self._groups.shares(), await self._groups.simple_keys(), []
        languages = await self._groups.languages()
        for group, size in (await self._groups.sizes(reach.teacher)).items():
            shares = all_shares.get(group.key, [])
            endable = [(each, reach.may_unshare(each, shares)) for each in shares]
            classes.append(SharedClass(group, size, endable, group.key in simple, languages.get(group.key)))
        return await self._people.staff(), classes

    async def add(
        self, actor: Actor, user: User, real_name: str, must_be_new: bool = False
    ) -> tuple[Person, str | None]:
        """With a new password, since anyone may have taken the id first. One who is a teacher already keeps theirs."""
        await self._roles.require_organiser(actor)
        name, password = read_real_name(real_name), first_password()
        password_hash = await self._accounts.hash_password(password, actor.address)
        if must_be_new and (holder := (await self._people.find([user.id])).get(user.id)):
            groups = [each.name for each in (await self._groups.of([user.id]))[user.id]]
            raise Reason.ID_IN_USE.refusal(name=holder.user.name, real_name=holder.profile.real_name, groups=groups)
        log = LogEntry(actor.user.id, Deed.STAFF_ADD, user.id)
        if is_new := await self._people.add_teacher(user, name, password_hash, log):
            self._accounts.dismiss(user.id, Dismissal.ACCOUNT_CHANGED)
            self._accounts.announce_change()
        if (person := await self._finder.person(user)).profile.is_organiser:
            raise Reason.IS_ORGANISER.refusal(name=person.user.name)
        return person, password if is_new else None

    async def remove(self, actor: Actor, user: User) -> User:
        """They go on as a player, and their classes stay."""
        await self._roles.require_organiser(actor)
        user = await self._teacher(user)
        if not await self._people.remove_teacher(user.id, LogEntry(actor.user.id, Deed.STAFF_REMOVE, user.id)):
            raise Reason.PEOPLE_CHANGED.refusal()
        self._accounts.announce_change([user.id])
        return user

    async def share(self, actor: Actor, name: str, user: User) -> tuple[Group, User]:
        """The class is made if need be, so that its teacher can fill it."""
        reach = await self._roles.reach(actor)
        group, user = await reach.group_or_new(name), await self._teacher(user)
        log = LogEntry(actor.user.id, Deed.SHARE, user.id, detail=group.name, groups=[group.key])
        async with self._finder.refusing_if_removed([user]):
            if not await self._groups.share(group, user.id, log, reach.teacher):
                raise Reason.NO_SUCH_TEACHER.refusal(name=user.name)
        self._accounts.announce_change()
        return group, user

    async def unshare(self, actor: Actor, name: str, user: User) -> tuple[Group, User, int]:
        """With how many of its members they still teach, in other classes."""
        reach = await self._roles.reach(actor)
        group, user = await reach.group(name), await self._teacher(user)
        for share in (shares := (await self._groups.shares()).get(group.key, [])):
            if share.teacher.id == user.id:
                if not reach.may_unshare(share, shares):
                    raise Reason.NOT_THEIR_SHARE.refusal(name=user.name)
                log = LogEntry(actor.user.id, Deed.UNSHARE, user.id, detail=group.name, groups=[group.key])
                async with self._finder.refusing_if_removed([user]):
                    await self._groups.unshare(group.key, share, log)
                self._accounts.announce_change()
        taught = await self._reach.taught_by(user.id)
        return group, user, len(taught.pupil_ids.intersection(await self._groups.member_ids(group.key)))

    async def rename(self, actor: Actor, name: str, new_name: str) -> tuple[Group, Group]:
        """Its teachers, homework and log follow."""
        reach = await self._roles.reach(actor)
        old, new = await reach.group(name), read_group(new_name)
        log = LogEntry(actor.user.id, Deed.GROUP_RENAME, detail=f"{old.name}\n{new.name}", groups=[new.key])
        if old != new and not await self._groups.rename(old.key, new, log):
            await self._finder.group(name)  # which refuses if it has just gone
            raise Reason.GROUP_NAME_TAKEN.refusal(name=new.name)
        self._accounts.announce_change(await self._groups.member_ids(new.key))
        return old, new

    async def set_simple(self, actor: Actor, name: str, is_simple: bool) -> Group:
        group = await (await self._roles.reach(actor)).group(name)
        deed = Deed.SIMPLE_ON if is_simple else Deed.SIMPLE_OFF
        log = LogEntry(actor.user.id, deed, detail=group.name, groups=[group.key])
        if not await self._groups.set_simple(group.key, is_simple, log):
            raise Reason.NO_SUCH_GROUP.refusal(name=name)
        self._accounts.announce_change(await self._groups.member_ids(group.key))
        return group

    async def set_language(self, actor: Actor, name: str, code: str | None) -> Group:
        """Its members who are online get it within a second."""
        group = await (await self._roles.reach(actor)).group(name)
        log = LogEntry(actor.user.id, Deed.GROUP_LANGUAGE, detail=f"{group.name}\n{code or ''}", groups=[group.key])
        if not await self._groups.set_language(group.key, code, log):
            raise Reason.NO_SUCH_GROUP.refusal(name=name)
        self._accounts.announce_change()
        return group

    async def _teacher(self, user: User) -> User:
        person = await self._finder.person(user)
        if person.profile.is_organiser:
            raise Reason.ORGANISER_HAS_ALL.refusal(name=person.user.name)
        if person.profile.role is not Role.TEACHER:
            raise Reason.NO_SUCH_TEACHER.refusal(name=person.user.name)
        return person.user
