"""Who follows which teacher's board.

That is worked out from what is stored: when a show changes on any server, and each second while there is one. So a
class that changes, a clock that stops and a teacher who has gone need no event of their own.
"""

import asyncio
import contextlib
from collections.abc import Sequence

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

_CHECK_EVERY_S = 1.0
_TEACHER_SEEN_EVERY_MS = 10_000


class Audiences:
    def __init__(self, dao: ShowDao, presence: Presence, hub: Hub, peers: Peers) -> None:
        self._dao = dao
        self._presence = presence
        self._hub = hub
        self._peers = peers
        self.shows: Sequence[Show] = ()  # the latest first
        self._following: dict[str, int] = {}  # the game that each who is online here has been brought to
        self._refreshing = CoalescingJob(self._refresh)
        hub.subscribe(Subscription(topics.SHOWS, self, self))
        hub.listen(WentOffline, self._forget)
        hub.listen(GameGone, self._on_game_gone)

    def follows(self, actor: Actor, game: int) -> bool:
        return self._following.get(actor.user.id) == game

    def latest_for(self, user_id: str) -> Show | None:
        """Of two teachers, the one who showed last has the pupil."""
        for show in self.shows:
            if show.is_for(user_id):
                return show
        return None

    def own_show(self, actor: Actor) -> int | None:
        return next((show.game for show in self.shows if show.teacher.id == actor.user.id), None)

    async def shown_to(self, actor: Actor) -> Show | None:
        """None also while their clock runs. It tells no session, so one that asks must bring the board itself."""
        user_id = actor.user.id
        if self._peers.exist:
            await self.refresh()
        if self.latest_for(user_id) is None or await self._dao.on_the_clock([user_id]):
            return None
        if (show := self.latest_for(user_id)) and len(self._presence.logins.get(user_id, ())) == 1:
            self._following.setdefault(user_id, show.game)
        return show

    async def admit(self, actor: Actor, game: int) -> bool:
        return (show := await self.shown_to(actor)) is not None and show.game == game

    async def require_free(self, actor: Actor) -> None:
        """For whatever begins a game."""
        if self._peers.exist or self.latest_for(actor.user.id):
            await self.refresh()
            if show := self.latest_for(actor.user.id):
                raise Reason.BOARD_ON_SHOW.refusal(name=show.teacher.name, game=show.game)

    async def release(self, actor: Actor) -> bool:
        """End their own show, and say whether they had one."""
        await self.refresh()
        was_shown = self.own_show(actor) is not None
        await self._dao.unshow(actor.user.id)
        await self.changed()
        return was_shown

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

    async def _refresh(self) -> None:
        before, self.shows = self.shows, await self._dao.shows()
        online = [*self._presence.logins] if self.shows or self._following else []
        due = {user_id: show for user_id in online if (show := self.latest_for(user_id))}
        for user_id in await self._dao.on_the_clock([*due]):
            del due[user_id]
        games = {user_id: show.game for user_id, show in due.items()}
        moved = [each for each in online if games.get(each) != self._following.get(each)]
        async for user_id in paced(moved, waking=True):
            self._bring(user_id, due.get(user_id))
        if moved or [each._replace(seen_ms=0) for each in before] != [each._replace(seen_ms=0) for each in self.shows]:
            self._hub.publish(topics.AUDIENCES, Changed())

    def _bring(self, user_id: str, show: Show | None) -> None:
        was = self._following.pop(user_id, None)
        if show and user_id in self._presence:
            self._following[user_id] = show.game
        if was != (game := show.game if show else None):
            self._hub.publish(user_id, ShowChanged(game, show.teacher.name if show else None, was))

    def _has_its_teacher(self, show: Show) -> bool:
        owners = (each.owner for each in self._hub.subscriptions(show.game))
        return any(isinstance(owner, Actor) and owner.user.id == show.teacher.id for owner in owners)

    def _forget(self, event: WentOffline) -> None:
        self._following.pop(event.user.id, None)

    def _on_game_gone(self, event: GameGone) -> None:
        if any(show.game == event.game for show in self.shows):
            self._hub.changed(topics.SHOWS)
