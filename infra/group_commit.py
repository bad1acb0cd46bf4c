"""Group commit: whatever is waiting goes into one transaction, so that many moves share one sync.

There is no timer. One commit is in flight, and the next batch is whatever arrived meanwhile.
"""

import asyncio
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from operator import itemgetter
from typing import Any, TypeVar

from infra.database import Database
from infra.sql import Rejected, StorageError, Transaction

Item = TypeVar("Item")
T = TypeVar("T")

# Writes all of a batch's items of one kind, and returns a result for each.
Writer = Callable[[list[Item]], Transaction[Sequence[T]]]
_Entry = tuple[Writer[Any, Any], Any, int, asyncio.Future[Any]]

MOST_ITEMS = 1000
# Escaped and in UTF-8, this many characters still fit MySQL's smallest default packet of 4 MB.
MOST_CHARACTERS = 500_000
# An item whose row is locked waits for it again when retried alone, and everyone behind must be answered within 10 s.
RETRY_FOR_S = 5.0


class GroupCommit:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loop = asyncio.get_running_loop()
        self._waiting: list[_Entry] = []
        self._committing: asyncio.Task[None] | None = None
        self.observe: Callable[[int, float], None] | None = None  # told each commit's items and seconds

    def submit(self, writer: Writer[Item, T], item: Item, characters: int = 0) -> asyncio.Future[T]:
        """Resolves once `item` is durable. Items that wait together may be written in any order."""
        future: asyncio.Future[T] = self._loop.create_future()
        self._waiting.append((writer, item, characters, future))
        if self._committing is None:
            self._committing = self._loop.create_task(self._commit_until_done())
        return future

    def run(self, begin: Callable[[], Transaction[T]], characters: int = 0) -> asyncio.Future[T]:
        """As `submit`, for a rare write that gains nothing from sharing statements with its like."""
        return self.submit(_run_each, begin, characters)

    async def _commit_until_done(self) -> None:
        try:
            while self._waiting:
                batch = self._take_batch()
                try:
                    await self._commit(batch)
                except StorageError as error:
                    # Fail the waiting items too, or each later batch would wait out a deadline of its own.
                    _fail([*batch, *self._waiting], error)
                    self._waiting.clear()
        finally:
            self._committing = None

    def _take_batch(self) -> list[_Entry]:
        batch = self._waiting[:MOST_ITEMS]
        characters = list(accumulate(map(itemgetter(2), batch)))
        del batch[bisect_left(characters, MOST_CHARACTERS) + 1 :]  # the item that crosses the limit is the last
        del self._waiting[: len(batch)]
        return batch

    async def _commit(self, batch: list[_Entry], gives_up: float | None = None) -> None:
        """Raises only if the database is away. A fault of one item fails that item alone."""
        began = time.monotonic()
        gives_up = gives_up or began + RETRY_FOR_S
        try:
            # A commit goes before waiting reads. Only one is ever in flight, so the reads cannot starve.
            results = await self._database.write(partial(_write, batch), urgent=True)
        except Exception as error:
            if isinstance(error, StorageError) and not isinstance(error, Rejected):
                raise
            if len(batch) == 1:
                _fail(batch, error)
                return
            # First by kind, so that one user's taken name does not cost every move a commit of its own.
            kinds = _by_writer(batch)
            for part in kinds.values() if len(kinds) > 1 else [[entry] for entry in batch]:
                if time.monotonic() > gives_up:
                    raise StorageError(f"no time was left to retry: {error}") from error
                await self._commit(part, gives_up)
        else:
            if self.observe:
                self.observe(len(batch), time.monotonic() - began)
            for future, result in results:
                if not future.done():
                    future.set_result(result)


def _run_each(transactions: list[Callable[[], Transaction[T]]]) -> Transaction[Sequence[T]]:
    results = []
    for begin in transactions:
        results.append((yield from begin()))
    return results


def _by_writer(batch: list[_Entry]) -> dict[Writer[Any, Any], list[_Entry]]:
    by_writer: defaultdict[Writer[Any, Any], list[_Entry]] = defaultdict(list)
    for entry in batch:
        by_writer[entry[0]].append(entry)
    return by_writer


def _write(batch: list[_Entry]) -> Transaction[list[tuple[asyncio.Future[Any], Any]]]:
    by_writer = _by_writer(batch)
    results: list[tuple[asyncio.Future[Any], Any]] = []
    # Every server takes its locks in the same order.
    for writer in sorted(by_writer, key=lambda writer: writer.__qualname__):
        _, items, _, futures = zip(*by_writer[writer], strict=True)
        results += zip(futures, (yield from writer(list(items))), strict=True)
    return results


def _fail(entries: list[_Entry], error: Exception) -> None:
    for *_, future in entries:
        if not future.done():
            # One exception raised in a thousand tasks would gather all their tracebacks.
            future.set_exception(type(error)(*error.args) if isinstance(error, StorageError) else error)
