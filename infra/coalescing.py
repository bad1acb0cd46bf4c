"""Work that is done in the background whenever it is asked for, and again if the database was away."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable

from infra.sql import StorageError

log = logging.getLogger(__name__)

_RETRY_S = 0.5


class CoalescingJob:
    """Requests that come while it runs are served by one more run."""

    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work = work
        self._wanted = asyncio.Event()
        self._waiting: list[asyncio.Future[None]] = []

    def ask(self) -> None:
        self._wanted.set()

    async def done(self) -> None:
        """Ask, and wait for a run that began afterwards to end, well or badly."""
        self._waiting.append(waiter := asyncio.get_running_loop().create_future())
        self.ask()
        await waiter

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            waiting, self._waiting = self._waiting, []
            failed = False
            try:
                await self._work()
            except StorageError:
                failed = True
            except Exception:
                log.exception("a background job failed, and is tried again")
                failed = True
            finally:
                for waiter in (*waiting, *(self._waiting if failed else ())):
                    with contextlib.suppress(asyncio.InvalidStateError):
                        waiter.set_result(None)
            if failed:
                self.ask()
                await asyncio.sleep(_RETRY_S)
