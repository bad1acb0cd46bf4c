"""Processes for work that must never delay a move, and must still get done."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from infra.priority import LOWEST
from infra.processes import Processes, timed

T = TypeVar("T")

FAILURES = (BrokenExecutor, OSError)  # a TimeoutError is one too

_INSISTS_FOR_S = 60.0


class YieldingProcesses:
    """At the lowest priority a job leaves its core the moment that a move needs it.

    But on a machine that is busy with other things it gets no core at all, so after one has starved or failed, the next
    are merely nice.
    """

    def __init__(self, most: int, starved_after_s: float, hung_after_s: float) -> None:
        self._yielding = Processes(most, hung_after_s=hung_after_s / 2, niceness=LOWEST)
        self._insisting = Processes(most, hung_after_s=hung_after_s)
        self._starved_after_s = starved_after_s
        self._insists_until = 0.0

    async def run(self, key: Hashable, job: Callable[[], T]) -> tuple[T, float]:
        """With the seconds of CPU time that it took. It may raise one of `FAILURES`.

        A wait for a free process would pass for starving, so run no more at once than there are processes.
        """
        began = time.monotonic()
        processes = self._insisting if began < self._insists_until else self._yielding
        try:
            result, worked_s = await processes.run(key, timed, job)
        except FAILURES:
            self._insists_until = time.monotonic() + _INSISTS_FOR_S
            raise
        if time.monotonic() - began - worked_s > self._starved_after_s:
            self._insists_until = time.monotonic() + _INSISTS_FOR_S
        return result, worked_s

    def close(self) -> None:
        self._yielding.close()
        self._insisting.close()
