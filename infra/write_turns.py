"""One writer at a time on a SQLite file, among all of Adjourn's threads and processes.

SQLite's own write lock is not enough. A commit gives that lock up and may then go on to a checkpoint, and before
SQLite 3.51.3 another connection that commits just then can lose commits: https://sqlite.org/wal.html#walresetbug.
A turn lasts until the checkpoint is over.

The locks between processes are on two bytes far past the end of the write-ahead log. SQLite itself never locks that
file, keeps it for as long as any connection is open, and the system frees the locks of a process that dies. A database
without a log has no checkpoints, and needs no turns.
"""

import contextlib
import functools
import os
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from infra.sql import StorageError

# Other releases take the same locks, so these must not change. Whoever waits for the turn holds the byte that says
# "I am next", so a program that writes without a pause cannot take the turn back before the waiter has had it.
_TURN, _NEXT = 2**40, 2**40 + 1
_NEXT_WAIT_S = 0.05  # a waiter that has not taken its turn by then may be suspended, and is passed over
_RETRY_S = 0.0005


class WriteTurns:
    def __init__(self, database: str) -> None:
        self._path = f"{database}-wal"
        self._log: int | None = None  # kept open, so that a server with no descriptor to spare can still store moves
        # Hold this to close a connection, too: closing any descriptor of a file drops its process's locks on it.
        self.in_this_process = threading.RLock()

    @contextlib.contextmanager
    def turn(self, wait_s: float) -> Iterator[None]:
        """For a connection that is open, and has read."""
        gives_up = time.monotonic() + wait_s
        if not self.in_this_process.acquire(timeout=wait_s):
            raise StorageError("database is locked")
        try:
            log = self._lock_the_log(gives_up)
            try:
                yield
            finally:
                if log is not None:
                    _unlock(log, _TURN)
        finally:
            self.in_this_process.release()

    def close_the_log(self) -> None:
        """Before SQLite may delete it, as when a connection closes. The next turn opens it again."""
        with self.in_this_process:
            if self._log is not None:
                os.close(self._log)
                self._log = None

    def _lock_the_log(self, gives_up: float) -> int | None:
        try:
            if self._log is None:
                self._log = os.open(self._path, os.O_RDWR)
            _wait_for_the_turn(self._log, gives_up)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise StorageError(f"cannot lock {self._path}: {error.strerror}") from error
        return self._log


def write_turns(database: Path) -> WriteTurns:
    """The one for that file, by whichever path. The system's locks do not keep a process's threads apart."""
    with _finding:
        return _by_real_path(os.path.realpath(database))


_finding = threading.Lock()
_by_real_path = functools.cache(WriteTurns)


def _wait_for_the_turn(log: int, gives_up: float) -> None:
    is_next = _lock_by(log, _NEXT, min(gives_up, time.monotonic() + _NEXT_WAIT_S))
    try:
        if not _lock_by(log, _TURN, gives_up):
            raise StorageError("database is locked: another Adjourn program is in the middle of a write")
    finally:
        if is_next:
            _unlock(log, _NEXT)


def _lock_by(log: int, byte: int, gives_up: float) -> bool:
    """It tries again and again, since no system call waits for a lock with a time limit."""
    while True:
        try:
            _lock(log, byte)
            return True
        except _TAKEN:
            if time.monotonic() > gives_up:
                return False
        time.sleep(_RETRY_S)


if sys.platform == "win32":
    import msvcrt

    _TAKEN = OSError  # Wine sets no errno

    def _lock(log: int, byte: int) -> None:
        os.lseek(log, byte, os.SEEK_SET)
        msvcrt.locking(log, msvcrt.LK_NBLCK, 1)

    def _unlock(log: int, byte: int) -> None:
        os.lseek(log, byte, os.SEEK_SET)
        msvcrt.locking(log, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    _TAKEN = (BlockingIOError, PermissionError)

    def _lock(log: int, byte: int) -> None:
        fcntl.lockf(log, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)

    def _unlock(log: int, byte: int) -> None:
        fcntl.lockf(log, fcntl.LOCK_UN, 1, byte)
