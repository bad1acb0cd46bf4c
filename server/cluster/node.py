"""This server as one of several.

All that servers tell each other is first stored. The bus then says where to look, and each server also looks by
itself: often while Redis is away, and now and then for a message that was lost.
"""

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections.abc import Sequence

import msgspec

from infra.bus import RedisAddress, RedisBus
from infra.coalescing import CoalescingJob
from infra.pacing import paced
from infra.sql import StorageError, Transaction
from server.cluster.heartbeat import ClusterPlayTime
from server.games.refusal import Refusal
from server.play import topics
from server.play.app import App
from server.play.events import EVERYONE, Changed, SharedEvent, Topic, Woke
from server.play.games import Watch
from server.play.live.game import LiveGame
from server.play.live.playtime import GAP_MS
from server.play.live.replay import ON_THE_LOOP
from server.play.live.sleep import SLEEP_MS
from server.play.peers import Peers
from server.store.cluster import Beat, ClusterDao, Visit
from server.store.store import Store

log = logging.getLogger(__name__)

POLL_WITHOUT_THE_BUS_S = 0.25
POLL_WITH_THE_BUS_S = 3.0
_LEAVE_WITHIN_S = 1.0
_ADOPT_EVERY_S = 60.0
_A_QUERY = 500
_MAIL = msgspec.json.Decoder(tuple[Topic, SharedEvent])
_EVERY_SERVER = "server:all"
_CHANGES = "changed"  # a topic, which carries a server's id and then some of the hub's topics, each on a line
_GATHER_CHANGES_S = 0.05
_ANY_LIST = "any list"  # a notice: its sender has changed lists, and may have failed to say which on the bus
_FAILED_STEPS = "failed"  # a topic, which carries GAME:NUMBER
# A message that means "read the database". Any other on a game's topic is that game's number of stored steps.
_LOOK = "look"


