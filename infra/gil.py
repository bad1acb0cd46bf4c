"""Whether there is a GIL, and sharing it with long work.

A move takes the GIL a dozen times on its way, and beside a thread that computes, each time costs the interpreter's
switch interval of 5 ms. A short interval slows a busy server, so it holds only while such work runs.
"""

import contextlib
import sys
from collections.abc import Iterator

_SHORT_S = 0.0001
_USUAL_S = sys.getswitchinterval()
_running = 0


def gil_is_on() -> bool:
    """Free-threaded Python turns it back on for an extension that needs it."""
    return bool(getattr(sys, "_is_gil_enabled", lambda: True)())


@contextlib.contextmanager
def switching_quickly() -> Iterator[None]:
    """Use it on the event loop, round the wait for another thread's long work."""
    global _running
    _running += 1
    sys.setswitchinterval(_SHORT_S)
    try:
        yield
    finally:
        _running -= 1
        if not _running:
            sys.setswitchinterval(_USUAL_S)
