"""Members and groups: who is in which, their names and passwords, who leaves, and whether anyone may join."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from msgspec import Struct

from server.games.customs import all_of
from server.play import topics
from server.play.events import Topic
from server.play.organising.member_editor import MemberEditor
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.protocol.caller import Caller
from server.protocol.messages import Feed, Named, R, Request
from server.store.groups import Group
from server.store.people import Person
from server.store.users import Role, User, shown_end
from server.words import Words, tr


class PeopleFeed(Feed[R], frozen=True):
    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE]


class Summary(Struct):
    """A reply that only says what was done."""

    summary: Words


class Sanction(Struct):
    until_ms: int | None  # None until it is undone


class Member(Struct):
    id: str
    real_name: str | None
    role: Role
    rating: int
    provisional: bool
    groups: Sequence[str]
    muted: Sanction | None
    suspended: Sanction | None
    has_password: bool

    @classmethod
    def of(cls, person: Person, groups: Sequence[Group], **more: Any) -> Self:
        profile = person.profile
        return cls(
            person.user.name,
            profile.real_name,
            profile.role,
            round(person.rating.rating),
            person.rating.provisional,
            [group.name for group in groups],
            Sanction(shown_end(profile.muted_until_ms)) if profile.is_muted else None,
            Sanction(shown_end(profile.suspended_until_ms)) if profile.is_suspended else None,
            person.has_password,
            **more,
        )


class MemberToEdit(Member):
    all_groups: Sequence[str]
    in_other_classes: bool  # than the teacher's


class ReadMember(Request[MemberToEdit], frozen=True):
    id: str


class GroupSize(Struct):
    name: str
    members: int


class GroupSizes(Struct):
    groups: Sequence[GroupSize]


class ListGroups(PeopleFeed[GroupSizes], frozen=True):
    pass


class AddToGroup(Request[Summary], frozen=True):
    group: str
    people: Named


class RemoveFromGroup(Request[Summary], frozen=True):
    group: str
    people: Named


class DeleteGroup(Request[Summary], frozen=True):
    group: str
    removing: Named | None = None  # for good, with it
    forgets: bool = False  # and not only removes them


class RealName(Summary):
    real_name: str | None


class SetRealName(Request[RealName], frozen=True):
    id: str
    real_name: str  # blank takes it away


class NewLogin(Struct):
    id: str
    real_name: str | None
    password: str | None  # None for one who keeps theirs


class NewLogins(Struct):
    logins: Sequence[NewLogin]


class ResetPasswords(Request[NewLogins], frozen=True):
    people: Named


class PeopleRemoved(Summary):
    removed: Sequence[str]


class RemovePeople(Request[PeopleRemoved], frozen=True):
    people: Named


class MemberHandlers:
    def __init__(self, member_editor: MemberEditor) -> None:
        self._member_editor = member_editor

    async def read_member(self, caller: Caller, request: ReadMember) -> MemberToEdit:
        person, groups, elsewhere = await self._member_editor.member(caller.actor, read_user(request.id))
        all_groups = [group.name for group in await self._member_editor.groups(caller.actor)]
        return MemberToEdit.of(person, groups, all_groups=all_groups, in_other_classes=elsewhere)

    async def list_groups(self, caller: Caller, request: ListGroups) -> GroupSizes:
        sizes = await self._member_editor.groups(caller.actor)
        return GroupSizes([GroupSize(group.name, size) for group, size in sizes.items()])

    async def add_to_group(self, caller: Caller, request: AddToGroup) -> Summary:
        group, users = await self._member_editor.add_to_group(caller.actor, request.group, request.people.people())
        return Summary(tr("In the group {group}: {names}.", group=group.name, names=_names(users)))

    async def remove_from_group(self, caller: Caller, request: RemoveFromGroup) -> Summary:
        group, users = await self._member_editor.remove_from_group(caller.actor, request.group, request.people.people())
        if not users:
            return Summary(tr("None of those is in the group {group}.", group=group.name))
        return Summary(tr("No longer in the group {group}: {names}.", group=group.name, names=_names(users)))

    async def delete_group(self, caller: Caller, request: DeleteGroup) -> Summary:
        removing = request.removing.people() if request.removing else None
        group = await self._member_editor.delete_group(caller.actor, request.group, removing, request.forgets)
        if removing:
            names = all_of([*(user.name for user in removing.users), *removing.groups])
            return Summary(tr("The group {group} is gone. Removed for good: {names}.", group=group.name, names=names))
        return Summary(tr("The group {group} is gone. Its members keep their ids.", group=group.name))

    async def set_real_name(self, caller: Caller, request: SetRealName) -> RealName:
        user, name = await self._member_editor.set_real_name(caller.actor, read_user(request.id), request.real_name)
        said = tr("{id} is called {name}.", name=name) if name else tr("{id} has no name.")
        return RealName(said.filled(id=user.name), name)

    async def reset_passwords(self, caller: Caller, request: ResetPasswords) -> NewLogins:
        given = await self._member_editor.reset_passwords(caller.actor, request.people.people())
        return NewLogins([NewLogin(each.user.name, each.profile.real_name, password) for each, password in given])

    async def remove_people(self, caller: Caller, request: RemovePeople) -> PeopleRemoved:
        users = await self._member_editor.remove(caller.actor, request.people.people())
        return PeopleRemoved(tr("Removed for good: {names}.", names=_names(users)), [user.name for user in users])


def _names(users: Sequence[User]) -> Words:
    return all_of(user.name for user in users)
