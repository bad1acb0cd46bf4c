"""Keeping order: announcements, mutes, suspensions, reports, and the log of what staff have done."""

import asyncio
from collections.abc import Iterable, Sequence

from infra.clock import calendar_ms
from infra.tasks import BackgroundTasks
from server.games.text import fold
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
from server.store.groups import Group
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

    async def announce(self, actor: Actor, text: str, name: str | None = None) -> Sequence[Group] | None:
        """To the group of that name, or to all whom the actor teaches. Returns those groups, or None for everyone."""
        reach = await self._roles.reach(actor)
        groups, to = reach.classes, reach.pupil_ids
        if name is not None:
            groups, to = [await reach.group(name)], frozenset(each.user.id for each in await reach.members(name))
        keys = [group.key for group in groups or ()]
        await self._audit.add([LogEntry(actor.user.id, Deed.ANNOUNCE, detail=checked_text(text), groups=keys)])
        to = None if to is None else to | {actor.user.id}
        await self._hub.broadcast(EVERYONE, Announced(actor.user.name, text, to))
        return groups

    async def mute(self, actor: Actor, user: User, minutes: int | None) -> tuple[User, int]:
        """Returns the user as they are known, and when it ends."""
        reach = await self._roles.reach(actor)
        user, until_ms = (await reach.players(People([user])))[0].user, _end_of(minutes)
        if not await self._people.mute(user.id, until_ms, _entry(actor, Deed.MUTE, user, minutes), reach.spared):
            raise Reason.PEOPLE_CHANGED.refusal()
        self._accounts.announce_change()
        return user, until_ms

    async def unmute(self, actor: Actor, user: User) -> User:
        user = (await (await self._roles.reach(actor)).person(user)).user
        async with self._finder.refusing_if_removed([user]):
            await self._people.set_in_profile(user.id, "muted_until_ms", 0, _entry(actor, Deed.UNMUTE, user))
        self._accounts.announce_change()
        return user

    async def suspend(self, actor: Actor, user: User, minutes: int | None) -> tuple[User, int]:
        reach = await self._roles.reach(actor)
        user, until_ms = (await reach.leavers(People([user])))[0].user, _end_of(minutes)
        log = [_entry(actor, Deed.SUSPEND, user, minutes)]
        if not await self._people.suspend([user.id], until_ms, log, reach.spared):
            raise Reason.PEOPLE_CHANGED.refusal()
        self._accounts.announce_change()
        self._accounts.dismiss(user.id, Dismissal.SUSPENDED)
        return user, until_ms

    async def unsuspend(self, actor: Actor, user: User) -> User:
        reach = await self._roles.reach(actor)
        user = (await (reach.leavers if reach.teacher else reach.people)(People([user])))[0].user
        if await self._people.is_being_forgotten(user.id):
            raise Reason.BEING_FORGOTTEN.refusal(name=user.name)
        async with self._finder.refusing_if_removed([user]):
            await self._people.set_in_profile(user.id, "suspended_until_ms", 0, _entry(actor, Deed.UNSUSPEND, user))
        self._accounts.announce_change()
        return user

    async def reports(self, actor: Actor, page: int) -> tuple[list[OpenReport], int]:
        """A page of the open ones, newest first, and how many older ones there are."""
        reach = await self._roles.reach(actor)
        own = await reach.reports_among(await self._reports.games()) if reach.teacher else None
        found, count = await self._reports.newest(own, skipped=LINES_A_PAGE * (page - 1), most=LINES_A_PAGE)
        return found, max(0, count - LINES_A_PAGE * page)

    async def close_reports(self, actor: Actor, game: int) -> None:
        """Those that the actor may read."""
        reach = await self._roles.reach(actor)
        if not (own := await reach.reports_among([game])):
            raise (Reason.NO_REPORT if await reach.hears(game) else Reason.NOT_THEIR_GAME).refusal(game=game)
        await self._reports.close(own, LogEntry(actor.user.id, Deed.CLOSE_REPORTS, game=game))
        self._hub.changed(topics.REPORTS)

    async def log(self, actor: Actor, before: int | None) -> tuple[list[LogLine], bool]:
        """A page, newest first, and whether there are more."""
        reach = await self._roles.reach(actor)
        lines = await self._audit.newest(before=upper_bound(before), most=LINES_A_PAGE + 1, teacher=reach.teacher)
        for line in lines:  # a pause of a colleague's class reaches them for a shared pupil's sake, but not its name
            name = line.detail.removeprefix("group:") if line.deed in (Deed.PAUSE, Deed.RESUME) else line.detail
            if name != line.detail and line.organiser != actor.user.name and not reach.has_class(fold(name)):
                line.detail = "group:"
        return lines[:LINES_A_PAGE], len(lines) > LINES_A_PAGE

    async def games_of(self, listed: Iterable[OpenReport | LogLine]) -> dict[int, Summary]:
        return await self._audit.games(sorted({each.game for each in listed if each.game}))

    def _pass_announcement_on(self, event: Announced) -> None:
        self._tasks.start(self._tell([*(self._presence.logins if event.to is None else event.to)], event))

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
