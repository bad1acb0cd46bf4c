"""The limits that depend on the size of an installation, and what keeps them."""

import asyncio
import logging
import time
from collections import Counter, OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from infra.connections import ConnectionPool
from infra.token_bucket import MOST_KEYS, KeyedBuckets, TokenBucket
from server.games.refusal import Code
from server.play.denials import Denial, Why
from server.play.events import Dismissal, Dismissed
from server.play.hub import Sink

log = logging.getLogger(__name__)

LOG_IN_WITHIN_S = 300.0
_BURST_S = 2
_LEAST_QUEUE = 1000
_MOST_WAITING_FOR_THE_DATABASE = 1000

_TOO_SLOW = Dismissed(Dismissal.NO_LOGIN)


@dataclass(frozen=True)
class Limits:
    rate_limit: int = 1000  # commands a second on one connection; 0 for any number
    max_clients: int = 20_000  # connections
    max_new_ids: int = 50_000  # an hour, from one address
    max_games: int = 1000  # unfinished, for one id

    @property
    def before_login(self) -> int:
        return max(1, self.max_clients * 3 // 4)

    @property
    def queued(self) -> int:
        """Commands that are being answered, where a long one counts once more for each KiB."""
        return max(_LEAST_QUEUE, self.before_login)


class AdmissionControl:
    def __init__(self, limits: Limits, pool: ConnectionPool) -> None:
        self.limits = limits
        self.room_in_the_queue = limits.queued
        self.refusals: Counter[Code] = Counter()
        self._pool = pool
        self._inside: set[Sink] = set()
        self._strangers: OrderedDict[Sink, float] = OrderedDict()  # not logged in, and since when
        self._new_ids = KeyedBuckets(limits.max_new_ids / 3600, limits.max_new_ids)
        self._quiet_until = 0.0

    @property
    def connections(self) -> int:
        return len(self._inside)

    def enter(self, connection: Sink) -> None:
        """For a connection that stays. Unless this refuses, `leave` must follow."""
        if self.connections >= self.limits.max_clients:
            self.refusals[Code.BUSY] += 1
            raise self.busy(Why.CLIENTS_BUSY, most=self.limits.max_clients)
        self._inside.add(connection)
        self._strangers[connection] = time.monotonic()
        # The oldest makes way, so that idle connections cannot keep everyone from logging in.
        if len(self._strangers) > self.limits.before_login:
            self._strangers.popitem(last=False)[0].hear(_TOO_SLOW)

    def logged_in(self, connection: Sink) -> None:
        self._strangers.pop(connection, None)

    def leave(self, connection: Sink) -> None:
        self._inside.discard(connection)
        self._strangers.pop(connection, None)

    def command_bucket(self) -> TokenBucket | None:
        rate = self.limits.rate_limit
        return TokenBucket(rate, _BURST_S * rate) if rate else None

    def admit_command(self, weight: int, bucket: TokenBucket | None = None) -> None:
        """Whether or not this refuses, add `weight` to `room_in_the_queue` once the command is answered."""
        self.room_in_the_queue -= weight
        if bucket and not bucket.take():
            raise Denial(Why.COMMAND_RATE, most=self.limits.rate_limit)
        if self.room_in_the_queue < 0:
            raise self.busy(Why.COMMANDS_BUSY)

    def admit_reads(self) -> None:
        """Reads wait for a connection one by one, and at the end of a long line they would time out as `storage`."""
        if self._pool.waiting > _MOST_WAITING_FOR_THE_DATABASE:
            raise self.busy(Why.DATABASE_BUSY)

    def admit_new_id(self, address: str) -> None:
        if not self._new_ids.take(address):
            raise Denial(Why.NEW_ID_RATE)

    def busy(self, why: Why, **facts: object) -> Denial:
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + 10
            log.warning("answering `busy`: %s", why.name.lower().replace("_", " "))
        return Denial(why, **facts)

    async def dismiss_idle_strangers(self) -> None:
        while True:
            await asyncio.sleep(LOG_IN_WITHIN_S / 60)
            came_before = time.monotonic() - LOG_IN_WITHIN_S
            while self._strangers and next(iter(self._strangers.values())) < came_before:
                self._strangers.popitem(last=False)[0].hear(_TOO_SLOW)


class Quota:
    """A limit on something that each id stores. It is counted only when what was added since could have reached it."""

    def __init__(self, most: int, why: Why) -> None:
        self._most = most
        self._why = why
        self._room: dict[str, int] = {}  # at least

    async def take(self, user_id: str, count: Callable[[], Awaitable[int]]) -> None:
        if (room := self._room.get(user_id, 0)) <= 0 and (room := self._most - await count()) <= 0:
            raise Denial(self._why, most=self._most)
        if len(self._room) >= MOST_KEYS:
            self._room.clear()
        self._room[user_id] = room - 1
