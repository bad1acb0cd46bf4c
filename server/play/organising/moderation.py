"""Keeping order: announcements, mutes, suspensions, reports, and the log of what organisers have done."""

import asyncio
from collections.abc import Iterable, Sequence

from infra.clock import calendar_ms
from infra.tasks import BackgroundTasks
from server.play import topics
from server.play.chat import checked_text
from server.play.events import EVERYONE, Announced, Dismissal
from server.play.hub import Hub
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.finder import People, PeopleFinder
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import AuditDao, Deed, LogEntry, LogLine
from server.store.game_facts import Summary
from server.store.paging import upper_bound
from server.store.people import PeopleDao
from server.store.reports import OpenReport, ReportDao
from server.store.users import FOR_GOOD_MS, User

LINES_A_PAGE = 100
MINUTES_IN = {"d": 24 * 60, "h": 60, "m": 1}
_TOLD_A_TURN = 50


class Moderation:
    """A mute or a suspension whose `minutes` are None lasts until it is undone."""

    def __init__(
        self,
        people: PeopleDao,
        reports: ReportDao,
        audit: AuditDao,
        roles: Roles,
        finder: PeopleFinder,
        accounts: Accounts,
        presence: Presence,
        hub: Hub,
        tasks: BackgroundTasks,
    ) -> None:
        self._people = people
        self._reports = reports
        self._audit = audit
        self._roles = roles
        self._finder = finder
        self._accounts = accounts
        self._presence = presence
        self._hub = hub
        self._tasks = tasks
        hub.listen(Announced, self._pass_announcement_on)

    async def announce(self, actor: Actor, text: str) -> None:
        await self._roles.require_organiser(actor)
        await self._audit.add([LogEntry(actor.user.id, Deed.ANNOUNCE, detail=checked_text(text))])
        await self._hub.broadcast(EVERYONE, Announced(actor.user.name, text))

    async def mute(self, actor: Actor, user: User, minutes: int | None) -> tuple[User, int]:
        """Returns the user as they are known, and when it ends."""
        user, until_ms = await self._player(actor, user), _end_of(minutes)
        if not await self._people.mute(user.id, until_ms, _entry(actor, Deed.MUTE, user, minutes)):
            raise Reason.PEOPLE_CHANGED.refusal()
        self._accounts.announce_change()
        return user, until_ms

    async def unmute(self, actor: Actor, user: User) -> User:
        user = await self._anyone(actor, user)
        async with self._finder.refusing_if_removed([user]):
            await self._people.set_in_profile(user.id, "muted_until_ms", 0, _entry(actor, Deed.UNMUTE, user))
        self._accounts.announce_change()
        return user

    async def suspend(self, actor: Actor, user: User, minutes: int | None) -> tuple[User, int]:
        user, until_ms = await self._player(actor, user), _end_of(minutes)
        if not await self._people.suspend([user.id], until_ms, [_entry(actor, Deed.SUSPEND, user, minutes)]):
            raise Reason.PEOPLE_CHANGED.refusal()
        self._accounts.announce_change()
        self._accounts.dismiss(user.id, Dismissal.SUSPENDED)
        return user, until_ms

    async def unsuspend(self, actor: Actor, user: User) -> User:
        user = await self._anyone(actor, user)
        async with self._finder.refusing_if_removed([user]):
            await self._people.set_in_profile(user.id, "suspended_until_ms", 0, _entry(actor, Deed.UNSUSPEND, user))
        self._accounts.announce_change()
        return user

    async def reports(self, actor: Actor, page: int) -> tuple[list[OpenReport], int]:
        """A page of the open ones, newest first, and how many older ones there are."""
        await self._roles.require_organiser(actor)
        found = await self._reports.newest(skipped=LINES_A_PAGE * (page - 1), most=LINES_A_PAGE)
        return found, max(0, await self._reports.count() - LINES_A_PAGE * page) if len(found) == LINES_A_PAGE else 0

    async def close_reports(self, actor: Actor, game: int) -> None:
        await self._roles.require_organiser(actor)
        if not await self._reports.close(game, LogEntry(actor.user.id, Deed.CLOSE_REPORTS, game=game)):
            raise Reason.NO_REPORT.refusal(game=game)
        self._hub.changed(topics.REPORTS)

    async def log(self, actor: Actor, before: int | None) -> tuple[list[LogLine], bool]:
        """A page, newest first, and whether there are more."""
        await self._roles.require_organiser(actor)
        lines = await self._audit.newest(before=upper_bound(before), most=LINES_A_PAGE + 1)
        return lines[:LINES_A_PAGE], len(lines) > LINES_A_PAGE

    async def games_of(self, listed: Iterable[OpenReport | LogLine]) -> dict[int, Summary]:
        return await self._audit.games(sorted({each.game for each in listed if each.game}))

    async def _player(self, actor: Actor, user: User) -> User:
        await self._roles.require_organiser(actor)
        return (await self._finder.players(People([user])))[0].user

    async def _anyone(self, actor: Actor, user: User) -> User:
        await self._roles.require_organiser(actor)
        return (await self._finder.person(user)).user

    def _pass_announcement_on(self, event: Announced) -> None:
        self._tasks.start(self._tell(list(self._presence.logins), event))

    async def _tell(self, user_ids: Sequence[str], event: Announced) -> None:
        """Not by `Hub.publish`, which would call `_pass_announcement_on` again for each user."""
        for count, user_id in enumerate(user_ids, 1):
            for login in self._hub.subscriptions(user_id):
                if login.sink:
                    login.sink.hear(event)
            if not count % _TOLD_A_TURN:
                await asyncio.sleep(0)


def _end_of(minutes: int | None) -> int:
    return FOR_GOOD_MS if minutes is None else calendar_ms() + 60_000 * minutes


def _entry(actor: Actor, deed: Deed, user: User, minutes: int | None = None) -> LogEntry:
    units = [f"{minutes // size}{unit}" for unit, size in MINUTES_IN.items() if minutes and not minutes % size]
    return LogEntry(actor.user.id, deed, user.id, detail=units[0] if minutes else "")
