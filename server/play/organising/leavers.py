"""For a child who leaves: all that is held on them, and forgetting them."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import NamedTuple

from infra.pacing import paced
from infra.sql import StorageError
from server.play.events import Dismissal, Forgot
from server.play.hub import Hub
from server.play.live.games import LiveGames
from server.play.organising.eraser import Eraser
from server.play.organising.personal_export import PersonalExport
from server.play.organising.vacancies import Vacancies
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.finder import People
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import Deed, LogEntry
from server.store.groups import LARGEST_GROUP
from server.store.reports import StillReported
from server.store.store import Store
from server.store.users import User

log = logging.getLogger(__name__)

_LOOK_EVERY_S = 1.0
_TAKE_OVER_AFTER_S = 60.0  # what a shell or another server has begun, since that may have been killed
_CONFIRM_EVERY_S = 1.0
_REBUILD_EVERY_S = 600.0  # after a failure, as on a full disk


class Forgotten(NamedTuple):
    users: Sequence[User]
    still_named: Sequence[User]  # whoever had one of those ids before, and was only removed. Organisers are told


class Download(NamedTuple):
    user: User
    pieces: AsyncIterator[str]  # of one JSON document. It can still refuse


class Leavers:
    def __init__(
        self,
        store: Store,
        eraser: Eraser,
        export: PersonalExport,
        roles: Roles,
        accounts: Accounts,
        vacancies: Vacancies,
        live: LiveGames,
        hub: Hub,
    ) -> None:
        self._dao, self._texts, self._people, self._audit = store.forgettings, store.texts, store.people, store.audit
        self._eraser = eraser
        self._export = export
        self._roles = roles
        self._accounts = accounts
        self._vacancies = vacancies
        self._live = live
        self._hub = hub
        self._finishing = asyncio.Lock()
        self._takes_over_at = 0.0
        self._followed_ms = self._wiped_ms = self._rebuilt_ms = 0  # the last forgetting after which that was done

    async def downloads(self, actor: Actor, named: People) -> list[Download]:
        """The log notes them."""
        reach = await self._roles.reach(actor)
        users = await _wholly_within(reach, named)
        await self._audit.add([LogEntry(actor.user.id, Deed.EXPORT, user.id) for user in users])
        return [Download(user, self._document(actor, user, reach.teacher)) for user in users]

    async def removed(self, actor: Actor) -> list[User]:
        """Those who can still be forgotten."""
        await self._roles.require_organiser(actor)
        return [*(await self._eraser.removed()).values()]

    async def forget(
        self, actor: Actor, named: People, removed: Sequence[User] = (), or_removed: bool = False
    ) -> Forgotten:
        """An id in `removed` means whoever had it before. With `or_removed`, so does one in `named` that nobody has.

        Once it has begun it is finished, even if this raises.
        """
        reach = await self._roles.reach(actor)
        if len(named.users) + len(removed) > LARGEST_GROUP:
            raise Reason.TOO_MANY_PEOPLE.refusal(most=LARGEST_GROUP)
        held = await self._people.find([user.id for user in named.users])
        gone = [user for user in named.users if or_removed and user.id not in held]
        if removed := [*removed, *gone]:
            if reach.teacher:
                raise Reason.NO_LONGER_A_PUPIL.refusal(name=removed[0].name)
            removed = await self._as_removed(removed)
        named = named._replace(users=[user for user in named.users if user not in gone])
        present = [each.user for each in await reach.leavers(named)] if any(named) or not removed else []
        try:
            if not await self._eraser.begin(present, removed, actor.user.id, reach.spared):
                raise Reason.PEOPLE_CHANGED.refusal()
            for user in present:
                self._accounts.dismiss(user.id, Dismissal.ACCOUNT_CHANGED)
            held_up = await self._finish()
        except StillReported as reported:
            raise await reach.refusal_for(reported) from None
        except StorageError:
            self._takes_over_at = 0
            raise
        if report := next((held_up[user.id] for user in present if user.id in held_up), None):
            raise Reason.FORGETTING_WAITS.refusal(name=report.name)
        earlier = await self._eraser.removed() if present and not reach.teacher else {}
        return Forgotten([*present, *removed], [earlier[user.id] for user in present if user.id in earlier])

    async def rebuild_before_serving(self) -> None:
        """A large file holds up writers for too long to be rebuilt at any other time."""
        with contextlib.suppress(StorageError):
            if not await self._dao.rebuild_file((await self._dao.standing()).last_ended_ms, if_small=False):
                log.warning("rebuilding the file failed, as on a full disk, so it may hold traces of a forgotten pupil")

    async def watch(self) -> None:
        """Finish what was interrupted, and follow what a shell or another server has finished."""
        rebuilds_at = 0.0
        while True:
            with contextlib.suppress(StorageError):
                ended_ms, is_under_way = await self._dao.standing()
                if ended_ms != self._rebuilt_ms and not len(self._live) and time.monotonic() >= rebuilds_at:
                    rebuilds_at = time.monotonic() + _REBUILD_EVERY_S
                    if await self._dao.rebuild_file(ended_ms, if_small=True):  # no game is open, so no move waits
                        self._rebuilt_ms, self._wiped_ms, rebuilds_at = ended_ms, 0, 0.0
                await self._follow(ended_ms)
                if not is_under_way:
                    self._takes_over_at = time.monotonic() + _TAKE_OVER_AFTER_S
                elif time.monotonic() >= self._takes_over_at:
                    await self._finish()
                    self._takes_over_at = time.monotonic() + _TAKE_OVER_AFTER_S
            await asyncio.sleep(_LOOK_EVERY_S)

    async def _document(self, actor: Actor, user: User, teacher: str | None) -> AsyncIterator[str]:
        confirmed_at = 0.0
        async for piece in self._export.document(user, teacher):
            if time.monotonic() > confirmed_at + _CONFIRM_EVERY_S:  # a class can be unshared during a long one
                await _wholly_within(await self._roles.reach(actor), People([user]))
                confirmed_at = time.monotonic()
            yield piece

    async def _as_removed(self, users: Sequence[User]) -> list[User]:
        known = await self._eraser.removed()
        if unknown := next((user for user in users if user.id not in known), None):
            raise Reason.NOBODY_TO_FORGET.refusal(name=unknown.name)
        return [known[user_id] for user_id in dict.fromkeys(user.id for user in users)]

    async def _finish(self) -> Mapping[str, StillReported]:
        async with self._finishing:
            held_up = await self._eraser.finish()
        await self._follow((await self._dao.standing()).last_ended_ms)
        self._accounts.announce_change()
        await self._vacancies.end_their_games()
        return held_up

    async def _follow(self, ended_ms: int) -> None:
        """Only games in memory need this. Tournaments have a new version, and every feed is read again."""
        if ended_ms != self._followed_ms:
            async for number, stored in paced((await self._texts.players(self._live.numbers())).items()):
                await self._live.follow_renaming(number, *stored)
            self._followed_ms = ended_ms
            self._hub.notify(Forgot(ended_ms))
        if ended_ms != self._wiped_ms and await self._dao.wipe_traces():
            self._wiped_ms = ended_ms


async def _wholly_within(reach: Reach, named: People) -> list[User]:
    """A download tells of all of a pupil's classes, so a teacher must have them all."""
    return [each.user for each in await (reach.leavers if reach.teacher else reach.people)(named)]
