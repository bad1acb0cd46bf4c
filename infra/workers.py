"""The thread pool: a worker for each user id.

A few fixed threads stand ready. An id leases one for as long as it is connected. Past the fixed threads each
id gets an overflow thread, which retires when idle, and past the cap ids share the least loaded worker.
"""

import asyncio
import contextlib
import itertools
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, TypeVarTuple

from infra.priority import follow_the_load

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_Job = tuple[asyncio.Future[Any], Callable[..., Any], tuple[Any, ...]]
_Done = tuple[asyncio.Future[Any], Any, Exception | None]

# Long enough that a class which reconnects after a break finds its threads still there.
RETIRE_AFTER_S = 30.0


class Worker:
    """One thread, which runs jobs in the order they were given.

    Waking a thread costs more than a chess move, so all jobs from one turn of the event loop cross over
    together, and their results come back together.
    """

    def __init__(
        self, number: int, loop: asyncio.AbstractEventLoop, idle_s: float | None, retires: Callable[["Worker"], bool]
    ) -> None:
        self.number = number
        self._loop = loop
        self._idle_s = idle_s
        self._retires = retires
        self._gathering: list[_Job] = []
        self._batches: queue.SimpleQueue[list[_Job] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=f"worker-{number}", daemon=True)
        self._thread.start()

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> asyncio.Future[T]:
        """Run `job` on this thread. Call from the event loop, and hold the lease until the job is done."""
        future: asyncio.Future[T] = self._loop.create_future()
        if not self._gathering:
            self._loop.call_soon(self._hand_over)
        self._gathering.append((future, job, arguments))
        return future

    def stop(self) -> None:
        """Finish the jobs already given, and end the thread."""
        self._hand_over()
        self._batches.put(None)
        self._thread.join()

    def _hand_over(self) -> None:
        batch, self._gathering = self._gathering, []
        self._batches.put(batch)

    def _work(self) -> None:
        while self._run_next_batch():
            pass

    def _run_next_batch(self) -> bool:
        try:
            batch = self._batches.get(timeout=self._idle_s)
        except queue.Empty:
            return not self._retires(self)
        if batch is None:
            return False
        follow_the_load(len(batch))
        # Only results go back, with no jobs or arguments: without the GIL, this list can stay in memory until the
        # thread next wakes, and would keep their games alive.
        done: list[_Done] = []
        for future, job, arguments in batch:
            try:
                done.append((future, job(*arguments), None))
            except BaseException as error:
                done.append((future, None, _fit_for_a_future(error)))
        try:
            self._loop.call_soon_threadsafe(_deliver, done)
        except RuntimeError:  # the loop has closed, so nobody is waiting
            return False
        return True


def _fit_for_a_future(error: BaseException) -> Exception:
    """A future refuses StopIteration, and SystemExit from one would stop the whole loop."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    wrapped = RuntimeError(f"a job raised {type(error).__name__}")
    wrapped.__cause__ = error
    return wrapped


def _deliver(done: list[_Done]) -> None:
    for future, value, error in done:
        if future.done():  # cancelled meanwhile
            continue
        if error is None:
            future.set_result(value)
        else:
            future.set_exception(error)


@dataclass(slots=True)
class _Load:
    ids: int = 0
    returned_at: float = 0.0


@dataclass(slots=True)
class _Lease:
    worker: Worker
    holders: int = 0


class WorkerPool:
    """Leases workers to user ids. Create it on the event loop; `lease` and `release` are safe from any thread."""

    def __init__(self, fixed: int = 5, most: int = 16, retire_after_s: float = RETIRE_AFTER_S) -> None:
        """`most` caps all threads; 0 gives every id its own."""
        self._loop = asyncio.get_running_loop()
        self._fixed = fixed
        self._most = most
        self._retire_after_s = retire_after_s
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._loads: dict[Worker, _Load] = {}  # oldest first, so ties go to the fixed threads
        self._leases: dict[str, _Lease] = {}
        for _ in range(fixed):
            self._start_worker(idle_s=None)

    @property
    def alive(self) -> int:
        return len(self._loads)

    @property
    def overflow(self) -> int:
        return len(self._loads) - self._fixed

    def lease(self, user_id: str) -> Worker:
        """The id's worker, which stays the same until each `lease` has had its `release`."""
        with self._lock:
            lease = self._leases.get(user_id)
            if lease is None:
                lease = self._leases[user_id] = _Lease(self._choose_worker())
                self._loads[lease.worker].ids += 1
            lease.holders += 1
            return lease.worker

    def release(self, user_id: str) -> None:
        with self._lock:
            lease = self._leases[user_id]
            lease.holders -= 1
            if not lease.holders:
                del self._leases[user_id]
                load = self._loads[lease.worker]
                load.ids -= 1
                load.returned_at = time.monotonic()

    def close(self) -> None:
        with self._lock:
            workers = list(self._loads)
        for worker in workers:
            worker.stop()

    def _choose_worker(self) -> Worker:
        least_loaded = min(self._loads, key=lambda worker: self._loads[worker].ids)
        at_the_cap = 0 < self._most <= len(self._loads)
        if self._loads[least_loaded].ids and not at_the_cap:
            with contextlib.suppress(RuntimeError):  # the system has no thread to give, so share one
                return self._start_worker(self._retire_after_s)
        return least_loaded

    def _start_worker(self, idle_s: float | None) -> Worker:
        worker = Worker(next(self._numbers), self._loop, idle_s, self._retires)
        self._loads[worker] = _Load()
        return worker

    def _retires(self, worker: Worker) -> bool:
        """Decided under the lock, so that a retiring worker is never leased."""
        with self._lock:
            load = self._loads[worker]
            if load.ids or time.monotonic() - load.returned_at < self._retire_after_s:
                return False
            del self._loads[worker]
            return True
