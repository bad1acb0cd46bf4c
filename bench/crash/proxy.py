"""A TCP proxy in front of MySQL, which can cut a connection at its next COMMIT."""

import asyncio
import contextlib
from asyncio import StreamReader, StreamWriter
from typing import Self

_COMMIT = b"\x07\x00\x00\x00\x03COMMIT"  # the whole packet


class CuttingProxy:
    def __init__(self, target_port: int) -> None:
        self._target_port = target_port
        self._outcome: asyncio.Future[bool] | None = None
        self._links: set[asyncio.Task[None]] = set()
        self.has_cut = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port: int = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener.close()
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links, return_exceptions=True)

    def cut_at_commit(self) -> asyncio.Future[bool]:
        """Until the future is set, the COMMIT is held back: True delivers it, and False drops it."""
        self.has_cut.clear()
        self._outcome = asyncio.get_running_loop().create_future()
        return self._outcome

    def _accept(self, from_client: StreamReader, to_client: StreamWriter) -> None:
        link = asyncio.create_task(self._link(from_client, to_client))
        self._links.add(link)
        link.add_done_callback(self._links.discard)

    async def _link(self, from_client: StreamReader, to_client: StreamWriter) -> None:
        with contextlib.suppress(OSError), contextlib.closing(to_client):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
            answers = asyncio.create_task(_copy(from_server, to_client))
            try:
                while data := await from_client.read(65536):
                    if self._outcome is not None and data == _COMMIT:
                        outcome, self._outcome = self._outcome, None
                        answers.cancel()
                        to_client.close()
                        self.has_cut.set()
                        if await outcome:
                            to_server.write(data)
                            await asyncio.wait([answers])
                            await from_server.read(65536)
                        return
                    to_server.write(data)
            finally:
                answers.cancel()
                to_server.close()


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(65536):
            writer.write(data)
