"""What cookies and tokens share: they are stored as digests, and a connection ends when its own is deleted."""

import asyncio
import contextlib
import hashlib
from collections.abc import Awaitable, Callable, Sequence

from infra.sql import StorageError
from server.play.events import Dismissal, Dismissed
from server.play.hub import Sink
from server.store.paging import batched

_DIGESTS_A_QUERY = 1000


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ConnectionsByDigest:
    def __init__(self, still_there: Callable[[Sequence[str]], Awaitable[set[str]]], watch_every_s: float) -> None:
        self._still_there = still_there
        self._watch_every_s = watch_every_s
        self._connected: dict[str, set[Sink]] = {}

    def add(self, digest: str, connection: Sink) -> None:
        self._connected.setdefault(digest, set()).add(connection)

    def remove(self, digest: str, connection: Sink) -> None:
        connections = self._connected.get(digest, set())
        connections.discard(connection)
        if not connections:
            self._connected.pop(digest, None)

    def dismiss(self, digest: str) -> None:
        for connection in list(self._connected.get(digest, ())):
            connection.hear(Dismissed(Dismissal.LOGGED_OUT))

    async def watch(self) -> None:
        """End connections whose cookie or token the shell or another server has deleted from the database."""
        while True:
            await asyncio.sleep(self._watch_every_s)
            digests = list(self._connected)
            with contextlib.suppress(StorageError):
                for some in batched(digests, _DIGESTS_A_QUERY):
                    for digest in set(some) - await self._still_there(some):
                        self.dismiss(digest)
