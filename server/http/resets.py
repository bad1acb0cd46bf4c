"""Keeping a download that is cut short from passing for a whole one.

HTTP/1.0, which proxies speak, ends a body by closing. So only a TCP reset shows that it was cut.
"""

import asyncio
import contextlib
import socket
import struct
import sys
from collections.abc import AsyncIterator

_LINGER = struct.Struct("HH" if sys.platform == "win32" else "ii")


@contextlib.asynccontextmanager
async def reset_unless_whole(transport: asyncio.Transport, patience_s: float) -> AsyncIterator[None]:
    """Unless the block ends well, closing the connection resets it. The system does that after a kill too."""
    _reset_on_closing(transport, True)
    yield
    async with asyncio.timeout(patience_s):
        while transport.get_write_buffer_size():  # what the system has yet to take would be lost in a kill
            await asyncio.sleep(0.01)
    _reset_on_closing(transport, False)


def _reset_on_closing(transport: asyncio.Transport, reset: bool) -> None:
    if not transport.is_closing():
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _LINGER.pack(reset, 0))
