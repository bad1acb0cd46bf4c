"""This server as one of several.

All that servers tell each other is first stored. The bus then says where to look, and each server also looks by
itself: often while Redis is away, and now and then for a message that was lost.
"""

import asyncio
import contextlib
import json
import logging
import secrets
import time
from collections.abc import Sequence

from infra.bus import RedisAddress, RedisBus
from infra.sql import StorageError
from server.cluster.coalescing import CoalescingJob
from server.cluster.heartbeat import ClusterPlayTime
from server.games.refusal import Refusal
from server.play import notices
from server.play.hall import Hall
from server.play.live import LiveGame
from server.play.peers import Notice, Peers
from server.play.refereeing.playtime import GAP_MS
from server.play.replay import ON_THE_LOOP
from server.store.cluster import Beat, ClusterDao, Visit
from server.store.store import Store

log = logging.getLogger(__name__)

POLL_WITHOUT_THE_BUS_S = 0.25
POLL_WITH_THE_BUS_S = 3.0
_LEAVE_WITHIN_S = 1.0
_ADOPT_EVERY_S = 60.0
_A_QUERY = 500
_LOOK = "look"  # a game's topic otherwise carries its number of stored steps


class Node(Peers):
    exist = True

    _hall: Hall
    _bus: RedisBus

    def __init__(self, store: Store, address: RedisAddress) -> None:
        self._id = secrets.randbits(62)
        self._dao = ClusterDao(store.database, store.commits, self._id)
        self._address = address
        self.time = ClusterPlayTime(self._dao, self._after_beat)
        self._moved: set[str] = set()  # users whose visits are yet to be written
        self._seats: dict[str, set[int]] = {}  # the games in which each was last written as a player
        self._writing_visits = False
        self._adopts_at = time.monotonic() + _ADOPT_EVERY_S
        self._doubted: set[int] = set()  # games that may be behind
        self._catching_up: dict[int, bool] = {}  # and whether once more is due
        self._delivered: set[int] = set()  # notices that are yet to be dropped
        self._visits = CoalescingJob(self._write_visits)
        self._heads = CoalescingJob(self._check_heads)
        self._mail = CoalescingJob(self._read_mail)
        self._adoption = CoalescingJob(self._adopt_clocks)

    async def join(self, hall: Hall) -> None:
        self._hall = hall
        installation = await self._dao.join(secrets.token_hex(8), GAP_MS)
        self._bus = RedisBus(self._address, f"adjourn:{installation}:", self._hear)
        self._bus.subscribe(f"server:{self._id}")
        await self.time.confirm()
        with contextlib.suppress(StorageError):  # it is tried again
            await self._dao.clear_after_the_dead()
        for errand in (self._visits, self._heads, self._mail, self._adoption):
            hall.tasks.start(errand.run())
        for chore in (self._bus.run(), self.time.beat_forever(), self._poll()):
            hall.tasks.start(chore)

    async def leave(self) -> None:
        """Spares the others the wait until they would take this server for dead."""
        with contextlib.suppress(StorageError, TimeoutError):
            await asyncio.wait_for(self._dao.leave(), _LEAVE_WITHIN_S)

    def follow(self, live: LiveGame) -> None:
        self._bus.subscribe(f"game:{live.number}")
        self._doubt(live.number)

    def stepped(self, live: LiveGame) -> None:
        self._bus.publish(f"game:{live.number}", str(live.rows))

    def deleted(self, live: LiveGame) -> None:
        self._bus.publish(f"game:{live.number}", _LOOK)

    async def find_players(self, live: LiveGame) -> None:
        if (head := (await self._dao.heads([live.number])).get(live.number)) and live.referee:
            live.referee.place_elsewhere(head.sides_elsewhere)

    def moved(self, user_id: str) -> None:
        self._moved.add(user_id)
        self._visits.ask()

    async def published(self) -> None:
        if self._moved or self._writing_visits:
            await self._visits.done()

    async def send(self, notice: Notice, user_id_or_game: str | int) -> None:
        for server in await self._dao.send(json.dumps(notice), user_id_or_game):
            self._bus.publish(f"server:{server}", _LOOK)

    async def elsewhere(self, user_ids: Sequence[str]) -> set[str]:
        return await self._dao.elsewhere(user_ids) if user_ids else set()

    async def online(self, most: int) -> tuple[int, Sequence[tuple[str, int | None]]]:
        await self.published()
        return await self._dao.online(most)

    def _hear(self, topic: str, message: bytes | None) -> None:
        kind, _, number = topic.partition(":")
        if message in (None, _LOOK.encode()):
            if kind == "server":
                self._mail.ask()
            else:
                self._doubt(int(number))
        elif kind == "game" and message and message.isdigit() and len(message) < 20:
            if (live := self._hall.live.get(int(number))) and int(message) > live.rows:
                self._catch_up(live)
        else:
            log.warning("dropped a message on the bus that cannot be read: %.60r", message)

    def _after_beat(self, beat: Beat) -> None:
        if beat.joined:
            for visitor in self._hall.presence.visitors:
                self.moved(visitor.user.id)
        if self.time.restarted_ms not in (None, beat.restarted_ms):  # another server took this one for dead
            self._hall.live.referees.hold_all()
        # Now and then too, in case the answer to a beat that buried a server was lost.
        if beat.buried or time.monotonic() > self._adopts_at:
            self._adopts_at = time.monotonic() + _ADOPT_EVERY_S
            self._adoption.ask()

    async def _poll(self) -> None:
        polled_at = time.monotonic()
        while True:
            await asyncio.sleep(POLL_WITHOUT_THE_BUS_S)
            if self._bus.connected and time.monotonic() < polled_at + POLL_WITH_THE_BUS_S:
                continue
            polled_at = time.monotonic()
            for topic in [topic for topic in self._bus.topics if topic.startswith("game:")]:
                number = int(topic.removeprefix("game:"))
                if self._hall.live.get(number):
                    self._doubt(number)
                else:
                    self._bus.unsubscribe(topic)
            self._mail.ask()

    def _doubt(self, game: int) -> None:
        self._doubted.add(game)
        self._heads.ask()

    async def _check_heads(self) -> None:
        while self._doubted:
            numbers = [self._doubted.pop() for _ in range(min(_A_QUERY, len(self._doubted)))]
            heads = await self._dao.heads(numbers)  # if this fails, the next poll doubts them again
            for live in filter(None, map(self._hall.live.get, numbers)):
                head = heads.get(live.number)
                if head is None or head.rows > live.rows:
                    self._catch_up(live, deleted=head is None)
                if head and live.referee:
                    live.referee.place_elsewhere(head.sides_elsewhere)

    def _catch_up(self, live: LiveGame, *, deleted: bool = False) -> None:
        if deleted or live.number not in self._catching_up:
            self._hall.tasks.start(self._take_a_turn(live, deleted))
        self._catching_up[live.number] = True

    async def _take_a_turn(self, live: LiveGame, deleted: bool) -> None:
        try:
            with contextlib.suppress(StorageError, Refusal):
                while self._catching_up.get(live.number, True):
                    async with live.turn:
                        self._catching_up[live.number] = False
                        if deleted:
                            live.forget()
                        await live.state(next(iter(live.followers)).worker if live.followers else ON_THE_LOOP)
        finally:
            self._catching_up.pop(live.number, None)

    async def _write_visits(self) -> None:
        self._writing_visits = True
        try:
            while self._moved:
                user_ids = [self._moved.pop() for _ in range(min(_A_QUERY, len(self._moved)))]
                visits = {user_id: self._visits_of(user_id) for user_id in user_ids}
                try:
                    await self._dao.set_visits(visits)
                except StorageError:
                    self._moved.update(user_ids)
                    raise
                for user_id, each in visits.items():
                    self._tell_the_tables(user_id, {game for game, side in each if side is not None})
        finally:
            self._writing_visits = False

    def _visits_of(self, user_id: str) -> set[Visit]:
        sessions = self._hall.presence.sessions(user_id)
        return {Visit(each.front.number if each.front and each.front.referee else 0, each.side) for each in sessions}

    def _tell_the_tables(self, user_id: str, seats: set[int]) -> None:
        for game in self._seats.pop(user_id, set()) ^ seats:
            self._bus.publish(f"game:{game}", _LOOK)
        if seats:
            self._seats[user_id] = seats

    async def _read_mail(self) -> None:
        while mail := await self._dao.notices():
            for number, body in mail:
                if number not in self._delivered:
                    try:
                        await notices.deliver(self._hall, json.loads(body))
                    except (KeyError, TypeError, ValueError, Refusal) as error:
                        log.warning("dropped a notice from another server: %r", error)
                    self._delivered.add(number)
            await self._dao.drop_notices([number for number, _ in mail])
            self._delivered.clear()

    async def _adopt_clocks(self) -> None:
        """Flags must fall also in games whose players and server have all gone. A running clock keeps one in memory."""
        await self._dao.clear_after_the_dead()
        for number in await self._dao.unattended_clocks(self.time.restarted_ms or 0):
            live = self._hall.live.open(number)
            with contextlib.suppress(Refusal):
                async with live.turn:
                    await live.state(ON_THE_LOOP)
