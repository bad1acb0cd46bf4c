"""Long computations that take turns by key, off the event loop.

Only one runs at a time: under the GIL more would finish no sooner, and the loop would wait behind each of them.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from infra.fair_share import FairShare
from infra.gil import switching_quickly

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

TURN_S = 0.01
# A thread that never sleeps makes the event loop wait 5 ms for the GIL after each of its system calls.
_BREATHE_EVERY_S = 0.003
_BREATHER_S = 0.00005


class TimeSlices:
    def __init__(self, name: str) -> None:
        self.wanted_by = 0  # the job whose turn it is, and those that wait
        self._name = name
        self._share = FairShare(1)
        self._thread = ThreadPoolExecutor(1, name)

    def for_short_jobs(self, key: Hashable) -> "ShortJobs":
        return ShortJobs(self, key, self._thread)

    @contextlib.contextmanager
    def for_long_jobs(self, key: Hashable) -> Iterator["LongJobs"]:
        with contextlib.closing(LongJobs(self, key, ThreadPoolExecutor(1, self._name))) as jobs:
            yield jobs

    @contextlib.asynccontextmanager
    async def turn_of(self, key: Hashable) -> AsyncIterator[None]:
        self.wanted_by += 1
        try:
            async with self._share.place(key):
                with switching_quickly():
                    yield
        finally:
            self.wanted_by -= 1


class ShortJobs:
    """Each job is one turn."""

    def __init__(self, slices: TimeSlices, key: Hashable, thread: ThreadPoolExecutor) -> None:
        self._slices, self._key, self._thread = slices, key, thread

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        async with self._slices.turn_of(self._key):
            return await asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)


class LongJobs:
    """For jobs that call `pause` often, however deep in their work. A thread of their own keeps their place."""

    def __init__(self, slices: TimeSlices, key: Hashable, thread: ThreadPoolExecutor) -> None:
        self._slices, self._key, self._thread = slices, key, thread
        self._loop = asyncio.get_running_loop()
        self._paused: asyncio.Future[None] = self._loop.create_future()
        self._next_turn = threading.Semaphore(0)
        self._turn_ends = self._breathes = 0.0
        self._closed = False

    async def run(self, job: Callable[[], T]) -> T:
        """One at a time. After a cancellation only `close` may follow."""
        running: asyncio.Future[T] | None = None
        try:
            while not (running and running.done()):
                async with self._slices.turn_of(self._key):
                    self._paused, now = self._loop.create_future(), time.monotonic()
                    self._turn_ends, self._breathes = now + TURN_S, now + min(_BREATHE_EVERY_S, TURN_S)
                    if running:
                        self._next_turn.release()
                    else:
                        running = self._loop.run_in_executor(self._thread, job)
                    await asyncio.wait((running, self._paused), return_when=asyncio.FIRST_COMPLETED)
            return running.result()
        finally:
            if running:
                running.cancel()  # so that nobody is expected to ask how an abandoned job ended

    def pause(self) -> None:
        """For the job to call. It gives way if the turn is over and another waits. After `close` it ends the job."""
        if (now := time.monotonic()) < self._breathes:
            return
        if now < self._turn_ends or self._slices.wanted_by == 1:
            time.sleep(_BREATHER_S)
            self._breathes = now + _BREATHE_EVERY_S
        elif not self._closed:
            self._loop.call_soon_threadsafe(self._paused.set_result, None)
            self._next_turn.acquire()
        if self._closed:
            raise asyncio.CancelledError

    def close(self) -> None:
        self._closed = True
        self._next_turn.release()
        self._thread.shutdown(wait=False)
