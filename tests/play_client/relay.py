"""A proxy between the client and a server, which cuts the connection at a chosen line."""

import asyncio
import contextlib


class Relay:
    def __init__(self, target_port):
        self.open = asyncio.Event()  # while it is clear, new connections wait
        self.open.set()
        self._target_port = target_port
        self._trap = None
        self._links = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._links)

    def cut(self):
        for link in self._links:
            link.cancel()

    def cut_at(self, start, *, arrives):
        """The next line that starts so gets no reply, whether or not the server has carried it out."""
        self._set(start, "reply lost" if arrives else "line lost")

    def hold(self, start):
        """Returns two events: the line has been caught, and it may go on."""
        gate = asyncio.Event(), asyncio.Event()
        self._set(start, gate)
        return gate

    def _set(self, start, fate):
        self._trap = start.encode(), fate

    async def _link(self, from_client, to_client):
        self._links.add(asyncio.current_task())
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_client):
            await self.open.wait()
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
            answers = asyncio.create_task(_copy(from_server, to_client))
            try:
                while line := await from_client.readline():
                    fate = None
                    if self._trap and line.startswith(self._trap[0]):
                        fate, self._trap = self._trap[1], None
                    if fate == "line lost":
                        return
                    if fate == "reply lost":
                        await _swallow_reply(line, answers, from_server, to_server)
                        return
                    if fate:
                        fate[0].set()
                        await fate[1].wait()
                    to_server.write(line)
            finally:
                answers.cancel()
                to_server.close()


async def _swallow_reply(line, answers, from_server, to_server):
    answers.cancel()
    await asyncio.wait([answers])
    to_server.write(line)
    while (await from_server.readline()).startswith(b'{"type":"event"'):
        pass


async def _copy(reader, writer):
    with contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
