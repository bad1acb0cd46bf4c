"""Threads for work that can take long, so that it holds up no worker that other ids share."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from infra.fair_share import FairShare
from infra.gil import switching_quickly

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Two, so that one id cannot take them all. More would only compete with the moves for the GIL.
THREADS = 2


class LongWork:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="long-work")
        self._share = FairShare(THREADS)

    async def run(self, key: Hashable, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The keys take turns, with one job each."""
        async with self._share.place(key):
            with switching_quickly():
                return await asyncio.get_running_loop().run_in_executor(self._threads, job, *arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
