"""Locks for work that waits on the database: a game's, an id's or a cookie's."""

import asyncio
from collections.abc import Hashable
from types import TracebackType
from weakref import WeakValueDictionary

from infra.sql import StorageError


class FairLock:
    """First come, first served.

    If the holder fails with a `StorageError`, so do all who wait. Otherwise each would wait out the database's
    deadline in turn, and the third in line would be answered after three of them.
    """

    __slots__ = ("__weakref__", "_waiting", "locked")

    def __init__(self) -> None:
        self.locked = False
        self._waiting: list[asyncio.Future[None]] = []

    async def __aenter__(self) -> None:
        if not self.locked:
            self.locked = True
            return
        waiter: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append(waiter)
        try:
            await waiter
        except asyncio.CancelledError:
            if not waiter.cancelled() and waiter.exception() is None:  # the lock came just before the cancellation
                self._release()
            raise

    def _release(self, error: BaseException | None = None) -> None:
        while self._waiting:
            waiter = self._waiting.pop(0)
            if waiter.done():
                continue
            if not isinstance(error, StorageError):
                waiter.set_result(None)
                return
            waiter.set_exception(StorageError(*error.args))
        self.locked = False

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._release(error)


class KeyedLocks:
    """A lock for each key, kept only while it is in use."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, FairLock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> FairLock:
        return self._locks.setdefault(key, FairLock())
