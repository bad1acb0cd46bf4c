"""Threads for work on what is in memory that can take long, so that it holds up no worker that other ids share."""

import asyncio
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from infra.fair_share import FairShare

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Two, so that one id cannot take them all. More would only compete with the moves for the GIL.
THREADS = 2
# A move takes the GIL a dozen times, and beside a thread that computes, each time costs the interpreter's switch
# interval of 5 ms. A short interval slows a busy server, so it holds only while a job runs.
_SHORT_SWITCH_S = 0.0001
_USUAL_SWITCH_S = sys.getswitchinterval()


class LongWork:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="long-work")
        self._share = FairShare(THREADS)
        self._running = 0

    async def run(self, key: Hashable, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The keys take turns, with one job each."""
        async with self._share.place(key):
            self._count_jobs(1)
            try:
                return await asyncio.get_running_loop().run_in_executor(self._threads, job, *arguments)
            finally:
                self._count_jobs(-1)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _count_jobs(self, more: int) -> None:
        self._running += more
        sys.setswitchinterval(_SHORT_SWITCH_S if self._running else _USUAL_SWITCH_S)
