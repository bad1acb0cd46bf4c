"""A thread for one blocking resource. It does what a one-thread executor would, without a second future a job."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from infra.priority import follow_the_load

T = TypeVar("T")


class SerialThread:
    def __init__(self, name: str, clean_up: Callable[[], None]) -> None:
        """`clean_up` is the last thing that runs on it."""
        self._loop = asyncio.get_running_loop()
        self._clean_up = clean_up
        self._jobs: queue.SimpleQueue[tuple[asyncio.Future[Any], Callable[[], Any]] | None] = queue.SimpleQueue()
        self._stopped = False
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Cancelling the future does not stop the job."""
        if self._stopped:
            raise RuntimeError(f"the thread {self._thread.name} has been stopped")
        future: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put((future, job))
        return future

    def stop(self) -> None:
        """Returns at once, but the program does not exit before the jobs and the clean-up are done."""
        self._stopped = True
        self._jobs.put(None)
        threading.Thread(target=self._thread.join, daemon=False).start()

    def _work(self) -> None:
        while self._run_next():
            pass
        self._clean_up()

    def _run_next(self) -> bool:
        if (entry := self._jobs.get()) is None:
            return False
        follow_the_load()
        future, job = entry
        outcome: tuple[Callable[[Any], None], object]
        try:
            outcome = future.set_result, job()
        except Exception as error:
            outcome = future.set_exception, error
        with contextlib.suppress(RuntimeError):  # the loop has closed, so nobody is waiting
            self._loop.call_soon_threadsafe(_settle, future, *outcome)
        return True


def _settle(future: asyncio.Future[Any], way: Callable[[Any], None], value: object) -> None:
    if not future.cancelled():
        way(value)
