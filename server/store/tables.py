"""Which tables there are: in a database, and by the migrations."""

import contextlib
import sqlite3
from dataclasses import dataclass

from infra.database import Dialect
from infra.sql import Sql, Transaction
from server.store.migrations import statements_between

LEDGER = "adjourn_migrations"

_LIST: dict[Dialect, str] = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'table' AND SUBSTR(name, 1, 7) != 'sqlite_'",
    "mysql": "SHOW FULL TABLES WHERE Table_type != 'VIEW'",
}


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    first_rows: int  # those that the migrations themselves put in

    @property
    def column_list(self) -> str:
        return ", ".join(f"`{column}`" for column in self.columns)


def tables_at(version: int) -> dict[str, Table]:
    """Found by running the migrations on a scratch database, so that no list has to be kept up to date."""
    with contextlib.closing(sqlite3.connect(":memory:")) as scratch:
        for statement in statements_between("sqlite", 0, version):
            scratch.execute(statement)
        return {name: _describe(scratch, name) for (name,) in scratch.execute(_LIST["sqlite"]).fetchall()}


def _describe(scratch: sqlite3.Connection, name: str) -> Table:
    columns = tuple(column for (column,) in scratch.execute("SELECT name FROM pragma_table_info(?)", (name,)))
    [(rows,)] = scratch.execute(f"SELECT COUNT(*) FROM `{name}`")
    return Table(name, columns, rows)


def stored_tables(dialect: Dialect) -> Transaction[set[str]]:
    return {row[0] for row in (yield Sql(_LIST[dialect]))}


def stored_version(tables: set[str]) -> Transaction[int]:
    if LEDGER not in tables:
        return 0
    [(version,)] = yield Sql(f"SELECT COALESCE(MAX(version), 0) FROM {LEDGER}")
    return int(version)
