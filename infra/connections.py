"""The connection pool: a fixed ring of database connections, handed out in strict rotation."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from infra.sql import Connection, StorageError, query

# A firewall can silently drop a quiet connection, so one that was idle for this long is tested before use.
CHECK_AFTER_IDLE_S = 30.0
CHECK_TIMEOUT_S = 1.0


@dataclass(slots=True)
class _Slot:
    connection: Connection | None = None
    held: bool = False
    returned_at: float = 0.0


class ConnectionPool:
    """Each connection has one holder at a time. A busy one is skipped, and a dead one replaced when its turn comes."""

    def __init__(
        self, connect: Callable[[], Awaitable[Connection]], size: int = 5, check_after_s: float = CHECK_AFTER_IDLE_S
    ) -> None:
        self.size = size
        self._connect = connect
        self._check_after_s = check_after_s
        self._ring = deque(_Slot() for _ in range(size))  # the next in rotation is on the left
        self._waiters: deque[asyncio.Future[_Slot]] = deque()
        self._closed = False

    @property
    def held(self) -> int:
        return sum(slot.held for slot in self._ring)

    @property
    def waiting(self) -> int:
        return len(self._waiters)

    @contextlib.asynccontextmanager
    async def connection(self, deadline_s: float, *, urgent: bool = False) -> AsyncIterator[Connection]:
        """Hold the next connection. Waiting for it, checking it, replacing it and using it share one deadline.

        Waiters are served in order, but an `urgent` one goes first.
        """
        slot = None
        try:
            async with asyncio.timeout(deadline_s):
                slot = self._next_free() or await self._wait_in_line(urgent)
                yield await self._working_connection(slot)
        except TimeoutError:
            counts = f"{self.held} of {self.size} connections in use, {self.waiting} waiting"
            raise StorageError(f"no answer within {deadline_s:.1f} s ({counts})") from None
        finally:
            if slot:
                self._give_back(slot)

    def close(self) -> None:
        """Close the free connections now, and the others as they come back."""
        self._closed = True
        for slot in self._ring:
            if not slot.held:
                self._discard(slot)

    def _next_free(self) -> _Slot | None:
        # No slot is free while anyone waits, so a newcomer cannot jump the line.
        for _ in range(self.size):
            slot = self._ring[0]
            self._ring.rotate(-1)
            if not slot.held:
                slot.held = True
                return slot
        return None

    async def _wait_in_line(self, urgent: bool) -> _Slot:
        waiter: asyncio.Future[_Slot] = asyncio.get_running_loop().create_future()
        (self._waiters.appendleft if urgent else self._waiters.append)(waiter)
        try:
            return await waiter
        except asyncio.CancelledError:
            if not waiter.cancelled():  # the slot arrived just before the cancellation did
                self._give_back(waiter.result())
            elif waiter in self._waiters:
                self._waiters.remove(waiter)
            raise

    def _give_back(self, slot: _Slot) -> None:
        slot.held = False
        if self._closed:
            self._discard(slot)
        slot.returned_at = time.monotonic()
        while self._waiters and self._waiters[0].done():
            self._waiters.popleft()
        if self._waiters and (free := self._next_free()):
            self._waiters.popleft().set_result(free)

    async def _working_connection(self, slot: _Slot) -> Connection:
        if self._closed:
            raise StorageError("the connection pool is closed")
        if slot.connection and slot.connection.usable and time.monotonic() - slot.returned_at > self._check_after_s:
            try:
                async with asyncio.timeout(CHECK_TIMEOUT_S):
                    await slot.connection.run(query("SELECT 1"), write=False)
            except (StorageError, TimeoutError):
                self._discard(slot)
        if slot.connection is None or not slot.connection.usable:
            self._discard(slot)
            slot.connection = await self._connect()
        return slot.connection

    @staticmethod
    def _discard(slot: _Slot) -> None:
        if slot.connection:
            slot.connection.close()
            slot.connection = None
