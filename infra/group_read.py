"""Group read: lookups that wait together go in one query. After a restart thousands of users ask at once."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from infra.database import Database
from infra.sql import StorageError, Transaction

Key = TypeVar("Key")
T = TypeVar("T")


class GroupRead(Generic[Key, T]):
    """`reader` returns a result for each key. A lookup never joins a query that has begun, so it is never stale."""

    def __init__(self, database: Database, reader: Callable[[list[Key]], Transaction[Sequence[T]]], most: int) -> None:
        self._database = database
        self._reader = reader
        self._most = most
        self._waiting: deque[tuple[Key, asyncio.Future[T]]] = deque()
        self._reading: asyncio.Task[None] | None = None

    def get(self, key: Key) -> asyncio.Future[T]:
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((key, future))
        if self._reading is None:
            self._reading = asyncio.create_task(self._read_until_done())
        return future

    async def _read_until_done(self) -> None:
        try:
            while self._waiting:
                batch = [self._waiting.popleft() for _ in range(min(self._most, len(self._waiting)))]
                try:
                    results = await self._database.read(partial(self._reader, [key for key, _ in batch]))
                except Exception as error:
                    # Fail the waiting lookups too, or each later query would wait out a deadline of its own.
                    for _, future in (*batch, *self._waiting):
                        if not future.done():
                            future.set_exception(
                                StorageError(*error.args) if isinstance(error, StorageError) else error
                            )
                    self._waiting.clear()
                else:
                    for (_, future), result in zip(batch, results, strict=True):
                        if not future.done():
                            future.set_result(result)
        finally:
            self._reading = None
