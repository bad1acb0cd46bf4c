"""Phrases that several DAOs need, and in which the two stores differ."""

from infra.database import Dialect
from infra.sql import Sql


def for_update(dialect: Dialect) -> str:
    """Ends a SELECT that locks its rows. On SQLite a write transaction already holds the whole file."""
    return " FOR UPDATE" if dialect == "mysql" else ""


def keep_existing(dialect: Dialect, any_column: str) -> str:
    """Ends an INSERT that passes over keys which are taken."""
    return f"ON DUPLICATE KEY UPDATE {any_column} = {any_column}" if dialect == "mysql" else "ON CONFLICT DO NOTHING"


def insist_on_changes(dialect: Dialect, rows: int) -> Sql:
    """Fails with `Conflict`, by repeating a key, unless the statement just before it changed that many rows.

    Reading the count instead would cut the transaction in two, and every move in it would wait for the second half.
    """
    too_few = "FROM DUAL WHERE ROW_COUNT() < ?" if dialect == "mysql" else "WHERE changes() < ?"
    return Sql(f"INSERT INTO adjourn_migrations (version) SELECT 1 {too_few}", (rows,))
