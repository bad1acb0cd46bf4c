"""A few places, shared out so that whoever asks for most is the one who waits."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Hashable
from typing import NamedTuple, Protocol, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class FairPool(Protocol):
    async def run(self, key: Hashable, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T: ...


class Share(NamedTuple):
    """One key's use of a pool, with the same `run` as a worker."""

    pool: FairPool
    key: Hashable

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await self.pool.run(self.key, job, *arguments)


class FairShare:
    """Each key, such as a user id, has a line of its own, and the lines take turns.

    So however many wait under other keys, a newcomer waits for at most one turn of each of those keys.
    """

    def __init__(self, places: int, most_for_one_key: int = 1) -> None:
        self._free = places
        self._most_for_one_key = most_for_one_key
        self._held: Counter[Hashable] = Counter()
        self._lines: dict[Hashable, deque[asyncio.Future[None]]] = {}  # the next in turn comes first

    def waiting(self, key: Hashable) -> int:
        return len(self._lines.get(key, ()))

    @contextlib.asynccontextmanager
    async def place(self, key: Hashable) -> AsyncIterator[None]:
        await self.take(key)
        try:
            yield
        finally:
            self.give_back(key)

    async def take(self, key: Hashable) -> None:
        """Wait for a place. Cancelling a waiter takes it out of its line."""
        waiter: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._lines.setdefault(key, deque()).append(waiter)
        self._hand_out()
        try:
            await waiter
        except asyncio.CancelledError:
            if waiter.cancelled():
                self._leave_the_line(key, waiter)
            else:  # the place came just before the cancellation
                self.give_back(key)
            raise

    def _leave_the_line(self, key: Hashable, waiter: asyncio.Future[None]) -> None:
        if waiter in (line := self._lines.get(key, deque())):
            line.remove(waiter)
            if not line:
                del self._lines[key]

    def give_back(self, key: Hashable) -> None:
        self._free += 1
        self._held[key] -= 1
        if not self._held[key]:
            del self._held[key]
        if key in self._lines:  # behind those who came while it held the place
            self._lines[key] = self._lines.pop(key)
        self._hand_out()

    def _hand_out(self) -> None:
        while self._free:
            for key in self._lines:
                if self._held[key] < self._most_for_one_key:
                    break
            else:
                return
            line = self._lines.pop(key)
            if not (waiter := line.popleft()).cancelled():
                self._free -= 1
                self._held[key] += 1
                waiter.set_result(None)
            if line:
                self._lines[key] = line
