"""Staff's commands for people: names and passwords, and keeping order."""

from collections.abc import Iterable

from server.console.arguments import (
    first_word,
    group_named,
    misuse,
    read_named,
    read_number,
    read_page,
    without_prefix,
    words_in,
)
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.notifications import lines_of
from server.console.room_views import lasting
from server.console.session import LineSession
from server.console.times import read_minutes
from server.console.topics import Topic
from server.console.views import warning
from server.games.customs import moment
from server.games.interface import Manual
from server.games.text import whole_number
from server.games.views import Worded
from server.play import events
from server.protocol import members, moderation, settings
from server.protocol.backups import BackedUp, BackUp
from server.protocol.messages import Named
from server.store.settings import NewIds
from server.words import Sentence, Words, tr, trn

MEMBERS = Topic(
    "members",
    tr("names, passwords, and keeping order"),
    tr('PEOPLE are ids and groups: `ann group:"Year 5"`. A DURATION is 30m, 2h or 7d.'),
    for_staff=True,
)
_NAME = Manual("name ID [NAME]", tr("correct someone's real name, or take it away"))
_RESET = Manual("reset-password PEOPLE", tr("give new passwords, and show them once"))
_REMOVE = Manual(
    "remove PEOPLE",
    tr("delete ids and their own games for good"),
    tr(
        "Their opponents keep their games and ratings. An unfinished one is void, or in a tournament a forfeit. "
        "`suspend` can be undone; this cannot."
    ),
)
_ANNOUNCE = Manual("announce [group:NAME] TEXT", tr("tell a class, or all whom you teach, if online"))
_MUTE = Manual("mute ID [DURATION]", tr("let them say nothing, for so long or until `unmute`"))
_UNMUTE = Manual("unmute ID", tr("let them talk again"))
_SUSPEND = Manual("suspend ID [DURATION]", tr("end their logins and keep them out; their games stay"))
_UNSUSPEND = Manual("unsuspend ID", tr("let them in again"))
_REPORTS = Manual("reports [page N|close NUMBER]", tr("list the reported games, or close one's reports"))
_LOG = Manual("log [before LINE]", tr("show what staff have done, newest first"))
_NEW_IDS = Manual(
    "new-ids [open|closed]",
    tr("show or choose whether anyone may make an id"),
    tr("The first class list closes the server, unless you have chosen. Ids that exist go on."),
)
_BACKUP = Manual("backup", tr("make a backup now"), tr("The server also makes one each day, if anything has changed."))


def summarised(reply: members.Summary) -> Reply:
    return Reply([Worded(reply, lambda done: [done.summary])])


async def _name(session: LineSession, arguments: str) -> Reply:
    user, text = _id_and_rest(arguments, _NAME)
    is_quoted = text.startswith('"') and text.endswith('"') and len(words_in(text)) == 1
    return summarised(await session.call(members.SetRealName(user, words_in(text)[0] if is_quoted else text)))


async def _reset_passwords(session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(members.ResetPasswords(people_in(arguments, _RESET))), login_lines)])


def login_lines(given: members.NewLogins) -> Iterable[Words]:
    yield tr("New passwords, which are not shown again:")
    yield from (f"  {each.id}  {each.password}" for each in given.logins)


async def _remove(session: LineSession, arguments: str) -> Reply:
    return summarised(await session.call(members.RemovePeople(people_in(arguments, _REMOVE))))


async def _announce(session: LineSession, text: str) -> Reply:
    group = None
    if group_named(text) is not None:
        word, text = first_word(text)
        group = group_named(word)
    if not text:
        raise misuse(_ANNOUNCE.usage)
    return summarised(await session.call(moderation.Announce(text, group)))


async def _mute(session: LineSession, arguments: str) -> Reply:
    user, duration = _id_and_rest(arguments, _MUTE)
    muted = await session.call(moderation.Mute(user, read_minutes(duration)))
    return _sanctioned(muted, tr("{name} is muted."), tr("{name} is muted until {time} UTC."))


async def _suspend(session: LineSession, arguments: str) -> Reply:
    user, duration = _id_and_rest(arguments, _SUSPEND)
    suspended = await session.call(moderation.Suspend(user, read_minutes(duration)))
    return _sanctioned(suspended, tr("{name} is suspended."), tr("{name} is suspended until {time} UTC."))


def _sanctioned(reply: moderation.Sanctioned, for_good: Sentence, until: Sentence) -> Reply:
    return Reply([Worded(reply, lambda done: [lasting(done, for_good, until).filled(name=done.id)])])


