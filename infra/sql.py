"""What the DAOs and the database drivers agree on.

A transaction is a generator that yields statements and is sent their rows. It does no I/O itself, so the same
one runs on MySQL from the event loop, and on SQLite in a single visit to that connection's thread.
"""

from collections.abc import Generator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")

Value = int | float | str | None
Row = tuple[Any, ...]


class Sql(NamedTuple):
    """One statement, with a `?` for each value. The text never holds anything that a user wrote."""

    text: str
    values: Sequence[Value] = ()


Transaction = Generator[Sql, Sequence[Row], T]


class StorageError(Exception):
    """The database failed or did not answer. A write may or may not have been committed."""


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


# Keeps a statement under SQLite's limit of 32,766 values.
_ROWS_A_STATEMENT = 1000


def marks(count: int) -> str:
    """`(?,?,?)`, for a row or an IN list."""
    return f"({'?,' * (count - 1)}?)"


def insert(head: str, rows: Sequence[Sequence[Value]], tail: str = "") -> Transaction[None]:
    """Insert many rows a statement: one round trip on MySQL, and one release of the GIL on SQLite."""
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        chunk = rows[start : start + _ROWS_A_STATEMENT]
        all_marks = ",".join([marks(len(chunk[0]))] * len(chunk))
        yield Sql(f"{head} VALUES {all_marks} {tail}", list(chain.from_iterable(chunk)))


def query(text: str, *values: Value) -> Transaction[Sequence[Row]]:
    """A transaction of one statement."""
    return (yield Sql(text, values))
