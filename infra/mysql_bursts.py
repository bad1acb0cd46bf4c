"""A transaction as the texts that go to MySQL.

On a busy server every separate visit to the database waits its turn behind all the other work, so statements that
can travel together do.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar, cast

from infra.sql import Insert, Row, Sql, Transaction, Value, Write

T = TypeVar("T")

Quote = Callable[[Value], str]

_STATEMENTS_A_BURST = 32
_ROWS_A_STATEMENT = 1000


def bursts(transaction: Transaction[T], quote: Quote) -> Generator[list[str], Sequence[Row], T]:
    """Runs of statements, with their values written in. Only the last of a run may read, and it is sent its rows."""
    burst: list[str] = []
    try:
        statement = next(transaction)
        while True:
            rows: Sequence[Row] = ()
            for text in (
                _inserts(statement, quote) if isinstance(statement, Insert) else [_with_values(statement, quote)]
            ):
                burst.append(text)
                if len(burst) == _STATEMENTS_A_BURST or not isinstance(statement, Insert | Write):
                    rows = yield burst
                    burst = []
            statement = transaction.send(rows)
    except StopIteration as end:
        result = cast(T, end.value)
    if burst:
        yield burst
    return result


def _with_values(statement: Sql, quote: Quote) -> str:
    text, values = statement
    return text.replace("%", "%%").replace("?", "%s") % tuple(_literals(values, quote)) if values else text


def _inserts(insert: Insert, quote: Quote) -> Iterator[str]:
    for start in range(0, len(insert.rows), _ROWS_A_STATEMENT):
        columns = zip(*insert.rows[start : start + _ROWS_A_STATEMENT], strict=True)
        formats, values = zip(*[_column(column, quote) for column in columns], strict=True)
        rows = map(",".join(formats).__mod__, zip(*values, strict=True))
        yield f"{insert.head} VALUES ({'),('.join(rows)}) {insert.tail}"


def _column(values: Sequence[Value], quote: Quote) -> tuple[str, Sequence[Value]]:
    """A `%` format, and the values for it. Testing a whole column is quicker than testing each value."""
    kinds = set(map(type, values))
    if kinds == {int}:
        return "%d", values
    if kinds == {str} and "".join(cast("Sequence[str]", values)).isalnum():
        return "'%s'", values
    return "%s", _literals(values, quote)


def _literals(values: Sequence[Value], quote: Quote) -> list[str]:
    return [f"{value}" if type(value) is int else quote(value) for value in values]
