"""An organiser's commands for people: groups, names and passwords, and keeping order."""

from collections.abc import Sequence

from server.console.arguments import (
    as_word,
    first_word,
    group_named,
    misuse,
    read_number,
    read_page,
    read_people,
    without_prefix,
    words_in,
)
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.console.times import moment, read_duration, until
from server.console.topics import Topic
from server.games.interface import Manual
from server.games.text import counted, whole_number
from server.games.views import Text
from server.play.app import App
from server.play.organising.moderation import Moderation
from server.play.organising.register import Register
from server.play.people.accounts import read_user
from server.play.people.roster import People
from server.store.audit import LogLine
from server.store.users import User, shown_end

MEMBERS = Topic(
    "members",
    "groups, names, passwords, and keeping order",
    'PEOPLE are ids and groups: `ann group:"Year 5"`. A DURATION is 30m, 2h or 7d.',
    for_organisers=True,
)
_GROUP = Manual(
    "group NAME add|remove PEOPLE",
    "put people in a class or a team, or take them out",
    """\
Put a name of several words in double quotes. An id may be in several groups.
`group NAME delete` takes everyone out of it, and keeps their ids.""",
)
_NAME = Manual("name ID [NAME]", "correct someone's real name, or take it away")
_RESET = Manual("reset-password PEOPLE", "give new passwords, and show them once")
_REMOVE = Manual(
    "remove PEOPLE",
    "delete ids and their own games for good",
    """\
Their opponents keep their games and ratings. An unfinished one is void, or in
a tournament a forfeit. `suspend` can be undone; this cannot.""",
)
_MUTE = Manual("mute ID [DURATION]", "let them say nothing, for so long or until `unmute`")
_SUSPEND = Manual("suspend ID [DURATION]", "end their logins and keep them out; their games stay")
_UNMUTE, _UNSUSPEND = Manual("unmute ID", "let them talk again"), Manual("unsuspend ID", "let them in again")
_REPORTS = Manual("reports [page N|close NUMBER]", "list the reported games, or close one's reports")
_MOST_PAGES = 10**6
_LOG = Manual("log [before LINE]", "show what organisers have done, newest first")


