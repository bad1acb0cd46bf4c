"""The limits that depend on the size of an installation, and what keeps them."""

import asyncio
import contextlib
import logging
import sys
import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from infra.connections import ConnectionPool
from infra.fair_share import FairShare
from infra.token_bucket import MOST_KEYS, KeyedBuckets, TokenBucket
from server.games.refusal import Code, Refusal
from server.play.events import Dismissal, Dismissed
from server.play.hub import Sink
from server.play.reasons import Reason

log = logging.getLogger(__name__)

LOG_IN_WITHIN_S = 300.0
_BURST_S = 2
COMMANDS_OF_AN_ID = 4  # that are answered at once
# From one address, in one turn of the event loop. A request costs as much as a dozen lines.
_LINES_A_TURN, _REQUESTS_A_TURN = 32, 2
_A_FLOOD, _PAUSE_IN_A_FLOOD_S = 8, 0.002  # commands or requests that wait under one key
LEAST_HTTP_CONNECTIONS = 16  # there is room for these even when players have taken all of `max_clients`
_MOST_WAITING_FOR_THE_DATABASE = 1000

_TOO_SLOW = Dismissed(Dismissal.NO_LOGIN)


@dataclass(frozen=True)
class Limits:
    rate_limit: int = 1000  # commands a second on one connection; 0 for any number
    max_clients: int = 20_000  # connections
    max_new_ids: int = 50_000  # an hour, from one address
    max_games: int = 1000  # unfinished, for one id
    max_storage: int = 1024  # MiB, for one id

    @property
    def before_login(self) -> int:
        return max(1, self.max_clients * 3 // 4)


class Evictable(Protocol):
    def evict(self) -> None:
        """Close at once, and free the descriptor."""


class AdmissionControl:
    def __init__(self, limits: Limits, pool: ConnectionPool) -> None:
        self.limits = limits
        self.refusals: Counter[Code] = Counter()
        self._pool = pool
        self._inside: set[Sink] = set()
        self._strangers: OrderedDict[Sink, float] = OrderedDict()  # not logged in, and since when
        # Plain HTTP connections, in the order in which they last began or ended a request.
        self._idle_http: OrderedDict[Evictable, None] = OrderedDict()
        self._busy_http: OrderedDict[Evictable, None] = OrderedDict()
        self._by_id = FairShare(sys.maxsize, COMMANDS_OF_AN_ID)
        self._by_address = FairShare(sys.maxsize, _LINES_A_TURN)
        self._http_by_address = FairShare(sys.maxsize, _REQUESTS_A_TURN)
        self._new_ids = KeyedBuckets(limits.max_new_ids / 3600, limits.max_new_ids)
        self._quiet_until = 0.0

    @property
    def connections(self) -> int:
        return len(self._inside)

    def enter(self, connection: Sink) -> None:
        """For a connection that stays. Unless this refuses, `leave` must follow."""
        if self.connections >= self.limits.max_clients:
            self.refusals[Code.BUSY] += 1
            raise self.busy(Reason.CLIENTS_BUSY, most=self.limits.max_clients)
        self._make_room()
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

    def enter_http(self, connection: Evictable) -> None:
        """HTTP connections use the places that players leave free. Until `leave_http`, one may be evicted."""
        self._make_room()
        self._idle_http[connection] = None

    @contextlib.contextmanager
    def request_on(self, connection: Evictable) -> Iterator[None]:
        _move(connection, self._idle_http, self._busy_http)
        try:
            yield
        finally:
            _move(connection, self._busy_http, self._idle_http)

    def leave_http(self, connection: Evictable) -> None:
        self._idle_http.pop(connection, None)
        self._busy_http.pop(connection, None)

    def _make_room(self) -> None:
        places = self.limits.max_clients + LEAST_HTTP_CONNECTIONS - self.connections
        if len(self._idle_http) + len(self._busy_http) >= places:
            (self._idle_http or self._busy_http).popitem(last=False)[0].evict()

    def command_bucket(self) -> TokenBucket | None:
        rate = self.limits.rate_limit
        return TokenBucket(rate, _BURST_S * rate) if rate else None

    def too_fast(self) -> Refusal:
        """For a connection whose bucket is empty."""
        return Reason.COMMAND_RATE.refusal(most=self.limits.rate_limit)

    @contextlib.asynccontextmanager
    async def turn_of(self, user_id: str) -> AsyncIterator[None]:
        """Around one command. An id has only a few answered at once, however many connections it has."""
        async with self._by_id.place(user_id):
            # Always yield to the loop. Otherwise a command that awaits nothing would end before the id's next one
            # could queue up, and a flood would never show as a queue.
            await asyncio.sleep(_pause_s(self._by_id, user_id))
            yield

    async def pace(self, address: str, *, http: bool = False) -> None:
        """Slow down a flood from one address before login. Nothing is held on return, so no slow client blocks it."""
        share = self._http_by_address if http else self._by_address
        async with share.place(address):
            await asyncio.sleep(_pause_s(share, address) if http else 0)

    def admit_reads(self) -> None:
        """Refuse as `busy` if so many reads wait for a connection that this one would time out as `storage`."""
        if self._pool.waiting > _MOST_WAITING_FOR_THE_DATABASE:
            raise self.busy(Reason.DATABASE_BUSY)

    def admit_new_id(self, address: str) -> None:
        if not self._new_ids.take(address):
            raise Reason.NEW_ID_RATE.refusal()

    def busy(self, reason: Reason, **facts: object) -> Refusal:
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + 10
            log.warning("answering `busy`: %s", reason.word.replace("-", " "))
        return reason.refusal(**facts)

    async def dismiss_idle_strangers(self) -> None:
        while True:
            await asyncio.sleep(LOG_IN_WITHIN_S / 60)
            came_before = time.monotonic() - LOG_IN_WITHIN_S
            while self._strangers and next(iter(self._strangers.values())) < came_before:
                self._strangers.popitem(last=False)[0].hear(_TOO_SLOW)


def _pause_s(share: FairShare, key: str) -> float:
    """A flood must leave the event loop idle at times, or the threads that carry moves would not get the GIL."""
    return _PAUSE_IN_A_FLOOD_S if share.waiting(key) > _A_FLOOD else 0


def _move(connection: Evictable, source: dict[Evictable, None], target: dict[Evictable, None]) -> None:
    if connection in source:
        target[connection] = source.pop(connection)


class Quota:
    """A limit on how many of something each id may store.

    Counting takes a query. So the room that a count found is remembered, and it counts again once that is used up.
    """

    def __init__(self, most: int, reason: Reason) -> None:
        self._most = most
        self._reason = reason
        self._room: dict[str, int] = {}  # by user id: how many more it may add before the next count

    async def take(self, user_id: str, count: Callable[[], Awaitable[int]]) -> None:
        if (room := self._room.get(user_id, 0)) <= 0 and (room := self._most - await count()) <= 0:
            raise self._reason.refusal(most=self._most)
        if len(self._room) >= MOST_KEYS:
            self._room.clear()
        self._room[user_id] = room - 1
