"""Taking turns: a game's one queue, and the locks on ids, cookies and pairings."""

import asyncio
from types import TracebackType

from infra.sql import StorageError


class Turns:
    """A fair lock. Unlike asyncio's, it can be taken without a coroutine when it is free, as it nearly always is.

    A storage failure in one turn fails those waiting too, or the third in line would wait out three deadlines.
    """

    __slots__ = ("__weakref__", "_waiting", "taken")

    def __init__(self) -> None:
        self.taken = False
        self._waiting: list[asyncio.Future[None]] = []

    def take(self) -> bool:
        """Take the turn if it is free. If not, `wait` for it."""
        free, self.taken = not self.taken, True
        return free

    async def wait(self) -> None:
        waiter: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append(waiter)
        try:
            await waiter
        except asyncio.CancelledError:
            if not waiter.cancelled() and waiter.exception() is None:  # the turn came just before the cancellation
                self.end()
            raise

    def end(self, error: BaseException | None = None) -> None:
        while self._waiting:
            waiter = self._waiting.pop(0)
            if waiter.done():
                continue
            if not isinstance(error, StorageError):
                waiter.set_result(None)
                return
            waiter.set_exception(StorageError(*error.args))
        self.taken = False

    async def __aenter__(self) -> None:
        if not self.take():
            await self.wait()

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.end(error)
