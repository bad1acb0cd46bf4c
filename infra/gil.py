"""Whether there is a GIL."""

import sys


def gil_is_on() -> bool:
    """Free-threaded Python turns it back on for an extension that needs it."""
    return bool(getattr(sys, "_is_gil_enabled", lambda: True)())
