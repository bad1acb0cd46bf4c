"""Noticing that the server has stood still, as on a laptop whose lid was shut.

On waking it seems that everyone is still at the board, since the news of their leaving has yet to be read, or was lost
while the network was down. So play time stays stopped for a moment, and only then is the sleep treated as a restart.
"""

import asyncio

from infra.tasks import BackgroundTasks
from infra.uptime import uptime_ms
from server.play.events import Overslept, Woke
from server.play.hub import Hub

SLEEP_MS = 2000
# After this long all connections are dropped. Clients have given up by then, and a dead one would seem present
# for two more minutes.
LONG_SLEEP_MS = 20_000
_CHECK_EVERY_S = 0.25
_WAKING_S = 1.0


class Sleep:
    def __init__(self, hub: Hub, tasks: BackgroundTasks) -> None:
        self._hub = hub
        self._tasks = tasks
        self._checked_ms: int | None = None
        self._waking: asyncio.Task[None] | None = None

    async def watch(self) -> None:
        self._checked_ms = uptime_ms()
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            self._check()

    async def wait_until_awake(self) -> None:
        """Call this before a beat. After a sleep the beat's timer can fire before `watch` has noticed the sleep."""
        self._check()
        while self._waking and not self._waking.done():
            await asyncio.wait([self._waking])

    def _check(self) -> None:
        if (before_ms := self._checked_ms) is None:
            return
        self._checked_ms = uptime_ms()
        if self._checked_ms - before_ms > LONG_SLEEP_MS:
            self._hub.notify(Overslept())
        if self._checked_ms - before_ms > SLEEP_MS:
            self._waking = self._tasks.start(self._wake())

    async def _wake(self) -> None:
        await asyncio.sleep(_WAKING_S)
        self._hub.notify(Woke())