async def _unmute(session: LineSession, arguments: str) -> Reply:
    return summarised(await session.call(moderation.Unmute(id_alone(arguments, _UNMUTE))))


async def _unsuspend(session: LineSession, arguments: str) -> Reply:
    return summarised(await session.call(moderation.Unsuspend(id_alone(arguments, _UNSUSPEND))))


async def _reports(session: LineSession, arguments: str) -> Reply:
    verb, word = first_word(arguments)
    if verb.lower() == "close":
        return summarised(await session.call(moderation.CloseReports(read_number(word, _REPORTS.usage))))
    page = whole_number(word) if verb.lower() == "page" else None if verb else 1
    if not page or page > moderation.MOST_PAGES:
        raise misuse(_REPORTS.usage)
    return Reply([Worded(await session.call(moderation.ListReports(page)), _report_lines)])


def _report_lines(listed: moderation.OpenReports) -> Iterable[Words]:
    if listed.reports:
        yield tr("Reported games; `talk NUMBER` shows what was said:")
    else:
        yield tr("No report is open.") if listed.page == 1 else tr("There are no more.")
    for each in listed.reports:
        text = each.text or tr("(no words)")
        yield f"  {each.game}  {each.game_label}"
        yield f"      {moment(each.at_ms)}  {each.by}: {text}"
    if listed.older:
        yield trn(
            "`reports page {page}` goes on with the {count} older report.",
            "`reports page {page}` goes on with the {count} older reports.",
            count=listed.older,
            page=listed.page + 1,
        )


async def _log(session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(moderation.ReadLog(read_page(arguments, _LOG.usage))), _log_lines)])


def _log_lines(page: moderation.OrganisersLog) -> Iterable[Words]:
    yield tr("What staff have done; times are UTC:") if page.log else tr("Nothing is in the log.")
    for each in page.log:
        yield f"  {moment(each.at_ms)}  {each.text}" + (f" ({each.game_label})" if each.game_label else "")
    if page.more:
        yield tr("`log before {line}` goes on.", line=page.log[-1].number)


async def _new_ids(session: LineSession, arguments: str) -> Reply:
    match arguments.lower():
        case "":
            return summarised(await session.call(settings.ShowNewIds()))
        case NewIds.OPEN | NewIds.CLOSED as chosen:
            return summarised(await session.call(settings.SetNewIds(NewIds(chosen))))
    raise misuse(_NEW_IDS.usage)


async def _backup(session: LineSession, arguments: str) -> Reply:
    if arguments:
        raise misuse(_BACKUP.usage)
    return Reply([Worded(await session.call(BackUp()), _backup_lines)])


def _backup_lines(done: BackedUp) -> list[Words]:
    return [done.summary, f"file: {done.file}", *([warning(done.warning)] if done.warning else [])]


def people_in(text: str, manual: Manual) -> Named:
    if not text:
        raise misuse(manual.usage)
    return read_named(words_in(text))


def _id_and_rest(text: str, manual: Manual) -> tuple[str, str]:
    if not text:
        raise misuse(manual.usage)
    word, _, rest = text.partition(" ")
    return without_prefix(word), rest.strip()


def id_alone(text: str, manual: Manual) -> str:
    user, rest = _id_and_rest(text, manual)
    if rest:
        raise misuse(manual.usage)
    return user


@lines_of.register
def _announced(event: events.Announced) -> Iterable[Words]:
    yield tr("{name} announces: {text}", name=event.by, text=event.text)


@lines_of.register
def _looked_on(event: events.LookedOn) -> Iterable[Words]:
    yield tr("{name} has opened your game {game} against the computer.", name=event.by, game=event.game)


@lines_of.register
def _reported(event: events.Reported) -> Iterable[Words]:
    line = tr("{name} reports game {game}: {text}") if event.text else tr("{name} reports game {game}.")
    yield line.filled(name=event.by, game=event.game, text=event.text)


TABLE = [
    Command(MEMBERS, _NAME, _name),
    Command(MEMBERS, _RESET, _reset_passwords),
    Command(MEMBERS, _REMOVE, _remove),
    Command(MEMBERS, _ANNOUNCE, _announce),
    Command(MEMBERS, _MUTE, _mute),
    Command(MEMBERS, _UNMUTE, _unmute),
    Command(MEMBERS, _SUSPEND, _suspend),
    Command(MEMBERS, _UNSUSPEND, _unsuspend),
    Command(MEMBERS, _REPORTS, _reports),
    Command(MEMBERS, _LOG, _log),
    Command(MEMBERS, _NEW_IDS, _new_ids),
    Command(MEMBERS, _BACKUP, _backup),
]