class Node(Peers):
    exist = True

    _bus: RedisBus

    def __init__(self, store: Store, address: RedisAddress) -> None:
        self._id = secrets.randbits(62)
        self._dao = ClusterDao(store.database, store.commits, self._id)
        self._address = address
        self.time = ClusterPlayTime(self._dao, self._before_beat, self._after_beat)
        self._unwritten: set[str] = set()  # users whose visits are yet to be written
        self._seats: dict[str, set[int]] = {}  # the games in which each was last written as a player
        self._writing_visits = self._has_slept = False
        self._awake_ms = 0  # the play time at which this server last knew that it had not slept
        self._adopts_at = time.monotonic() + _ADOPT_EVERY_S
        self._to_check: set[int] = set()  # games that may be behind the database
        self._catching_up: dict[int, bool] = {}  # by game: whether another read must follow this one
        self._delivered: set[int] = set()  # notices that were published here, and are still in the database
        self._changed_lists: set[str] = set()  # that the others are yet to be told of
        self._has_changed_lists = False  # since it last left the notice `_ANY_LIST`
        self._lost_changes = CoalescingJob(self._send_lost_changes)
        self._visits = CoalescingJob(self._write_visits)
        self._heads = CoalescingJob(self._check_heads)
        self._mail = CoalescingJob(self._read_mail)
        self._adoption = CoalescingJob(self._adopt_clocks)

    async def join(self, app: App) -> None:
        """The app is built with this as its peers, so its services can be taken only now."""
        self._live, self._referee, self._games = app.live, app.referee, app.games
        self._presence, self._hub, self._tasks, self._health = app.presence, app.hub, app.tasks, app.health
        self._sleep = app.sleep
        self._hub.listen(Woke, self._on_woke)
        installation = await self._dao.join(secrets.token_hex(8), GAP_MS)
        self._bus = RedisBus(self._address, f"adjourn:{installation}:", self._hear)
        for topic in (f"server:{self._id}", _EVERY_SERVER, _FAILED_STEPS, _CHANGES):
            self._bus.subscribe(topic)
        await self.time.confirm()
        self._awake_ms = self.time.now_ms()
        with contextlib.suppress(StorageError):  # it is tried again
            await self._dao.clear_after_the_dead()
        for job in (self._visits, self._heads, self._mail, self._adoption, self._lost_changes):
            self._tasks.start(job.run())
        for work in (self._bus.run(), self.time.beat_forever(), self._poll()):
            self._tasks.start(work)

    async def leave(self) -> None:
        """Sign off in the database, so that the others need not wait to find this server dead."""
        with contextlib.suppress(StorageError, TimeoutError):
            await asyncio.wait_for(self._dao.leave(), _LEAVE_WITHIN_S)

    def follow(self, game: int) -> None:
        self._bus.subscribe(f"game:{game}")
        self._check_soon(game)

    def stepped(self, game: int, stored_steps: int) -> None:
        self._bus.publish(f"game:{game}", str(stored_steps))

    def deleted(self, game: int) -> None:
        self._bus.publish(f"game:{game}", _LOOK)

    def changed(self, topic: str) -> None:
        if not self._changed_lists:
            asyncio.get_running_loop().call_later(_GATHER_CHANGES_S, self._publish_changes)
        self._changed_lists.add(topic)

    def _publish_changes(self) -> None:
        self._bus.publish(_CHANGES, "\n".join([str(self._id), *self._changed_lists]))
        self._changed_lists.clear()
        self._has_changed_lists = True

    async def _send_lost_changes(self) -> None:
        """For when this server is or was cut off from Redis. The others may not be, and then they poll no lists."""
        if self._has_changed_lists:
            self._has_changed_lists = False
            try:
                await self._dao.send(_ANY_LIST, None)
            except StorageError:
                self._has_changed_lists = True
                raise
            self.news_stored()

    def _hear_changes(self, message: bytes | None) -> None:
        """`message` is None if some may have been missed, and then every followed list counts as changed."""
        sender, *lists = message.decode(errors="replace").split("\n") if message else ["", *self._hub.lists()]
        for topic in lists if sender != str(self._id) else ():
            if topic.startswith("#"):
                self._hub.publish(topic, Changed())

    async def attended_elsewhere(self, games: Sequence[int]) -> dict[int, frozenset[int]]:
        heads = await self._dao.heads(games) if games else {}
        return {game: head.sides_elsewhere for game, head in heads.items()}

    async def waiting_for(self, user_id: str) -> dict[int, int]:
        await self.presence_stored()
        return await self._dao.opponents_elsewhere(user_id)

    def presence_changed(self, user_id: str) -> None:
        self._unwritten.add(user_id)
        self._visits.ask()

    async def presence_stored(self) -> None:
        if self._unwritten or self._writing_visits:
            await self._visits.done()

    async def send(self, topic: Topic, event: SharedEvent) -> None:
        body = msgspec.json.encode((topic, event)).decode()
        for server in await self._dao.send(body, None if topic == EVERYONE else topic):
            self._bus.publish(f"server:{server}", _LOOK)

    def write_news(self, news: Sequence[tuple[Topic, SharedEvent]]) -> Transaction[None]:
        return self._dao.write_for_all([msgspec.json.encode(each).decode() for each in news])

    def news_stored(self) -> None:
        self._bus.publish(_EVERY_SERVER, _LOOK)

    async def online_elsewhere(self, user_ids: Sequence[str]) -> set[str]:
        return await self._dao.elsewhere(user_ids) if user_ids else set()

    async def online(self, most: int) -> tuple[int, Sequence[tuple[str, int | None]]]:
        await self.presence_stored()
        return await self._dao.online(most)

    def _hear(self, topic: str, message: bytes | None) -> None:
        kind, _, number = topic.partition(":")
        if topic == _CHANGES:
            self._hear_changes(message)
            if message is None:
                self._lost_changes.ask()
        elif topic == _FAILED_STEPS:
            if step := re.fullmatch(rb"([0-9]{1,18}):([0-9]{1,9})", message or b""):
                self._health.doubt(int(step[1]), int(step[2]))
        elif message in (None, _LOOK.encode()):
            if kind == "server":
                self._mail.ask()
            else:
                self._check_soon(int(number))
        elif kind == "game" and message and message.isdigit() and len(message) < 20:
            if (live := self._live.get(int(number))) and int(message) > live.stored_steps:
                self._catch_up(live)
        else:
            log.warning("dropped a message on the bus that cannot be read: %.60r", message)

    def _on_woke(self, event: Woke) -> None:
        self._has_slept = True

    async def _before_beat(self) -> None:
        await self._sleep.wait_until_awake()
        if self._has_slept:
            await self._dao.restart_if_all_slept(self._awake_ms, SLEEP_MS)
            self._has_slept = False
        self._awake_ms = self.time.now_ms()
        await self._check_steps()

    async def _check_steps(self) -> None:
        """Clocks run while any server beats. So if a step cannot be stored, the others must test that and stop too."""
        try:
            await self._health.check_steps()
        except StorageError:
            if step := self._health.doubted:
                self._bus.publish(_FAILED_STEPS, "{}:{}".format(*step))
            raise

    def _after_beat(self, beat: Beat) -> None:
        if beat.joined:
            for user_id in self._presence.logins:
                self.presence_changed(user_id)
        if self.time.restarted_ms not in (None, beat.restarted_ms):  # all slept, or another took this one for dead
            self._referee.pause_all_for_restart()
        # Take over a dead server's clocks. Also do it now and then: the beat that found it dead may have timed out.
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
                if self._live.get(number):
                    self._check_soon(number)
                else:
                    self._bus.unsubscribe(topic)
            self._mail.ask()
            if not self._bus.connected:
                self._hear_changes(None)
                self._lost_changes.ask()

    def _check_soon(self, game: int) -> None:
        self._to_check.add(game)
        self._heads.ask()

    async def _check_heads(self) -> None:
        while self._to_check:
            numbers = [self._to_check.pop() for _ in range(min(_A_QUERY, len(self._to_check)))]
            heads = await self._dao.heads(numbers)  # if this fails, the next poll checks them again
            for live in filter(None, map(self._live.get, numbers)):
                head = heads.get(live.number)
                if head is None:
                    self._tasks.start(self._reread(live))
                elif head.stored_steps > live.stored_steps:
                    self._catch_up(live)
                if head and live.match:
                    self._referee.place_elsewhere(live, head.sides_elsewhere)

    def _catch_up(self, live: LiveGame) -> None:
        if live.number not in self._catching_up:
            self._tasks.start(self._read_new_steps(live))
        self._catching_up[live.number] = True

    async def _read_new_steps(self, live: LiveGame) -> None:
        try:
            with contextlib.suppress(StorageError, Refusal):
                while self._catching_up[live.number]:
                    async with live.lock:
                        self._catching_up[live.number] = False
                        # A solo game's step can be long, and so goes to its owner's worker.
                        watch = None if live.match else next(iter(self._hub.subscriptions(live.number)), None)
                        await self._live.current(live, watch.owner.worker if isinstance(watch, Watch) else ON_THE_LOOP)
        finally:
            self._catching_up.pop(live.number, None)

    async def _reread(self, live: LiveGame) -> None:
        with contextlib.suppress(StorageError):  # the next poll checks it again
            await self._live.reread(live)

    async def _write_visits(self) -> None:
        self._writing_visits = True
        try:
            while self._unwritten:
                user_ids = [self._unwritten.pop() for _ in range(min(_A_QUERY, len(self._unwritten)))]
                visits = {user_id: self._visits_of(user_id) for user_id in user_ids}
                try:
                    await self._dao.set_visits(visits)
                except StorageError:
                    self._unwritten.update(user_ids)
                    raise
                self._hub.changed(topics.PEOPLE)
                for user_id, each in visits.items():
                    self._publish_presence(user_id, {game for game, side in each if side is not None})
        finally:
            self._writing_visits = False

    def _visits_of(self, user_id: str) -> set[Visit]:
        visits = {Visit(each.game.number, each.side) for each in self._games.visits(user_id)}
        return visits or ({Visit(0, None)} if user_id in self._presence else set())

    def _publish_presence(self, user_id: str, seats: set[int]) -> None:
        """Have the other servers look at each game where this player has come to the board, or left it."""
        for game in self._seats.pop(user_id, set()) ^ seats:
            self._hub.changed(topics.board(game))
            self._bus.publish(f"game:{game}", _LOOK)
        if seats:
            self._seats[user_id] = seats

    async def _read_mail(self) -> None:
        while mail := await self._dao.notices():
            async for number, body in paced(mail):
                if body == _ANY_LIST:
                    self._hear_changes(None)
                elif number not in self._delivered:
                    try:
                        self._hub.publish(*_MAIL.decode(body))
                    except msgspec.DecodeError as error:
                        log.warning("dropped a notice from another server: %r", error)
                    self._delivered.add(number)
            await self._dao.drop_notices([number for number, _ in mail])
            self._delivered.clear()

    async def _adopt_clocks(self) -> None:
        """Load the games whose clocks run with no player on any server, so that the referee calls their flags."""
        await self._dao.clear_after_the_dead()
        for number in await self._dao.unattended_clocks(self.time.restarted_ms or 0):
            live = self._live.open(number)
            with contextlib.suppress(Refusal):
                async with live.lock:
                    await self._live.current(live, ON_THE_LOOP)
