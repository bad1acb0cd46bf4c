"""A TCP proxy in front of MySQL, which can cut a connection at its next COMMIT."""

import asyncio
import contextlib

_COMMIT = b"\x07\x00\x00\x00\x03COMMIT"  # the whole packet


class CuttingProxy:
    def __init__(self, target_port):
        self._target_port = target_port
        self._outcome = None
        self._links = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links)

    def cut_at_commit(self):
        """Returns a future. Until it is set, the COMMIT is held back: True delivers it, and False drops it."""
        self._outcome = asyncio.get_running_loop().create_future()
        return self._outcome

    async def _link(self, from_client, to_client):
        self._links.add(asyncio.current_task())
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_client):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
            answers = asyncio.create_task(_copy(from_server, to_client))
            try:
                while data := await from_client.read(65536):
                    if self._outcome is not None and data == _COMMIT:
                        outcome, self._outcome = self._outcome, None
                        answers.cancel()
                        to_client.close()
                        if await outcome:
                            to_server.write(data)
                            await asyncio.wait([answers])
                            await from_server.read(65536)
                        return
                    to_server.write(data)
            finally:
                answers.cancel()
                to_server.close()


async def _copy(reader, writer):
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(65536):
            writer.write(data)
