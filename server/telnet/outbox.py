"""Sending in batches."""

import asyncio


class Outbox:
    """Holds what is written until the loop's next turn.

    A commit frees many replies at once. Encoding them all and then sending them all is quicker than taking turns
    between Python and the kernel.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._unsent: list[tuple[asyncio.Transport, bytes]] = []

    def send(self, transport: asyncio.Transport, data: bytes) -> None:
        if not self._unsent:
            self._loop.call_soon(self.flush)
        self._unsent.append((transport, data))

    def flush(self) -> None:
        """Call this before closing a transport."""
        unsent, self._unsent = self._unsent, []
        for transport, data in unsent:
            if not transport.is_closing():
                transport.write(data)
