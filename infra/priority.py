"""Which threads and processes come first, where the system allows. None of this chooses a core."""

import contextlib
import os
import sys
import threading
from pathlib import Path

from infra.gil import gil_is_on

LOWEST = 19


def work_with_the_loop() -> None:
    """Call this on a thread that trades work with the event loop."""
    if gil_is_on():  # or, when woken, it would push aside the thread that woke it, which holds the GIL
        with contextlib.suppress(AttributeError, OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def give_way() -> None:
    """Call this on a thread whose work can wait for people's moves."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


def lower_priority(pid: int, niceness: int = 10) -> None:
    """Of a child. On Linux each thread has a priority of its own, and an engine may have begun its threads already.

    A child that is merely nice keeps its core for some milliseconds when a worker wakes. At `LOWEST` it leaves at once.
    """
    with contextlib.suppress(AttributeError, OSError):
        threads = [int(each.name) for each in Path(f"/proc/{pid}/task").iterdir()] if sys.platform == "linux" else [pid]
        for each in threads:
            os.setpriority(os.PRIO_PROCESS, each, niceness)
            if niceness == LOWEST:
                os.sched_setscheduler(each, os.SCHED_IDLE, os.sched_param(0))
