"""A clock that goes on while the machine is suspended, and that nobody can set."""

import sys
import time


def uptime_ms() -> int:
    """`time.monotonic` stands still in a suspend, except on Windows."""
    if sys.platform == "win32":
        return time.monotonic_ns() // 1_000_000
    clock = time.CLOCK_BOOTTIME if sys.platform == "linux" else time.CLOCK_MONOTONIC
    return time.clock_gettime_ns(clock) // 1_000_000
