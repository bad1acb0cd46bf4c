"""Teachers, whose each class is, and which home page it has."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from server.play import topics
from server.play.events import Topic
from server.play.organising.staff import Staff
from server.play.people.accounts import Accounts, read_user
from server.play.people.actor import Actor
from server.protocol.caller import Caller
from server.protocol.members import NewLogin, NewLogins, PeopleFeed, Summary
from server.protocol.messages import Feed, Request
from server.store.users import Role
from server.words import joined, tr, trn


class StaffMember(Struct):
    id: str
    real_name: str | None
    role: Role


class ClassTeacher(Struct):
    id: str
    real_name: str | None
    may_unshare: bool


class ListedClass(Struct):
    name: str
    members: int
    teachers: Sequence[ClassTeacher]
    simple: bool  # its pupils get the simple home page
    language: str | None


class StaffAndClasses(Struct):
    staff: Sequence[StaffMember]
    classes: Sequence[ListedClass]


class ListStaff(PeopleFeed[StaffAndClasses], frozen=True):
    pass


class AddTeacher(Request[NewLogins], frozen=True):
    id: str
    real_name: str = ""
    must_be_new: bool = False


class RemoveTeacher(Request[Summary], frozen=True):
    id: str


class ShareGroup(Request[Summary], frozen=True):
    group: str
    id: str
    shared: bool = True


class GroupRenamed(Summary):
    group: str


class RenameGroup(Request[GroupRenamed], frozen=True):
    group: str
    name: str


class SetSimpleHome(Request[Summary], frozen=True):
    group: str
    simple: bool


class OwnHome(Struct):
    simple: bool


class ReadHome(Feed[OwnHome], frozen=True):
    """Which home page the user has, and with it which header."""

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.classes(actor.user.id)]


class StaffHandlers:
    def __init__(self, staff: Staff, accounts: Accounts) -> None:
        self._staff = staff
        self._accounts = accounts

    async def list_staff(self, caller: Caller, request: ListStaff) -> StaffAndClasses:
        staff, classes = await self._staff.listing(caller.actor)
        return StaffAndClasses(
            [StaffMember(each.user.name, each.profile.real_name, each.profile.role) for each in staff],
            [
                ListedClass(
                    group.name,
                    size,
                    [ClassTeacher(s.teacher.name, s.real_name, may) for s, may in shares],
                    is_simple,
                    language,
                )
                for group, size, shares, is_simple, language in classes
            ],
        )

    async def add_teacher(self, caller: Caller, request: AddTeacher) -> NewLogins:
        user = read_user(request.id)
        person, password = await self._staff.add(caller.actor, user, request.real_name, request.must_be_new)
        return NewLogins([NewLogin(person.user.name, person.profile.real_name, password)])

    async def remove_teacher(self, caller: Caller, request: RemoveTeacher) -> Summary:
        user = await self._staff.remove(caller.actor, read_user(request.id))
        return Summary(tr("{name} is no longer a teacher, and can still play.", name=user.name))

    async def share_group(self, caller: Caller, request: ShareGroup) -> Summary:
        if request.shared:
            group, user = await self._staff.share(caller.actor, request.group, read_user(request.id))
            return Summary(tr("{name} teaches {group}.", name=user.name, group=group.name))
        group, user, count = await self._staff.unshare(caller.actor, request.group, read_user(request.id))
        said = tr("{name} does not teach {group}.", name=user.name, group=group.name)
        kept = trn(
            "They still have {count} of its pupils in another class, which an organiser can change.",
            "They still have {count} of its pupils in other classes, which an organiser can change.",
            count=count,
        )
        return Summary(joined(" ", [said, kept]) if count else said)

    async def rename_group(self, caller: Caller, request: RenameGroup) -> GroupRenamed:
        old, new = await self._staff.rename(caller.actor, request.group, request.name)
        return GroupRenamed(tr("{old} is now called {new}.", old=old.name, new=new.name), new.name)

    async def set_simple_home(self, caller: Caller, request: SetSimpleHome) -> Summary:
        group = await self._staff.set_simple(caller.actor, request.group, request.simple)
        if request.simple:
            return Summary(tr("{group} has the simple home page.", group=group.name))
        said = tr("{group} has the full home page. A pupil keeps the simple one if another of their classes has it.")
        return Summary(said.filled(group=group.name))

    async def read_home(self, caller: Caller, request: ReadHome) -> OwnHome:
        return OwnHome((await self._accounts.reread(caller.actor)).has_simple_home)
