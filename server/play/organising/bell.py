"""The end of a lesson."""

import asyncio
from typing import NamedTuple

from infra.tasks import BackgroundTasks
from server.play.organising.arbiter import Affected, Arbiter
from server.play.organising.backups import Backups
from server.play.organising.class_codes import ClassCodes
from server.play.people.actor import Actor
from server.play.people.audiences import Audiences
from server.play.people.finder import People
from server.play.people.roles import Roles
from server.store.audit import AuditDao, Deed, LogEntry

_BACKUP_AWAITED_S = 5.0  # a large one goes on after the answer, and the organisers are warned if it fails


class LessonOver(NamedTuple):
    paused: Affected
    logged_out: int


class Bell:
    def __init__(
        self,
        audit: AuditDao,
        roles: Roles,
        arbiter: Arbiter,
        codes: ClassCodes,
        backups: Backups,
        audiences: Audiences,
        tasks: BackgroundTasks,
    ) -> None:
        self._audit = audit
        self._roles = roles
        self._arbiter = arbiter
        self._codes = codes
        self._backups = backups
        self._audiences = audiences
        self._tasks = tasks

    async def end_lesson(self, actor: Actor, group: str | None) -> LessonOver:
        """Games are paused first, so that nobody who is logged out can lose one by it."""
        reach = await self._roles.reach(actor)
        groups = reach.classes if group is None else [await reach.group(group)]
        keys, names = (
            None if groups is None else [each.key for each in groups],
            ", ".join(each.name for each in groups or ()),
        )
        paused = await self._arbiter.pause(actor, None if group is None else People(groups=[group]))
        await self._audiences.end_lesson(actor, keys)
        logged_out = await self._codes.end_lesson(keys, reach.teacher)
        await self._audit.add([LogEntry(actor.user.id, Deed.LESSON_END, detail=names, groups=keys or ())])
        if backing_up := self._tasks.start(self._backups.back_up_unless_recent()):
            await asyncio.wait([backing_up], timeout=_BACKUP_AWAITED_S)
        return LessonOver(paused, logged_out)
