"""The stored format, as numbered migrations. `python -m server.store.migrations` prints script.sql.

A released migration never changes. MySQL commits each DDL statement by itself, so every statement must be
safe to run again after a crash. The exception is ADD COLUMN, which cannot say so, and is passed over if it has run.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterable
from importlib import import_module
from textwrap import dedent
from typing import NamedTuple

from infra.database import Database, Dialect, Driver
from infra.sql import Sql, StorageError, Transaction, Write
from server.store.old_game_facts import fill_old_facts
from server.store.older_programs import is_in_use

_WORDS: dict[Dialect, dict[str, str]] = {
    "sqlite": {
        "key": "TEXT",
        "text": "TEXT",
        "options": "WITHOUT ROWID",
        "insert_missing": "INSERT OR IGNORE",
        "update_unless_taken": "UPDATE OR IGNORE",
        "serial": "INTEGER",
    },
    "mysql": {
        "key": "VARCHAR(191)",
        "text": "MEDIUMTEXT",
        # A binary collation, or MySQL would take zoe for zoë.
        "options": "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin",
        "insert_missing": "INSERT IGNORE",
        "update_unless_taken": "UPDATE IGNORE",
        "serial": "BIGINT AUTO_INCREMENT",
    },
}

_LEDGER = """
    CREATE TABLE IF NOT EXISTS adjourn_migrations (
        version INTEGER NOT NULL PRIMARY KEY
    ) {options}"""

# A migration's number is its place here, from 1.
MIGRATIONS: tuple[tuple[str, ...], ...] = tuple(
    import_module(f"server.store.schema.version_{number}").STATEMENTS for number in range(1, 14)
)

_OUR_NAMES = set(re.findall(r"IF NOT EXISTS (\w+)", "".join(MIGRATIONS[0])))
_LIST_TABLES: dict[Dialect, str] = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'table'",
    "mysql": "SHOW TABLES",
}
_FIND_COLUMN: dict[Dialect, str] = {
    "sqlite": "SELECT 1 FROM pragma_table_info(?) WHERE name = ?",
    "mysql": "SELECT 1 FROM information_schema.columns"
    " WHERE table_schema = DATABASE() AND table_name = ? AND column_name = ?",
}
_LOCK_NAME = "CONCAT('adjourn:', LEFT(DATABASE(), 50))"
_LOCK_WAIT_S = 60
_DEADLINE_S = 600
_LINGER_S = 2.0  # a server that has just been stopped takes a moment to let go


def latest_version() -> int:
    return len(MIGRATIONS)


class _Outcome(NamedTuple):
    version: int  # of the schema afterwards
    is_in_use: bool = False  # by an older program


async def migrate(database: Database, back_up: Callable[[], Awaitable[None]] | None = None) -> None:
    """Bring the schema up to date. It refuses while an older server runs. Programs that start together take turns.

    An old schema is changed only after `back_up`, which is called once no older server can add to it.
    """

    async def attempt(*, may_upgrade: bool) -> _Outcome:
        return await database.write(lambda: _migrate_alone(database.driver, may_upgrade), _DEADLINE_S)

    gives_up, may_upgrade = time.monotonic() + _LINGER_S, back_up is None
    while (outcome := await attempt(may_upgrade=may_upgrade)).version < latest_version():
        if not outcome.is_in_use and back_up:
            await back_up()
            may_upgrade = True
        elif time.monotonic() < gives_up:
            await asyncio.sleep(0.1)
            may_upgrade = back_up is None  # a backup would lack what that server is adding
        else:
            raise StorageError(
                f"an older Adjourn is using it, so its schema cannot be upgraded from version {outcome.version} to"
                f" {latest_version()}: stop every older server first"
            )
    await fill_old_facts(database)


def _migrate_alone(driver: Driver, may_upgrade: bool) -> Transaction[_Outcome]:
    if driver.dialect == "sqlite":  # a write transaction is already alone
        return (yield from _apply_missing(driver, may_upgrade))
    [(locked,)] = yield Sql(f"SELECT GET_LOCK({_LOCK_NAME}, ?)", (_LOCK_WAIT_S,))
    if not locked:
        raise StorageError(f"another server has been migrating it for over {_LOCK_WAIT_S} s")
    outcome = yield from _apply_missing(driver, may_upgrade)
    yield Write("COMMIT")
    yield Write(f"DO RELEASE_LOCK({_LOCK_NAME})")
    return outcome


def _apply_missing(driver: Driver, may_upgrade: bool) -> Transaction[_Outcome]:
    dialect = driver.dialect
    tables = {name for (name,) in (yield Sql(_LIST_TABLES[dialect]))}
    if "adjourn_migrations" not in tables:
        if taken := tables & _OUR_NAMES:
            raise StorageError(f"it holds another program's table `{min(taken)}`: give Adjourn a schema of its own")
        yield Write(_in_dialect(_LEDGER, dialect))
    [(stored,)] = yield Sql("SELECT COALESCE(MAX(version), 0) FROM adjourn_migrations")
    if why := why_too_new(stored):
        raise StorageError(f"{why}: upgrade Adjourn")
    if 0 < stored < latest_version() and ((in_use := (yield from is_in_use(driver, stored))) or not may_upgrade):
        return _Outcome(int(stored), in_use)
    yield from apply(dialect, _statements(dialect, after=int(stored)))
    return _Outcome(latest_version())


def apply(dialect: Dialect, statements: Iterable[str]) -> Transaction[None]:
    for statement in statements:
        added = re.match(r"ALTER TABLE (\w+) ADD COLUMN (\w+)", statement)
        if not (added and (yield Sql(_FIND_COLUMN[dialect], added.groups()))):
            yield Write(statement)


def why_too_new(version: int) -> str | None:
    if version > latest_version():
        return f"its schema (version {version}) is newer than this program's (version {latest_version()})"
    return None


def statements_between(dialect: Dialect, version: int, later_version: int) -> list[str]:
    return [_in_dialect(_LEDGER, dialect), *_statements(dialect, version, later_version)]


def _statements(dialect: Dialect, after: int, up_to: int | None = None) -> list[str]:
    return [
        _in_dialect(statement, dialect)
        for version, migration in enumerate(MIGRATIONS[after:up_to], after + 1)
        for statement in (*migration, f"{{insert_missing}} INTO adjourn_migrations (version) VALUES ({version})")
    ]


def _in_dialect(statement: str, dialect: Dialect) -> str:
    return dedent(statement).strip().format_map(_WORDS[dialect])


def script() -> str:
    """The text of script.sql."""
    parts = [
        "-- Creates Adjourn's schemas on MySQL or MariaDB. It is safe to run again.\n"
        "-- It leaves a schema that exists at its version: Adjourn upgrades that, once no older server is running.\n"
        "-- Made by `python -m server.store.migrations`: change the migrations, not this file."
    ]
    ledger, *first = statements_between("mysql", 0, 1)
    for schema in ("chess", "chess_test"):
        parts += [
            f"CREATE DATABASE IF NOT EXISTS {schema} CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;",
            f"USE {schema};",
            f"{ledger};",
            "SET @is_new = NOT EXISTS (SELECT 1 FROM adjourn_migrations);",
            *(f"{statement};" for statement in first),
            *map(_only_if_new, _statements("mysql", after=1)),
        ]
    return "\n\n".join(parts) + "\n"


def _only_if_new(statement: str) -> str:
    """Outside a stored program MySQL has no IF statement, but it can run a text that an expression chose."""
    text = statement.replace("'", "''")
    return f"SET @statement = IF(@is_new, '{text}', 'DO 0');\nPREPARE statement FROM @statement;\nEXECUTE statement;"


if __name__ == "__main__":
    print(script(), end="")
