"""Giving homework to classes and pupils, taking it away, and telling them."""

import contextlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.play import topics
from server.play.events import HomeworkSet, JoinedGroup
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.finder import People
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.homework import due_of, pupils_among
from server.play.teaching.packs import Pack, Packs
from server.store.assignments import AssignmentDao, Change, ColleaguesOnly, Due, Sources
from server.store.audit import Deed, LogEntry
from server.store.users import User

_ATTEMPTS = 3

_Write = Callable[[Pack, Change], Awaitable[Sources | ColleaguesOnly | None]]


class Reassigned(NamedTuple):
    pack: Pack
    groups: Sequence[str]
    having: Sequence[User]  # those who were meant, and now have it
    lacking: Sequence[User]


class Assigner:
    def __init__(
        self, dao: AssignmentDao, packs: Packs, roles: Roles, presence: Presence, hub: Hub, tasks: BackgroundTasks
    ) -> None:
        self._dao = dao
        self._packs = packs
        self._roles = roles
        self._presence = presence
        self._hub = hub
        self._tasks = tasks
        hub.listen(JoinedGroup, self._on_joining)

    async def assign(self, actor: Actor, name: str, named: People, due: Due | None) -> Reassigned:
        def write(pack: Pack, change: Change) -> Awaitable[Sources | None]:
            return self._dao.assign(change, due, is_stored=pack.is_stored)

        return await self._change(actor, name, named, Deed.ASSIGN, write, is_news=True)

    async def move_date(self, actor: Actor, name: str, group: str, due: Due | None) -> Reassigned:
        async def write(pack: Pack, change: Change) -> Sources | None:
            if not await self._dao.of_classes(change.groups, pack.key):
                raise Reason.NOT_ASSIGNED_TO_CLASS.refusal(pack=pack.name, group=group)
            return await self._dao.move_date(change, due)

        return await self._change(actor, name, People(groups=[group]), Deed.ASSIGN, write)

    async def unassign(self, actor: Actor, name: str, named: People) -> Reassigned:
        return await self._change(actor, name, named, Deed.UNASSIGN, lambda _, change: self._dao.unassign(change))

    async def _change(
        self, actor: Actor, name: str, named: People, deed: Deed, write: _Write, is_news: bool = False
    ) -> Reassigned:
        entry = partial(LogEntry, actor.user.id, deed)
        for _ in range(_ATTEMPTS):  # the next one finds out who or what has just been removed
            reach = await self._roles.reach(actor)
            groups = [*dict.fromkeys([await reach.group(each) for each in named.groups])]
            pupils = {each.user.id: each.user for each in await pupils_among(reach, named)}
            pack, ids = await self._packs.find(name, loaded=False), [*dict.fromkeys(each.id for each in named.users)]
            log = [entry(each, detail=pack.name) for each in ids]
            log += [entry(detail=f"{pack.name}, group:{each.name}", groups=[each.key]) for each in groups]
            keys = [each.key for each in groups]
            now = await write(pack, Change(pack.key, actor.user.id, bool(reach.teacher), keys, ids, [*pupils], log))
            if isinstance(now, ColleaguesOnly):
                raise Reason.COLLEAGUES_HOMEWORK.refusal(pack=pack.name, name=pupils[now.user_id].name)
            if now is not None:
                self._hub.changed(topics.PACKS)
                if is_news:
                    await self._tell(now, [pack], but=actor)
                having = [user for user in pupils.values() if now[user.id]]
                lacking = [user for user in pupils.values() if not now[user.id]]
                return Reassigned(pack, [each.name for each in groups], having, lacking)
        raise Reason.PEOPLE_CHANGED.refusal()

    def _on_joining(self, event: JoinedGroup) -> None:
        self._tasks.start(self._tell_newcomers(event))

    async def _tell_newcomers(self, event: JoinedGroup) -> None:
        with contextlib.suppress(StorageError):  # their lists show it all the same
            if given := await self._dao.of_classes([event.key]):
                sources = await self._dao.of(sorted(await self._presence.online_among(event.user_ids)))
                await self._tell(sources, await self._packs.named([key for key, _, _ in given], loaded=False))

    async def _tell(self, sources: Sources, packs: Sequence[Pack], but: Actor | None = None) -> None:
        for user_id in await self._presence.online_among([*sources]):
            for pack in packs:
                if own := sources[user_id].get(pack.key):
                    due = due_of(own)
                    await self._hub.broadcast(user_id, HomeworkSet(pack.name, pack.game.kind, due and due.day), but)
