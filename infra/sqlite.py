"""The SQLite driver. Each connection has a thread of its own, so that no sync or lock holds up the event loop."""

import asyncio
import contextlib
import os
import re
import sqlite3
import stat
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar, cast

from infra.database import Dialect
from infra.serial_thread import SerialThread
from infra.sql import (
    Batch,
    Conflict,
    Connection,
    Insert,
    Missing,
    Rejected,
    Row,
    Snapshot,
    StorageError,
    Transaction,
    marks,
)
from infra.write_turns import WriteTurns, write_turns

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"ADJN")
OLDEST_SQLITE = (3, 34)
# Under the deadline of a transaction, so that the error can say that the file is locked.
BUSY_TIMEOUT_S = 3.0
_READERS_END_MS = 10
_DURABLY = "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON"
# Faults of one statement, where the others are faults of the file.
_REJECTIONS = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG)
_ROWS_AT_A_TIME, _MOST_ROWS = 8, 128
_STATEMENTS = 64  # kept parsed: enough for a busy server, and twice as many would take 7 MB more
_STEPS_BETWEEN_CALLS = 4000  # of SQLite's own, in which it copies some 40 KB


@dataclass(frozen=True)
class SqliteFile:
    path: Path

    @property
    def dialect(self) -> Dialect:
        return "sqlite"

    @property
    def idle_limit_s(self) -> None:
        return None

    async def connect(self) -> Connection:
        connection = _SqliteConnection(self.path)
        await connection.open()
        return connection

    async def snapshot(self) -> Snapshot:
        snapshot = _SqliteSnapshot(self.path)
        await snapshot.open()
        return snapshot

    def size(self) -> int:
        """A copy is no larger."""
        return sum(each.stat().st_size for each in (self.path, Path(f"{self.path}-wal")) if each.exists())

    def copy_into(self, target: Path, goes_on: Callable[[], bool]) -> None:
        """Into an empty file, as it stands now. It blocks, holds up no writer, and raises `sqlite3.Error`."""
        file = _connect_to_existing(self.path)
        try:
            file.set_progress_handler(lambda: not goes_on(), _STEPS_BETWEEN_CALLS)
            file.execute("VACUUM INTO ?", (str(target),))
        finally:
            _close(file, write_turns(self.path))

    def empty_the_log(self) -> bool:
        """It keeps old versions of rows until they are overwritten. This fails while it is read."""
        rows = self._run_alone("PRAGMA wal_checkpoint(TRUNCATE)")
        return rows is not None and not rows[0][0]

    def rebuild(self) -> bool:
        """Only this clears the bytes that rows leave behind when they move between pages."""
        return self._run_alone("VACUUM") is not None

    def _run_alone(self, statement: str) -> list[Row] | None:
        """One that no transaction can hold. It blocks, all writers wait meanwhile, and None means that it failed."""
        turns = write_turns(self.path)
        with contextlib.suppress(sqlite3.Error, StorageError):
            file = _connect_to_existing(self.path)
            try:
                file.executescript(f"{_DURABLY}; PRAGMA schema_version; PRAGMA busy_timeout={_READERS_END_MS}")
                with turns.turn(BUSY_TIMEOUT_S):
                    return file.execute(statement).fetchall()
            finally:
                _close(file, turns)
        return None

    def __str__(self) -> str:
        return str(self.path)


class _SqliteConnection:
    def __init__(self, path: Path) -> None:
        self.usable = True
        self._path = path
        self._turns = write_turns(path)
        self._thread = SerialThread("sqlite", self._close_file)
        self._file: sqlite3.Connection | None = None

    async def open(self) -> None:
        try:
            _check_version()
            await self._on_thread(lambda: self._open(self._path))
        except BaseException:
            self.close()
            raise

    async def run(self, transaction: Transaction[T], *, write: bool) -> T:
        def work() -> T:
            with self._turns.turn(BUSY_TIMEOUT_S) if write else contextlib.nullcontext():
                return self._run(transaction, write)

        return await self._on_thread(work)

    def close(self) -> None:
        self.usable = False
        self._thread.stop()

    async def _on_thread(self, work: Callable[[], T]) -> T:
        try:
            return await self._thread.run(work)
        except asyncio.CancelledError:
            self.usable = False
            raise
        except sqlite3.IntegrityError as error:
            raise Conflict(str(error)) from error
        except sqlite3.Error as error:
            rejected = getattr(error, "sqlite_errorcode", None) in _REJECTIONS
            raise (Rejected if rejected else StorageError)(str(error)) from error

    def _open(self, path: Path) -> None:
        _check_writable(path)
        file = self._file = sqlite3.connect(
            path, timeout=BUSY_TIMEOUT_S, isolation_level=None, cached_statements=_STATEMENTS
        )
        # Look before any pragma writes, so that another program's file is left as it was.
        if _owner(file) != APPLICATION_ID:
            with self._turns.turn(BUSY_TIMEOUT_S):
                file.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self._turns.close_the_log()  # it may be another program's, which goes when that one closes
        _switch_to_wal(file)
        # FULL syncs the log at each commit; fullfsync makes macOS mean it.
        # secure_delete overwrites what is deleted, which only some builds do by themselves.
        for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON", "temp_store=MEMORY", "secure_delete=ON"):
            file.execute(f"PRAGMA {pragma}")
        file.execute("PRAGMA schema_version").fetchall()  # a read opens the log, on which writers take turns

    def _close_file(self) -> None:
        if self._file:
            _close(self._file, self._turns)

    def _run(self, transaction: Transaction[T], write: bool) -> T:
        file = self._file
        assert file is not None
        try:
            result = _drive(file, transaction, write)
            if write:
                # Decided while the write lock is held, so the next writer sees the final outcome of this transaction.
                if not self.usable:
                    raise StorageError("given up before its commit")
                file.commit()
            return result
        finally:
            if file.in_transaction:
                try:
                    file.execute("ROLLBACK")
                except sqlite3.Error:
                    self.usable = False


