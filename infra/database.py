"""A database as the DAOs see it: transactions on pooled connections, each within a deadline."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Literal, Protocol, TypeVar

from infra.connections import ConnectionPool
from infra.sql import Connection, Interrupted, Rejected, Snapshot, Sql, StorageError, Transaction, query

T = TypeVar("T")

# A command may wait for one transaction to end and then for its own, and must still be answered within 10 s.
DEADLINE_S = 4.0

Dialect = Literal["sqlite", "mysql"]


class Driver(Protocol):
    """Where a database is, and how to reach it. `str` of it is safe to print."""

    @property
    def dialect(self) -> Dialect: ...

    @property
    def idle_limit_s(self) -> float | None:
        """How long a connection may be silent before the database ends it."""

    async def connect(self) -> Connection: ...

    async def snapshot(self) -> Snapshot:
        """Creates nothing, and holds up no server that writes meanwhile."""


class Database:
    def __init__(self, driver: Driver, connections: int = 5, deadline_s: float = DEADLINE_S) -> None:
        self.driver = driver
        self.dialect = driver.dialect
        self.pool = ConnectionPool(self._open_connection, connections)
        self.writes_in_doubt = 0  # how many have failed in a way that may have committed them
        self._deadline_s = deadline_s
        self._on_opening: Sql | None = None
        self._keeping_alive: asyncio.Task[None] | None = None

    async def connect(self, on_opening: Sql | None = None) -> None:
        """Open every connection now, so that a wrong setting shows at start and not in someone's game.

        Each runs `on_opening` first, and so does any that later replaces it. They are kept open until `close`.
        """
        self._on_opening = on_opening
        for _ in range(self.pool.size):
            async with self.pool.connection(self._deadline_s):
                pass
        if (limit_s := self.driver.idle_limit_s) and not self._keeping_alive:
            self._keeping_alive = asyncio.create_task(self._keep_alive(every_s=limit_s / 3))

    async def read(self, begin: Callable[[], Transaction[T]]) -> T:
        """Run statements that take no lock. Each sees what was committed before it."""
        return await self._run(begin, False, self._deadline_s)

    async def run_each(self, begin: Callable[[], Transaction[T]]) -> T:
        """Run statements that each commit by themselves, and are safe to repeat. No lock then waits on this program."""
        return await self._run(begin, False, self._deadline_s)

    async def write(
        self, begin: Callable[[], Transaction[T]], deadline_s: float | None = None, *, urgent: bool = False
    ) -> T:
        """Run statements as one durable transaction. `begin` is called again for each new attempt."""
        try:
            return await self._run(begin, True, deadline_s or self._deadline_s, urgent)
        except StorageError as error:
            self.writes_in_doubt += not isinstance(error, Rejected)
            raise

    def close(self) -> None:
        if self._keeping_alive:
            self._keeping_alive.cancel()
        self.pool.close()

    async def _keep_alive(self, every_s: float) -> None:
        """Other programs see this one by the locks that its connections hold, so an idle one must not lose them.

        The pool rotates, so this many reads reach every free connection, and replace those that have died.
        """
        while True:
            await asyncio.sleep(every_s)
            with contextlib.suppress(StorageError):
                for _ in range(self.pool.size):
                    await self.read(lambda: query("SELECT 1"))

    async def _open_connection(self) -> Connection:
        connection = await self.driver.connect()
        if statement := self._on_opening:
            try:
                await connection.run(query(statement.text, *statement.values), write=False)
            except BaseException:
                connection.close()
                raise
        return connection

    async def _run(
        self, begin: Callable[[], Transaction[T]], write: bool, deadline_s: float, urgent: bool = False
    ) -> T:
        ends = time.monotonic() + deadline_s
        # After the database restarts, every connection in the ring may turn out dead before one is new.
        spare_attempts = self.pool.size
        while True:
            try:
                async with self.pool.connection(ends - time.monotonic(), urgent=urgent) as connection:
                    return await connection.run(begin(), write=write)
            except Interrupted:
                if not spare_attempts:
                    raise
                spare_attempts -= 1
