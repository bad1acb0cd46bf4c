"""Ports for throwaway servers, which stay free between being chosen and being used, and while a server restarts.

Port 0 would not do: the system hands such a port to other processes as soon as it is closed.
"""

import atexit
import contextlib
import socket
import threading
from collections.abc import Iterator

_PORTS = range(11_000, 32_700)  # below those that Linux and macOS hand out, and none that browsers refuse
_BLOCK = 100


def free_port() -> int:
    """No other process that uses this module gets the same one."""
    with _lock:
        return next(_unused)


def _unused_ports() -> Iterator[int]:
    for first in _PORTS[::_BLOCK]:  # a block is ours while we hold the UDP port of its first number
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", first))
        except OSError:
            claim.close()
            continue
        atexit.register(claim.close)
        yield from filter(_is_free, range(first, first + _BLOCK))
    raise RuntimeError(f"no port from {_PORTS[0]} to {_PORTS[-1]} is left")


def _is_free(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


_unused, _lock = _unused_ports(), threading.Lock()
