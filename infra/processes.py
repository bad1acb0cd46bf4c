"""Processes for heavy, pure work, which in a thread would take the GIL from the moves."""

import asyncio
import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import TypeVar, TypeVarTuple

from infra.fair_share import FairShare
from infra.priority import lower_priority

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
    from subprocess import CREATE_NO_WINDOW

    # The `creationflags` of a child that speaks only through pipes. It gets no window, and none of our Ctrl-C.
    WINDOWLESS = CREATE_NO_WINDOW
else:
    from multiprocessing.connection import Connection

    WINDOWLESS = 0

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

log = logging.getLogger(__name__)

# At least two, so that one id cannot take them all.
PROCESSES = min(max((os.cpu_count() or 1) - 1, 2), 4)
IDLE_S = 300.0
NICENESS = 10


class Processes:
    """They start when they are needed, and end when they have been idle for a while, or when this program does."""

    def __init__(
        self, most: int = PROCESSES, idle_s: float = IDLE_S, hung_after_s: float | None = None, niceness: int = NICENESS
    ) -> None:
        self._niceness = niceness
        self._most = most
        self._hung_after_s = hung_after_s
        self._idle_s = idle_s
        self._share = FairShare(most)
        self._pool: _Pool | None = None
        self._jobs = 0
        self._retiring: asyncio.TimerHandle | None = None

    async def run(self, key: Hashable, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The keys take turns, with one job each.

        The job is a module's function. It, its arguments and what it returns or raises are pickled. If a process dies,
        the job is run a second time. If it hangs, all processes are killed, and it raises TimeoutError.
        """
        if self._retiring:
            self._retiring.cancel()
        self._jobs += 1
        try:
            try:
                return await self._run(key, partial(job, *arguments))
            except BrokenExecutor:
                log.warning("a worker process has died, so all are replaced")
            return await self._run(key, partial(job, *arguments))
        finally:
            self._jobs -= 1
            if not self._jobs:
                self._retiring = asyncio.get_running_loop().call_later(self._idle_s, self.close)

    def close(self) -> None:
        """It waits for no job."""
        if pool := self._pool:
            self._pool = None
            pool.close()

    async def _run(self, key: Hashable, job: Callable[[], T]) -> T:
        await self._share.take(key)
        # A running job cannot be stopped, so it keeps its key's place even if the caller is cancelled. Otherwise one id
        # could fill every process by starting jobs and hanging up.
        running = asyncio.create_task(self._submit(job))
        running.add_done_callback(partial(self._finished, key))
        return await asyncio.shield(running)

    async def _submit(self, job: Callable[[], T]) -> T:
        pool = self._pool = self._pool or _Pool(self._most, self._niceness)
        try:
            async with asyncio.timeout(self._hung_after_s) as limit:
                return await pool.run(job)
        except (BrokenExecutor, TimeoutError) as error:
            if self._pool is pool and (limit.expired() or isinstance(error, BrokenExecutor)):
                self._pool = None
                pool.kill()
            raise

    def _finished(self, key: Hashable, running: asyncio.Task[T]) -> None:
        self._share.give_back(key)
        if not running.cancelled():
            running.exception()  # or asyncio logs the failure of a job whose caller has gone


class _Pool:
    """Each worker watches a pipe whose other end only we hold. The system closes that even if we are killed."""

    def __init__(self, most: int, niceness: int) -> None:
        # A fork would copy our sockets, and locks that other threads hold.
        context = multiprocessing.get_context("spawn")
        self._their_end, self._our_end = context.Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(most, context, _begin_work, (self._their_end, niceness))

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        try:
            return asyncio.get_running_loop().run_in_executor(self.executor, job)
        except OSError as error:  # a worker has just died, and the executor's thread is closing its queues
            raise BrokenExecutor(*error.args) from error

    def kill(self) -> None:
        """A worker that hangs may not notice its pipe. The jobs of the others fail with BrokenExecutor."""
        for process in list(self.executor._processes.values()):  # Python 3.14 has `kill_workers`
            process.kill()
        self.close(cancel_jobs=False)

    def close(self, cancel_jobs: bool = True) -> None:
        self.executor.shutdown(wait=False, cancel_futures=cancel_jobs)
        self._our_end.close()
        self._their_end.close()


def timed(job: Callable[[*Arguments], T], *arguments: *Arguments) -> tuple[T, float]:
    """A job that also returns the seconds of CPU time that it took."""
    began = time.process_time()
    return job(*arguments), time.process_time() - began


def _begin_work(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all that share the terminal
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    lower_priority(os.getpid(), niceness)
    threading.Thread(target=_end_with, args=(pipe,), daemon=True).start()


def _end_with(pipe: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        pipe.recv_bytes()
    os._exit(0)
