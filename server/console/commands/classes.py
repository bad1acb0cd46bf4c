"""Staff's commands for classes, and for who teaches them."""

from collections.abc import Iterable

from server.console.arguments import as_word, first_word, group_named, misuse, words_in
from server.console.commands.command import Command
from server.console.commands.members import id_alone, login_lines, people_in, summarised
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.customs import all_of
from server.games.interface import Manual
from server.games.views import Worded
from server.protocol import members, staff
from server.protocol.languages import SetClassLanguage
from server.store.users import Role
from server.words import Words, joined, tr, trn

CLASSES = Topic(
    "classes",
    tr("groups, and who teaches them"),
    tr("A class is a group. A teacher has an organiser's powers over the classes that are shared with them."),
    for_staff=True,
)
_GROUP = Manual(
    "group NAME add|remove PEOPLE",
    tr("put people in a class or a team, or take them out"),
    tr(
        "Put a name of several words in double quotes. An id may be in several groups.\n"
        "`group NAME share ID` gives it to a teacher, and `group NAME unshare ID` undoes that.\n"
        "`group NAME rename NEW` moves it up a year, with its homework.\n"
        "`group NAME simple on` gives its pupils a home page of a few large pictures, and `off` undoes that.\n"
        "`group NAME language CODE` is the language of those who have chosen none, and `none` undoes that.\n"
        "`group NAME delete` takes everyone out of it, and keeps their ids."
    ),
)
_STAFF = Manual(
    "staff [add|remove ID]",
    tr("list the staff, or as an organiser make or unmake a teacher"),
    tr("A new teacher gets a new password, which is shown once."),
)


async def _groups(session: LineSession, _: str) -> Reply:
    return Reply([Worded(await session.call(members.ListGroups()), _group_lines)])


def _group_lines(listed: members.GroupSizes) -> Iterable[Words]:
    if listed.groups:
        yield tr("`room GROUP` shows who is in one:")
    else:
        yield tr("There is no group. `group NAME add ID` makes one.")
    for each in listed.groups:
        size = trn("{count} member", "{count} members", count=each.members)
        yield f"  {as_word(each.name)}, {size}"


async def _group(session: LineSession, arguments: str) -> Reply:
    name, rest = first_word(arguments)
    name, (verb, rest) = group_named(name) or name, first_word(rest)
    match verb.lower():
        case "add":
            return summarised(await session.call(members.AddToGroup(name, people_in(rest, _GROUP))))
        case "remove":
            return summarised(await session.call(members.RemoveFromGroup(name, people_in(rest, _GROUP))))
        case "delete" if not rest:
            return summarised(await session.call(members.DeleteGroup(name)))
        case "share" | "unshare" as verb:
            return summarised(await session.call(staff.ShareGroup(name, id_alone(rest, _GROUP), verb == "share")))
        case "rename" if len(words := words_in(rest)) == 1:
            return summarised(await session.call(staff.RenameGroup(name, group_named(words[0]) or words[0])))
        case "simple":
            if rest.lower() not in ("on", "off"):
                raise misuse("group NAME simple on|off")
            return summarised(await session.call(staff.SetSimpleHome(name, rest.lower() == "on")))
        case "language":
            if not rest:
                raise misuse("group NAME language CODE|none")
            return summarised(await session.call(SetClassLanguage(name, None if rest.lower() == "none" else rest)))
    raise misuse(_GROUP.usage)


async def _staff(session: LineSession, arguments: str) -> Reply:
    verb, rest = first_word(arguments)
    match verb.lower():
        case "":
            return Reply([Worded(await session.call(staff.ListStaff()), _staff_lines)])
        case "add":
            return Reply([Worded(await session.call(staff.AddTeacher(id_alone(rest, _STAFF))), _new_teacher_lines)])
        case "remove":
            return summarised(await session.call(staff.RemoveTeacher(id_alone(rest, _STAFF))))
    raise misuse(_STAFF.usage)


def _staff_lines(listed: staff.StaffAndClasses) -> Iterable[Words]:
    yield tr("The staff:")
    for each in listed.staff:
        own = [as_word(group.name) for group in listed.classes if any(t.id == each.id for t in group.teachers)]
        role = tr("organiser") if each.role is Role.ORGANISER else tr("teacher")
        yield f"  {each.id}: {joined(', ', [role, *own])}"
    if simple := [as_word(group.name) for group in listed.classes if group.simple]:
        yield tr("With the simple home page: {groups}", groups=all_of(simple))
    if spoken := [f"{as_word(group.name)} ({group.language})" for group in listed.classes if group.language]:
        yield tr("With a language of their own: {groups}", groups=all_of(spoken))


def _new_teacher_lines(given: members.NewLogins) -> Iterable[Words]:
    [login] = given.logins
    return login_lines(given) if login.password else [tr("{name} is a teacher already.", name=login.id)]


TABLE = [
    Command(CLASSES, Manual("groups", tr("list the groups")), _groups),
    Command(CLASSES, _GROUP, _group),
    Command(CLASSES, _STAFF, _staff),
]
