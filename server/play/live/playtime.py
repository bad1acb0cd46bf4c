"""The time that game clocks run on: monotonic, and standing still while the database is away.

While any clock runs, a small write, the beat, checks the database four times a second. A longer gap between two beats
is cut out of play time whole. That covers a frozen server too, which `sleep.py` also treats as a restart.
"""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Protocol

from infra.sql import StorageError
from infra.tasks import BackgroundTasks

BEAT_MS = 250
GAP_MS = 750


class Timer(Protocol):
    def cancel(self) -> None: ...


class PlayTime(Protocol):
    # If other servers share this time: when the first of them started. Clocks from before then wait for their players.
    restarted_ms: int | None
    stands_still: bool  # the last beat has failed
    on_gap: Callable[[], None]  # called when it stops, and when it goes on after a gap

    def now_ms(self) -> int:
        """It can go back by up to GAP_MS, when a beat fails or is late and the time since the last is cut out."""

    def is_in_a_gap(self) -> bool:
        """Whether the last beat is overdue or has failed. Other servers' time may then have run on."""

    def call_at(self, due_ms: int, callback: Callable[[], None]) -> Timer:
        """The timer runs on in an outage while play time does not, so the call can come before `due_ms`."""

    def count_clocks(self, more: int) -> None:
        """Say that a clock has started (1) or stopped (-1)."""

    async def confirm(self) -> None:
        """Beat now, or raise `StorageError`."""


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class HeartbeatTime:
    """Runs with the monotonic clock, but not far past the last beat."""

    restarted_ms: int | None = None

    def __init__(self, monotonic_ms: Callable[[], int] = _monotonic_ms) -> None:
        self._monotonic_ms = monotonic_ms
        self._beating = False
        self.stands_still = False
        self.on_gap: Callable[[], None] = lambda: None
        self._last_beat_ms = 0
        self._cut_ms = 0

    def now_ms(self) -> int:
        now_ms = self._monotonic_ms()
        if self._beating and now_ms > (latest_ms := self._last_beat_ms + (0 if self.stands_still else GAP_MS)):
            now_ms = latest_ms
        return now_ms - self._cut_ms

    def call_at(self, due_ms: int, callback: Callable[[], None]) -> Timer:
        delay_ms = max(BEAT_MS if self.is_in_a_gap() else 1, due_ms - self.now_ms())
        return asyncio.get_running_loop().call_later(delay_ms / 1000, callback)

    def is_in_a_gap(self) -> bool:
        return self._is_in_a_gap(self._monotonic_ms())

    def _is_in_a_gap(self, monotonic_ms: int) -> bool:
        return self._beating and (self.stands_still or monotonic_ms > self._last_beat_ms + GAP_MS)

    def _stand_still(self) -> None:
        if not self.stands_still:
            self.stands_still = True
            self.on_gap()


class LocalPlayTime(HeartbeatTime):
    """The play time of a server that is alone."""

    def __init__(
        self,
        beat: Callable[[], Awaitable[None]],
        tasks: BackgroundTasks,
        monotonic_ms: Callable[[], int] = _monotonic_ms,
    ) -> None:
        super().__init__(monotonic_ms)
        self._beat = beat
        self._tasks = tasks
        self._clocks = 0

    def count_clocks(self, more: int) -> None:
        self._clocks += more
        if self._clocks and not self._beating:
            self._beating, self.stands_still, self._last_beat_ms = True, False, self._monotonic_ms()
            self._tasks.start(self._beat_while_clocks_run())

    async def confirm(self) -> None:
        try:
            await self._beat()
        except StorageError:
            self._stand_still()
            raise
        now_ms = self._monotonic_ms()
        if was_in_a_gap := self._is_in_a_gap(now_ms):
            self._cut_ms += now_ms - self._last_beat_ms
        self.stands_still, self._last_beat_ms = False, now_ms
        if was_in_a_gap:
            self.on_gap()

    async def _beat_while_clocks_run(self) -> None:
        while self._clocks:
            await asyncio.sleep(BEAT_MS / 1000)
            with contextlib.suppress(StorageError):
                await self.confirm()
        self._beating = False
