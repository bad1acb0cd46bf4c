"""All the clients at once, which a sleep cuts off together."""

import asyncio
from collections.abc import Mapping, Sequence

from bench.crash.bot import Client, Ports
from bench.crash.ledger import now_ms


class Crowd:
    def __init__(self, clients: Sequence[Client], ports: Ports, group: asyncio.TaskGroup) -> None:
        self.users = sorted({client.user for client in clients})
        self._clients = clients
        self._ports = ports
        self._group = group
        self._visits: list[asyncio.Task[None]] = []

    def arrive(self, not_before_ms: Mapping[str, float]) -> None:
        """Each user at their own time, or else at once."""

        async def visit(client: Client) -> None:
            while (early_ms := not_before_ms.get(client.user, 0) - now_ms()) > 0:
                await asyncio.sleep(early_ms / 1000)
            await client.run(self._ports)

        self._visits = [self._group.create_task(visit(client)) for client in self._clients]

    async def leave(self) -> None:
        """Returns once every connection is closed."""
        # More than once, since a WebSocket that is being closed waits for the server's answer.
        while visits := [visit for visit in self._visits if visit.cancel()]:
            await asyncio.wait(visits, timeout=0.1)
