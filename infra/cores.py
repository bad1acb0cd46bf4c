"""Where threads run, on Linux. Elsewhere nothing in here has any effect.

The event loop, the workers and SQLite's threads take turns with the GIL, so they can use only about one core. Spread
over several, each hand-over wakes a sleeping core with cold caches. A busy server therefore keeps them together.
"""

import asyncio
import contextlib
import os
import sys
import threading
import time
from collections.abc import Awaitable
from pathlib import Path
from weakref import WeakSet

_LOOK_EVERY_S = 0.2
_BUSY_SHARE = 0.2  # of the time, spent on the event loop; it does about half of the work
_LOOKS_ON_ONE_CORE = 10
_WANDER_S = 0.02
_PAUSE_EVERY_S, _PAUSE_S = 0.002, 0.00001

_EVERY_CORE = os.sched_getaffinity(0) if sys.platform == "linux" else set()
_with_the_loop: WeakSet[threading.Thread] = WeakSet()


def work_with_the_loop() -> None:
    """Call this on a thread that trades work with the event loop."""
    _with_the_loop.add(threading.current_thread())
    # Or, when woken, it would push aside the thread that woke it, which holds the GIL.
    with contextlib.suppress(AttributeError, OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def give_way() -> None:
    """Call this on a thread whose work can wait for people's moves."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


def leave_the_core() -> None:
    """Call this just before starting a process, which would be tied to the loop's core for life."""
    _allow(threading.current_thread(), _EVERY_CORE)


async def keep_to_one_core_while_busy() -> None:
    """Other threads, such as those that hash passwords, keep every core."""
    if _current_core() is None:
        return
    _with_the_loop.add(threading.current_thread())
    while True:
        if await _is_busy_during(asyncio.sleep(_LOOK_EVERY_S)):
            try:
                await _stay_on_one_core()
            finally:
                _gather_on(_EVERY_CORE)


async def _stay_on_one_core() -> None:
    while (core := _current_core()) is not None:
        for _ in range(_LOOKS_ON_ONE_CORE):
            _gather_on({core})  # each time, for threads that have started since
            if not await _is_busy_during(_pausing_now_and_then()):
                return
        # Another program may want this core, so the system gets to choose again.
        leave_the_core()
        await asyncio.sleep(_WANDER_S)


async def _is_busy_during(wait: Awaitable[None]) -> bool:
    began, used = time.monotonic(), time.thread_time()
    await wait
    return time.thread_time() - used > _BUSY_SHARE * (time.monotonic() - began)


async def _pausing_now_and_then() -> None:
    """A loop that always has work, as under a flood of lines, takes the GIL back before any thread can wake."""
    ends = time.monotonic() + _LOOK_EVERY_S
    while time.monotonic() < ends:
        await asyncio.sleep(_PAUSE_EVERY_S)
        time.sleep(_PAUSE_S)


def _current_core() -> int | None:
    try:
        return int(Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()[36])
    except OSError:
        return None


def _gather_on(cores: set[int]) -> None:
    for thread in threading.enumerate():
        _allow(thread, cores if thread in _with_the_loop else _EVERY_CORE)


def _allow(thread: threading.Thread, cores: set[int]) -> None:
    if cores and thread.native_id:
        with contextlib.suppress(OSError):  # the thread has ended, or the core has been taken from us
            os.sched_setaffinity(thread.native_id, cores)
