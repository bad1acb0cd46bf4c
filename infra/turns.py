"""Long computations that take turns by key, off the event loop.

Only one runs at a time: under the GIL more would finish no sooner, and the loop would wait behind each of them.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from infra.fair_share import FairShare

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

TURN_S = 0.01
# A thread that never sleeps makes the event loop wait 5 ms for the GIL after each of its system calls.
_BREATHE_EVERY_S = 0.002
_BREATHER_S = 0.00005


class Turns:
    def __init__(self, name: str) -> None:
        self._name = name
        self._share = FairShare(1)
        self._thread = ThreadPoolExecutor(1, name)

    def for_short_jobs(self, key: Hashable) -> "ShortJobs":
        return ShortJobs(self._share, key, self._thread)

    @contextlib.contextmanager
    def for_long_jobs(self, key: Hashable) -> Iterator["LongJobs"]:
        with contextlib.closing(LongJobs(self._share, key, ThreadPoolExecutor(1, self._name))) as jobs:
            yield jobs


class ShortJobs:
    """Each job is one turn."""

    def __init__(self, share: FairShare, key: Hashable, thread: ThreadPoolExecutor) -> None:
        self._share, self._key, self._thread = share, key, thread

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        async with self._share.place(self._key):
            return await asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)


class LongJobs:
    """For jobs that call `pause` often, however deep in their work. A thread of their own keeps their place."""

    def __init__(self, share: FairShare, key: Hashable, thread: ThreadPoolExecutor) -> None:
        self._share, self._key, self._thread = share, key, thread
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
                async with self._share.place(self._key):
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
        """For the job to call. If its turn is over this waits for the next, and after `close` it ends the job."""
        if (now := time.monotonic()) < self._breathes:
            return
        if now < self._turn_ends:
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