class MemberCommands:
    def __init__(self, register: Register, moderation: Moderation) -> None:
        self._register = register
        self._moderation = moderation
        self.table = [
            Command(MEMBERS, Manual("groups", "list the groups"), self._groups),
            Command(MEMBERS, _GROUP, self._group),
            Command(MEMBERS, _NAME, self._name),
            Command(MEMBERS, _RESET, self._reset_passwords),
            Command(MEMBERS, _REMOVE, self._remove),
            Command(MEMBERS, Manual("announce TEXT", "tell everyone who is online"), self._announce),
            Command(MEMBERS, _MUTE, self._mute),
            Command(MEMBERS, _UNMUTE, self._unmute),
            Command(MEMBERS, _SUSPEND, self._suspend),
            Command(MEMBERS, _UNSUSPEND, self._unsuspend),
            Command(MEMBERS, _REPORTS, self._reports),
            Command(MEMBERS, _LOG, self._log),
        ]

    async def _groups(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        sizes = await self._register.groups(session.actor)
        heading = "`room GROUP` shows who is in one:" if sizes else "There is no group. `group NAME add ID` makes one."
        lines = [f"  {as_word(group.name)}, {counted(size, 'member')}" for group, size in sizes.items()]
        return Reply([Text(heading, *lines, groups=[{"name": g.name, "members": size} for g, size in sizes.items()])])

    async def _group(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        name, rest = first_word(arguments)
        actor, name, (verb, rest) = session.actor, group_named(name) or name, first_word(rest)
        match verb.lower():
            case "add":
                users = await self._register.add_to_group(actor, name, _people(rest, _GROUP))
                return Reply([Text(f"In the group {name}: {_names(users)}.")])
            case "remove":
                users = await self._register.remove_from_group(actor, name, _people(rest, _GROUP))
                return Reply([Text(f"No longer in the group {name}: {_names(users)}.")])
            case "delete" if not rest:
                group = await self._register.delete_group(actor, name)
                return Reply([Text(f"The group {group.name} is gone. Its members keep their ids.")])
        raise misuse(_GROUP.usage)

    async def _name(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        user, text = _user(arguments, _NAME)
        is_quoted = text.startswith('"') and text.endswith('"') and len(words_in(text)) == 1
        user, name = await self._register.set_real_name(session.actor, user, words_in(text)[0] if is_quoted else text)
        return Reply([Text(f"{user.name} is called {name}." if name else f"{user.name} has no name.", real_name=name)])

    async def _reset_passwords(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        given = await self._register.reset_passwords(session.actor, _people(arguments, _RESET))
        lines = [f"  {each.user.name}  {password}" for each, password in given]
        logins = [{"id": p.user.name, "real_name": p.profile.real_name, "password": password} for p, password in given]
        return Reply([Text("New passwords, which are not shown again:", *lines, logins=logins)])

    async def _remove(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        users = await self._register.remove(session.actor, _people(arguments, _REMOVE))
        return Reply([Text(f"Removed for good: {_names(users)}.", removed=[user.name for user in users])])

    async def _announce(self, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        if not text:
            raise misuse("announce TEXT")
        await self._moderation.announce(session.actor, text)
        return Reply([Text("Everyone who is online is told.")])

    async def _mute(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        user, duration = _user(arguments, _MUTE)
        user, end_ms = await self._moderation.mute(session.actor, user, read_duration(duration))
        return Reply([Text(f"{user.name} is muted{until(end_ms)}.", until_ms=shown_end(end_ms))])

    async def _unmute(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        user = await self._moderation.unmute(session.actor, _one_user(arguments, _UNMUTE))
        return Reply([Text(f"{user.name} may talk.")])

    async def _suspend(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        user, duration = _user(arguments, _SUSPEND)
        user, end_ms = await self._moderation.suspend(session.actor, user, read_duration(duration))
        return Reply([Text(f"{user.name} is suspended{until(end_ms)}.", until_ms=shown_end(end_ms))])

    async def _unsuspend(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        user = await self._moderation.unsuspend(session.actor, _one_user(arguments, _UNSUSPEND))
        return Reply([Text(f"{user.name} may log in.")])

    async def _reports(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        verb, word = first_word(arguments)
        if verb.lower() == "close":
            await self._moderation.close_reports(session.actor, game := read_number(word, _REPORTS.usage))
            return Reply([Text(f"The reports of game {game} are closed.")])
        page = whole_number(word) if verb.lower() == "page" else None if verb else 1
        if not page or page > _MOST_PAGES:
            raise misuse(_REPORTS.usage)
        reports, older = await self._moderation.reports(session.actor, page)
        none = "No report is open." if page == 1 else "There are no more."
        lines = ["Reported games; `talk NUMBER` shows what was said:" if reports else none]
        for each in reports:
            lines += [
                f"  {each.game}  {each.title}",
                f"      {moment(each.at_ms)}  {each.by}: {each.text or '(no words)'}",
            ]
        if older:
            lines.append(f"`reports page {page + 1}` goes on with the {counted(older, 'older report')}.")
        return Reply([Text(*lines, reports=[each._asdict() for each in reports], more=bool(older), older=older)])

    async def _log(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        entries, more = await self._moderation.log(session.actor, read_page(arguments, _LOG.usage))
        lines = ["What organisers have done; times are UTC:" if entries else "Nothing is in the log."]
        lines += [*map(_log_line, entries), *([f"`log before {entries[-1].number}` goes on."] if more else [])]
        return Reply([Text(*lines, log=[each._asdict() for each in entries], more=more)])


def _people(text: str, manual: Manual) -> People:
    if not text:
        raise misuse(manual.usage)
    return read_people(words_in(text))


def _user(text: str, manual: Manual) -> tuple[User, str]:
    """The user whom the first word names, and the rest of the text."""
    if not text:
        raise misuse(manual.usage)
    word, _, rest = text.partition(" ")
    return read_user(without_prefix(word)), rest.strip()


def _one_user(text: str, manual: Manual) -> User:
    user, rest = _user(text, manual)
    if rest:
        raise misuse(manual.usage)
    return user


def _names(users: Sequence[User]) -> str:
    return ", ".join(user.name for user in users) or "nobody"


def _log_line(entry: LogLine) -> str:
    game = entry.game and f"game {entry.game}{f' ({entry.title})' if entry.title else ''}"
    what = " ".join(str(part) for part in (entry.deed, entry.subject, game, entry.detail) if part)
    return f"  {moment(entry.at_ms)}  {entry.organiser or '(removed)'}: {what}"


def table(app: App) -> Sequence[Command]:
    return MemberCommands(app.register, app.moderation).table
