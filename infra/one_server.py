"""Keeping a second server off a SQLite file. Other programs, such as a backup or an import, may still open it."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from infra.sql import StorageError

_WAIT_S = 1.0  # for a server that is just stopping


@contextlib.contextmanager
def only_server_on(database: Path) -> Iterator[None]:
    """The lock is SQLite's own, on an empty file beside the database. It works everywhere and dies with the process."""
    path = f"{database.resolve()}-server"
    with contextlib.ExitStack() as stack:
        try:
            lock = stack.enter_context(contextlib.closing(sqlite3.connect(path, timeout=_WAIT_S, isolation_level=None)))
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StorageError("another Adjourn server is using it; several servers need MySQL and --bus") from None
            raise StorageError(f"cannot lock {path}: {error}") from None
        yield
