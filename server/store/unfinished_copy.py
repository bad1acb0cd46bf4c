"""The mark of an unfinished copy: a table that is the first thing a copy creates, and the last that it drops."""

from infra.database import Dialect
from infra.sql import StorageError, Transaction
from server.store.tables import stored_tables

MARK = "adjourn_unfinished_copy"

HOW_TO_START_AGAIN: dict[Dialect, str] = {
    "sqlite": "delete that file and run `adjourn copy` again",
    "mysql": "drop that schema, create it anew, and run `adjourn copy` again",
}


def refuse_unfinished_copy(dialect: Dialect) -> Transaction[None]:
    if MARK in (yield from stored_tables(dialect)):
        raise StorageError(
            f"it is an unfinished copy: unless that copy is still running, {HOW_TO_START_AGAIN[dialect]}"
        )
