"""Who follows which teacher's board.

That is worked out from what is stored: when a show changes on any server, and each second while there is one. So a
class that changes, a clock that stops and a teacher who has gone need no event of their own.
"""

import asyncio
import contextlib
from collections.abc import Sequence, Set
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.coalescing import CoalescingJob
from infra.pacing import paced
from infra.sql import StorageError
from server.play import topics
from server.play.events import Changed, Event, GameGone, ShowChanged, WentOffline
from server.play.hub import Hub, Subscription
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.reasons import Reason
from server.store.shows import Show, ShowDao

MOST_LISTED = 1000  # of one audience

_CHECK_EVERY_S = 1.0
_TEACHER_SEEN_EVERY_MS = 10_000


class Roll(NamedTuple):
    """It is replaced only when it has changed."""

    shows: Sequence[Show] = ()
    online: Set[str] = frozenset()  # on any server, of those who are shown a board
    playing: Set[str] = frozenset()  # of those, whose clocks run


class Audiences:
    def __init__(self, dao: ShowDao, presence: Presence, hub: Hub, peers: Peers) -> None:
        self._dao = dao
        self._presence = presence
        self._hub = hub
        self._peers = peers
        self.shows: Sequence[Show] = ()  # the latest first
        self.roll = Roll()
        self._following: dict[str, Show] = {}  # what each who is online here has been brought to
        self._refreshing = CoalescingJob(self._refresh)
        hub.subscribe(Subscription(topics.SHOWS, self, self))
        hub.listen(WentOffline, self._forget)
        hub.listen(GameGone, self._on_game_gone)

    def follows(self, actor: Actor, game: int) -> bool:
        return (show := self._following.get(actor.user.id)) is not None and show.game == game

    def latest_for(self, user_id: str) -> Show | None:
        """Of two teachers, the one who showed last has the pupil."""
        for show in self.shows:
            if show.is_for(user_id):
                return show
        return None

    def own_show(self, actor: Actor) -> int | None:
        return next((show.game for show in self.shows if show.teacher.id == actor.user.id), None)

    async def at_login(self, actor: Actor) -> int | None:
        """The board that the new session is to bring to its front. No event tells an id's first session of it."""
        if (show := await self._due(actor)) is None:
            return None
        if len(self._presence.logins.get(actor.user.id, ())) == 1:
            self._following.setdefault(actor.user.id, show)
        return show.game if await self.admit(actor, show.game) else None

    async def admit(self, actor: Actor, game: int) -> bool:
        if self.follows(actor, game):
            return True
        if (show := await self._due(actor)) is None or show.game != game:
            return False
        await self.refresh()  # their clock may have stopped since the last
        return True

    async def require_free(self, actor: Actor) -> None:
        """For whatever begins a game."""
        if self._peers.exist or self.latest_for(actor.user.id):
            await self.refresh()
            if show := self.latest_for(actor.user.id):
                refusal = Reason.BOARD_ON_SHOW.refusal(name=show.teacher.name, game=show.game)
                refusal.advice = refusal.advice if self.follows(actor, show.game) else ""
                raise refusal

    async def release(self, actor: Actor) -> bool:
        """End their own show, and say whether they had one."""
        await self.refresh()
        was_shown = self.own_show(actor) is not None
        await self._dao.unshow(actor.user.id)
        await self.changed()
        return was_shown

    async def end_lesson(self, actor: Actor, group_keys: Sequence[str] | None) -> None:
        await self._dao.end_lesson(actor.user.id, group_keys)
        await self.changed()

    async def changed(self) -> None:
        """Call this once a show is stored or ended. When it returns, this server's sessions have heard."""
        self._hub.changed(topics.SHOWS)
        await self.refresh()

    async def refresh(self) -> None:
        await self._refreshing.done()

    def hear(self, event: Event) -> None:
        self._refreshing.ask()

    async def run(self) -> None:
        self._refreshing.ask()
        await self._refreshing.run()

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            if self.shows:
                await self.refresh()
                with contextlib.suppress(StorageError):
                    await self.note_teachers()

    async def note_teachers(self) -> None:
        """Those who are at their boards on this server."""
        due = [show for show in self.shows if show.seen_ms < calendar_ms() - _TEACHER_SEEN_EVERY_MS]
        if games := [show.game for show in due if self._has_its_teacher(show)]:
            await self._dao.note_teacher_seen(games)

    async def _due(self, actor: Actor) -> Show | None:
        """None also while their clock runs."""
        if self._peers.exist:
            await self.refresh()
        if self.latest_for(actor.user.id) is None or await self._dao.on_the_clock([actor.user.id]):
            return None
        return self.latest_for(actor.user.id)

    async def _refresh(self) -> None:
        self.shows = await self._dao.shows()
        here = [*self._presence.logins] if self.shows or self._following else []
        due = {user_id: show for user_id in here if (show := self.latest_for(user_id))}
        online = {*due, *await self._online_elsewhere()}
        playing = await self._dao.on_the_clock([*online])
        for user_id in playing:
            due.pop(user_id, None)
        moved = [each for each in here if _call(due.get(each)) != _call(self._following.get(each))]
        async for user_id in paced(moved, waking=True):
            self._bring(user_id, due.get(user_id))
        if (roll := Roll([each._replace(seen_ms=0) for each in self.shows], online, playing)) != self.roll:
            self.roll = roll
            self._hub.publish(topics.AUDIENCES, Changed())

    async def _online_elsewhere(self) -> set[str]:
        if not (self._peers.exist and self.shows):
            return set()
        if any(show.is_for_all for show in self.shows):
            return {each for each in await self._presence.some_online(MOST_LISTED) if self.latest_for(each)}
        return await self._peers.online_elsewhere([*{each for show in self.shows for each in show.ids}])

    def _bring(self, user_id: str, show: Show | None) -> None:
        was = self._following.pop(user_id, None)
        if show and user_id in self._presence:
            self._following[user_id] = show
        if _call(was) != _call(show):
            game, by = (show.game, show.teacher.name) if show else (None, None)
            self._hub.publish(user_id, ShowChanged(game, by, was.game if was and was.game != game else None))

    def _has_its_teacher(self, show: Show) -> bool:
        owners = (each.owner for each in self._hub.subscriptions(show.game))
        return any(isinstance(owner, Actor) and owner.user.id == show.teacher.id for owner in owners)

    def _forget(self, event: WentOffline) -> None:
        self._following.pop(event.user.id, None)

    def _on_game_gone(self, event: GameGone) -> None:
        if any(show.game == event.game for show in self.shows):
            self._hub.changed(topics.SHOWS)


def _call(show: Show | None) -> tuple[int, int] | None:
    """Showing the same board again calls back those who have left it."""
    return (show.game, show.shown_ms) if show else None
