"""The few phrases in which the two stores differ."""

from infra.database import Dialect


def for_update(dialect: Dialect) -> str:
    """Ends a SELECT that locks its rows. On SQLite a write transaction already holds the whole file."""
    return " FOR UPDATE" if dialect == "mysql" else ""


def keep_existing(dialect: Dialect, any_column: str) -> str:
    """Ends an INSERT that passes over keys which are taken."""
    return f"ON DUPLICATE KEY UPDATE {any_column} = {any_column}" if dialect == "mysql" else "ON CONFLICT DO NOTHING"