class _SqliteSnapshot(_SqliteConnection):
    _scan: sqlite3.Cursor | None = None

    async def scan(self, text: str) -> None:
        await self._on_thread(lambda: self._start_scan(text))

    async def next_rows(self) -> list[Row]:
        return await self._on_thread(self._next_rows)

    def _open(self, path: Path) -> None:
        _check_readable(path)
        file = self._file = _connect_to_existing(path)
        try:
            file.executescript("PRAGMA query_only=ON; BEGIN")
            _owner(file)
        except sqlite3.OperationalError:
            if not os.access(path.parent, os.W_OK):
                raise StorageError("SQLite can read this file only in a writable folder") from None
            raise

    def _run(self, transaction: Transaction[T], write: bool) -> T:
        assert self._file is not None and not write
        return _drive(self._file, transaction, write)

    def _start_scan(self, text: str) -> None:
        assert self._file is not None
        self._scan = self._file.execute(text)

    def _next_rows(self) -> list[Row]:
        assert self._scan is not None
        return Batch.filled(self._scan)

    def _close_file(self) -> None:
        if self._scan:
            self._scan.close()  # or the file would stay open, and locked, behind it
        super()._close_file()


def uri_of(path: Path) -> str:
    """SQLite takes no host, so that of a Windows share goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())


def _connect_to_existing(path: Path) -> sqlite3.Connection:
    # `rw` creates no file, as `ro` does not, and unlike `ro` it leaves no -wal and -shm files behind.
    return sqlite3.connect(f"{uri_of(path)}?mode=rw", timeout=BUSY_TIMEOUT_S, isolation_level=None, uri=True)


def _close(file: sqlite3.Connection, turns: WriteTurns) -> None:
    """SQLite makes a checkpoint here only under a lock that proves that no other connection is open."""
    with contextlib.suppress(sqlite3.Error):
        file.rollback()  # whoever has the turn may be waiting for this reader
    with turns.in_this_process:
        turns.close_the_log()
        file.close()


def _owner(file: sqlite3.Connection) -> int:
    """The file's application id, which is ours or else 0."""
    owner, tables = file.execute(
        "SELECT application_id, (SELECT COUNT(*) FROM sqlite_master) FROM pragma_application_id"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or (tables and not _restored_from_a_dump(file))):
        raise StorageError("it is another program's SQLite database")
    return int(owner)


def _switch_to_wal(file: sqlite3.Connection) -> None:
    """This pragma ignores the busy timeout, and two programs may open a new file at once."""
    gives_up = time.monotonic() + BUSY_TIMEOUT_S
    while True:
        try:
            file.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > gives_up:
                raise
        time.sleep(0.01)


def _drive(file: sqlite3.Connection, transaction: Transaction[T], write: bool) -> T:
    try:
        statement = next(transaction)
        if write:
            file.executescript("BEGIN IMMEDIATE")  # a script gives up the GIL once, and `execute` six times
        while True:
            rows = _insert(file, statement) if isinstance(statement, Insert) else file.execute(*statement).fetchall()
            statement = transaction.send(rows)
    except StopIteration as end:
        return cast(T, end.value)


def _insert(file: sqlite3.Connection, insert: Insert) -> Sequence[Row]:
    """Parsing a row costs more than storing it, so the statements come in few sizes, which stay in the cache."""
    row, start = marks(len(insert.rows[0])), 0
    while left := len(insert.rows) - start:
        count = min(left - left % _ROWS_AT_A_TIME, _MOST_ROWS) or left
        values = list(chain.from_iterable(insert.rows[start : start + count]))
        file.execute(f"{insert.head} VALUES {','.join([row] * count)} {insert.tail}", values)
        start += count
    return ()


def _restored_from_a_dump(file: sqlite3.Connection) -> bool:
    """sqlite3's `.dump` keeps the tables and forgets the application id."""
    return bool(file.execute("SELECT 1 FROM sqlite_master WHERE name = 'adjourn_migrations'").fetchone())


def _check_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found, needed = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
        raise StorageError(f"this Python has SQLite {found}, and Adjourn needs {needed} or later")


def _check_readable(path: Path) -> None:
    # Never by opening it: closing any descriptor of a file drops this process's locks on it.
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise StorageError("it is a folder, not a file")
    except FileNotFoundError:
        raise Missing("there is no such file") from None
    except OSError as error:
        raise StorageError(f"it cannot be read: {error.strerror}") from error
    if not os.access(path, os.R_OK):
        raise StorageError("it cannot be read: Permission denied")


def _check_writable(path: Path) -> None:
    """SQLite says only "unable to open database file", whatever the cause."""
    try:
        if not path.parent.is_dir():
            raise StorageError(f"there is no folder {path.parent}")
        if path.is_dir():
            raise StorageError("it is a folder, not a file")
        with contextlib.suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise StorageError(f"it cannot be created: {error.strerror}") from error
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        raise StorageError("the file and its folder must both be writable")
