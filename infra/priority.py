"""Letting people's moves come before other work, where the system allows."""

import contextlib
import os
import sys
from pathlib import Path


def lower_priority(pid: int, niceness: int = 10) -> None:
    """On Linux each thread has a priority of its own, and an engine may have begun its threads already."""
    with contextlib.suppress(AttributeError, OSError):
        threads = [int(each.name) for each in Path(f"/proc/{pid}/task").iterdir()] if sys.platform == "linux" else [pid]
        for each in threads:
            os.setpriority(os.PRIO_PROCESS, each, niceness)
