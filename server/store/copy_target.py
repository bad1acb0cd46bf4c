"""What a copy does to its target: check that it is empty and unused, mark it, and give it the source's tables."""

from infra.database import Dialect, Driver
from infra.sql import Sql, Transaction, Write
from server.store.migrations import latest_version, statements_between, why_too_new
from server.store.older_programs import is_in_use
from server.store.tables import LEDGER, stored_tables, stored_version, tables_at
from server.store.unfinished_copy import MARK

# The state of running servers. In a copy it would speak of servers and visitors that are not there.
NOT_COPIED = frozenset({"cluster", "servers", "visits", "notices"})


def why_not_empty(dialect: Dialect) -> Transaction[str | None]:
    """Empty is no tables, or ours with no more rows than the migrations put in."""
    stored = (yield from stored_tables(dialect)) - {MARK}
    version = yield from stored_version(stored)
    if why := why_too_new(version):
        return why
    # A migration that was cut short has made some tables of the next version.
    ours = tables_at(version + 1) | tables_at(version) if LEDGER in stored else {}
    if strangers := stored - ours.keys():
        return f"it holds the table `{min(strangers)}`, which Adjourn did not make"
    for name in sorted(stored - NOT_COPIED):
        if (yield Sql(f"SELECT 1 FROM `{name}` LIMIT 1 OFFSET {ours[name].first_rows}")):
            return f"it already holds data, with rows in the table `{name}`"
    return None


def has_other_users(driver: Driver) -> Transaction[bool]:
    """On MySQL, whether a program is connected that has migrated this schema, or is about to."""
    stored = yield from stored_version((yield from stored_tables(driver.dialect)))
    return (yield from is_in_use(driver, stored)) or (yield from is_in_use(driver, latest_version()))


def wait_for_the_source(dialect: Dialect) -> Transaction[None]:
    """MySQL would take this connection for abandoned while a slow source is being read."""
    if dialect == "mysql":
        from infra.mysql import PATIENT_S

        yield Write(f"SET SESSION wait_timeout = {PATIENT_S}")


def leave_wal() -> Transaction[None]:
    """Without the write-ahead log, the one file is the whole database, and can be read from a read-only disk.

    SQLite refuses this while another program has the file open. A server switches back when it starts.
    """
    yield Write("PRAGMA journal_mode=DELETE")
    yield Write("PRAGMA synchronous=EXTRA")  # in this mode a commit is the removal of a file, which FULL does not sync


def skip_foreign_keys(dialect: Dialect) -> Transaction[None]:
    """The source has checked them, and so tables can come in any order."""
    yield Write("PRAGMA foreign_keys=OFF" if dialect == "sqlite" else "SET SESSION foreign_key_checks = 0")


def mark() -> Transaction[None]:
    # A user who may create tables and not drop them must hear of it now, and not after the last row.
    yield Write(f"DROP TABLE IF EXISTS {MARK}_trial")
    yield Write(f"CREATE TABLE {MARK} (unused INTEGER NOT NULL PRIMARY KEY)")  # of two copies, only one gets past this


def unmark() -> Transaction[None]:
    yield Write(f"DROP TABLE {MARK}")


def make_tables(dialect: Dialect, version: int) -> Transaction[None]:
    """Bare tables of the source's version, so that rows of an old backup still pass through the later migrations."""
    stored = (yield from stored_tables(dialect)) - {MARK}
    present = yield from stored_version(stored)
    if present != version or not stored <= tables_at(version).keys():
        for name in sorted(stored):
            yield Write(f"DROP TABLE `{name}`")
        present = 0
    for statement in statements_between(dialect, present, version):
        yield Write(statement)
    for name in sorted(tables_at(version).keys() - {LEDGER}):
        yield Write(f"DELETE FROM `{name}`")
