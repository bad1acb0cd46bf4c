"""What the DAOs and the database drivers agree on.

A transaction is a generator that yields statements and is sent their rows. It does no I/O itself, so the same
one runs on MySQL from the event loop, and on SQLite in a single visit to that connection's thread.
"""

import sys
from collections.abc import Callable, Generator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeVar, cast

T = TypeVar("T")

Value = int | str | None
Row = tuple[Any, ...]


class Sql(NamedTuple):
    """One statement, with a `?` for each value. The text never holds anything that a user wrote."""

    text: str
    values: Sequence[Value] = ()

    @property
    def reads(self) -> bool:
        return self.text.lstrip().startswith(("SELECT", "WITH", "SHOW"))

    def spelled(self, quote: Callable[[Value], str]) -> str:
        """The statement with its values written in as literals."""
        literals = [  # most values are numbers or single words, which need no escaping
            value if type(value) is int else f"'{value}'" if type(value) is str and value.isalnum() else quote(value)
            for value in self.values
        ]
        return self.text.replace("%", "%%").replace("?", "%s") % tuple(literals) if literals else self.text


Transaction = Generator[Sql, Sequence[Row], T]


class StorageError(Exception):
    """The database failed or did not answer. A write may or may not have been committed."""


class Missing(StorageError):
    """There is no such file."""


class Rejected(StorageError):
    """The database works, but turned this transaction down. Nothing was committed."""


class Conflict(Rejected):
    """A key was taken, or a row that it refers to is gone."""


class Interrupted(StorageError):
    """A lost connection or a deadlock ended the transaction before its commit, so it is safe to run again."""


class Connection(Protocol):
    @property
    def usable(self) -> bool:
        """False once the connection is known to be dead, or was left in the middle of a statement."""

    async def run(self, transaction: Transaction[T], *, write: bool) -> T:
        """Run and commit, or roll back and raise. If cancelled, it commits only where the commit had begun."""

    def close(self) -> None: ...


class Snapshot(Connection, Protocol):
    """A connection that only reads, and sees the database as it stood at its first read of a table."""

    async def scan(self, text: str) -> None:
        """Start a SELECT whose rows may not fit in memory. Take them all before the next statement."""

    async def next_rows(self) -> list[Row]:
        """The scan's next rows, as many as fill a `Batch`. After the last there are none."""


class Batch:
    """Rows up to a size in memory. The one that crosses it is the last, and may itself be of any size."""

    # Spelled as SQL this at most doubles, which is well within MySQL's usual limit of 16 MB a packet.
    BYTES = 2**20

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._bytes = 0

    @property
    def full(self) -> bool:
        return self._bytes >= self.BYTES

    def add(self, row: Row) -> None:
        self.rows.append(row)
        self._bytes += sum(map(sys.getsizeof, row))


def bursts(transaction: Transaction[T]) -> Generator[list[Sql], Sequence[Row], T]:
    """The statements in runs that can travel together. Only the last of a run may read, and it is sent its rows.

    On a busy server every separate visit to the database waits its turn behind all the other work.
    """
    burst: list[Sql] = []
    try:
        statement = next(transaction)
        while True:
            burst.append(statement)
            rows: Sequence[Row] = ()
            if statement.reads or len(burst) == _STATEMENTS_A_BURST:
                rows = yield burst
                burst = []
            statement = transaction.send(rows)
    except StopIteration as end:
        result = cast(T, end.value)
    if burst:
        yield burst
    return result


_STATEMENTS_A_BURST = 32
# Keeps a statement under SQLite's limit of 32,766 values.
_ROWS_A_STATEMENT = 1000


def marks(count: int) -> str:
    """`(?,?,?)`, for a row or an IN list."""
    return f"({'?,' * (count - 1)}?)"


def insert(head: str, rows: Sequence[Sequence[Value]], tail: str = "", *, last: int | None = None) -> Transaction[None]:
    """Insert many rows a statement: one round trip on MySQL, and one release of the GIL on SQLite.

    `last` is one more value for every row, which is then spelled only once.
    """
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        chunk = rows[start : start + _ROWS_A_STATEMENT]
        row = marks(len(chunk[0])) if last is None else f"({'?,' * len(chunk[0])}{last:d})"
        yield Sql(f"{head} VALUES {','.join([row] * len(chunk))} {tail}", list(chain.from_iterable(chunk)))


def query(text: str, *values: Value) -> Transaction[Sequence[Row]]:
    """A transaction of one statement."""
    return (yield Sql(text, values))
