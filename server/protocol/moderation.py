"""Keeping order: announcements, mutes, suspensions, reports, and the log of what staff have done."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from server.games.customs import all_of
from server.play import events, topics
from server.play.organising.moderation import Moderation
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.protocol.caller import Caller
from server.protocol.game_titles import title_words
from server.protocol.log_words import log_words
from server.protocol.members import PeopleFeed, Sanction, Summary
from server.protocol.messages import Feed, News, Number, Request, news_of
from server.store.audit import LogLine
from server.store.reports import OpenReport
from server.store.users import shown_end
from server.words import Words, joined, tr

MOST_PAGES = 10**6

Minutes = Annotated[int, Meta(ge=1, le=99_999 * 24 * 60)] | None  # None lasts until it is undone


class Announce(Request[Summary], frozen=True):
    text: str
    group: str | None = None  # None is all whom the user teaches


class Sanctioned(Sanction):
    id: str


class Mute(Request[Sanctioned], frozen=True):
    id: str
    minutes: Minutes = None


class Unmute(Request[Summary], frozen=True):
    id: str


class Suspend(Request[Sanctioned], frozen=True):
    id: str
    minutes: Minutes = None


class Unsuspend(Request[Summary], frozen=True):
    id: str


class WordedReport(OpenReport):
    game_label: Words  # `title` is English


class OpenReports(Struct):
    reports: Sequence[WordedReport]
    page: int
    more: bool
    older: int  # how many more


class ListReports(Feed[OpenReports], frozen=True):
    page: Annotated[int, Meta(ge=1, le=MOST_PAGES)] = 1

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.REPORTS]


class CloseReports(Request[Summary], frozen=True):
    game: Number


class WordedLogLine(LogLine):
    text: Words
    game_label: Words


class OrganisersLog(Struct):
    log: Sequence[WordedLogLine]
    more: bool


class ReadLog(PeopleFeed[OrganisersLog], frozen=True):
    """`Accounts.watch` announces every new entry as a change of people."""

    before: Number | None = None


class ModerationHandlers:
    def __init__(self, moderation: Moderation) -> None:
        self._moderation = moderation

    async def announce(self, caller: Caller, request: Announce) -> Summary:
        if (groups := await self._moderation.announce(caller.actor, request.text, request.group)) is None:
            return Summary(tr("Everyone who is online is told."))
        names = all_of(group.name for group in groups)
        return Summary(
            tr("Those of {groups} who are online are told.", groups=names) if groups else tr("You have no class.")
        )

    async def mute(self, caller: Caller, request: Mute) -> Sanctioned:
        user, until_ms = await self._moderation.mute(caller.actor, read_user(request.id), request.minutes)
        return Sanctioned(shown_end(until_ms), user.name)

    async def unmute(self, caller: Caller, request: Unmute) -> Summary:
        user = await self._moderation.unmute(caller.actor, read_user(request.id))
        return Summary(tr("{name} may talk.", name=user.name))

    async def suspend(self, caller: Caller, request: Suspend) -> Sanctioned:
        user, until_ms = await self._moderation.suspend(caller.actor, read_user(request.id), request.minutes)
        return Sanctioned(shown_end(until_ms), user.name)

    async def unsuspend(self, caller: Caller, request: Unsuspend) -> Summary:
        user = await self._moderation.unsuspend(caller.actor, read_user(request.id))
        return Summary(tr("{name} may log in.", name=user.name))

    async def list_reports(self, caller: Caller, request: ListReports) -> OpenReports:
        reports, older = await self._moderation.reports(caller.actor, request.page)
        labels = await self._game_labels(reports)
        worded = [WordedReport(**asdict(each), game_label=labels.get(each.game, "")) for each in reports]
        return OpenReports(worded, request.page, older > 0, older)

    async def close_reports(self, caller: Caller, request: CloseReports) -> Summary:
        await self._moderation.close_reports(caller.actor, request.game)
        return Summary(tr("The reports of game {game} are closed.", game=request.game))

    async def read_log(self, caller: Caller, request: ReadLog) -> OrganisersLog:
        lines, more = await self._moderation.log(caller.actor, request.before)
        labels = await self._game_labels(lines)
        worded = [
            WordedLogLine(**asdict(each), text=log_words(each), game_label=labels.get(each.game, "")) for each in lines
        ]
        return OrganisersLog(worded, more)

    async def _game_labels(self, listed: Iterable[OpenReport | LogLine]) -> dict[int | None, Words]:
        titles = {number: title_words(game) for number, game in (await self._moderation.games_of(listed)).items()}
        return {number: joined(", ", [heading, *details]) for number, (heading, details) in titles.items()}


class Announcement(Struct):
    by: str
    text: str


class AnnouncementMade(News, tag="announcement"):
    announcement: Announcement


class Onlooker(Struct):
    game: int
    by: str


class GameOpened(News, tag="looked-on"):
    onlooker: Onlooker


@news_of.register
def _looked_on(event: events.LookedOn) -> GameOpened:
    return GameOpened(Onlooker(event.game, event.by))


class NewReport(Struct):
    game: int
    by: str
    text: str


class GameReported(News, tag="report"):
    report: NewReport


@news_of.register
def _announced(event: events.Announced) -> AnnouncementMade:
    return AnnouncementMade(Announcement(event.by, event.text))


@news_of.register
def _reported(event: events.Reported) -> GameReported:
    return GameReported(NewReport(event.game, event.by, event.text))
