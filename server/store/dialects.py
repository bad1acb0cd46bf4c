"""Phrases that several DAOs need, and in which the two stores differ."""

from infra.database import Dialect
from infra.sql import Write


def for_update(dialect: Dialect) -> str:
    """Ends a SELECT that locks its rows. On SQLite a write transaction already holds the whole file."""
    return " FOR UPDATE" if dialect == "mysql" else ""


def keep_existing(dialect: Dialect, any_column: str) -> str:
    """Ends an INSERT that passes over keys which are taken."""
    return f"ON DUPLICATE KEY UPDATE {any_column} = {any_column}" if dialect == "mysql" else "ON CONFLICT DO NOTHING"


def bytes_in(dialect: Dialect, column: str) -> str:
    """SQLite's LENGTH of a text counts its characters."""
    return f"LENGTH({column})" if dialect == "mysql" else f"LENGTH(CAST({column} AS BLOB))"


def insist_on_changes(dialect: Dialect, rows: int) -> Write:
    """Fails with `Conflict`, by repeating a key, unless the statement just before it changed that many rows.

    Reading the count instead would cut the transaction in two, and every move in it would wait for the second half.
    """
    too_few = "FROM DUAL WHERE ROW_COUNT() < ?" if dialect == "mysql" else "WHERE changes() < ?"
    return Write(f"INSERT INTO adjourn_migrations (version) SELECT 1 {too_few}", (rows,))


def of_last_step(column: str, game: str) -> str:
    """A subquery for one column of a game's last step. `game` is a column of the query around it."""
    # Unless the order names the whole key, MySQL reads and sorts all the steps of the game.
    order = "ORDER BY steps.game DESC, steps.number DESC"
    return f"(SELECT steps.{column} FROM steps WHERE steps.game = {game} {order} LIMIT 1)"


def by_key(dialect: Dialect, table: str, key: str = "PRIMARY") -> str:
    """A table that is to be read through that key. MySQL names any other after its first column."""
    return f"{table} FORCE INDEX ({key})" if dialect == "mysql" else table


def seats_by_user(dialect: Dialect) -> str:
    """The table `seats`, to be read through its key (user_id, finished, game).

    Left to choose, MySQL and MariaDB go through all of a user's games to find one page of them.
    """
    return by_key(dialect, "seats", "user_id")
