"""The stored format, as numbered migrations. `python -m server.store.migrations` prints script.sql.

A released migration never changes. MySQL commits each DDL statement by itself, so every statement must be
safe to run again after a crash.
"""

import asyncio
import re
import time
from textwrap import dedent

from infra.database import Database, Dialect, Driver
from infra.sql import Sql, StorageError, Transaction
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

_FIRST_TABLES = (
    """
    CREATE TABLE IF NOT EXISTS users (
        id {key} NOT NULL PRIMARY KEY,
        name {key} NOT NULL,
        created_ms BIGINT NOT NULL,
        stamp BIGINT NOT NULL,
        password_hash {key},
        is_member SMALLINT NOT NULL DEFAULT 0,
        misses INTEGER NOT NULL DEFAULT 0,
        next_guess_ms BIGINT NOT NULL DEFAULT 0
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS counters (
        name {key} NOT NULL PRIMARY KEY,
        last_used BIGINT NOT NULL
    ) {options}""",
    "{insert_missing} INTO counters (name, last_used) VALUES ('game', 0), ('account changes', 0), ('beat', 0)",
    """
    CREATE TABLE IF NOT EXISTS games (
        number BIGINT NOT NULL PRIMARY KEY,
        kind {key} NOT NULL,
        rules_version INTEGER NOT NULL,
        title {text} NOT NULL,
        setup {text} NOT NULL,
        material {key},
        players {text} NOT NULL,
        started_ms BIGINT NOT NULL,
        result {text}
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS steps (
        game BIGINT NOT NULL,
        number INTEGER NOT NULL,
        step {text} NOT NULL,
        at_ms BIGINT NOT NULL,
        turn SMALLINT,
        clock_ms BIGINT,
        PRIMARY KEY (game, number),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS seats (
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        side SMALLINT,
        finished SMALLINT NOT NULL,
        name {key},
        name_key {key},
        rating_before INTEGER,
        rating_after INTEGER,
        PRIMARY KEY (game, user_id),
        UNIQUE (user_id, finished, game),
        UNIQUE (user_id, name_key),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS fronts (
        user_id {key} NOT NULL PRIMARY KEY,
        game BIGINT,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS matches (
        game BIGINT NOT NULL PRIMARY KEY,
        first_turn SMALLINT NOT NULL,
        finished SMALLINT NOT NULL,
        UNIQUE (finished, game),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS challenges (
        token BIGINT NOT NULL PRIMARY KEY,
        challenger {key} NOT NULL,
        opponent {key} NOT NULL,
        terms {key} NOT NULL,
        rematch_of BIGINT,
        expires_ms BIGINT NOT NULL,
        UNIQUE (challenger, opponent),
        UNIQUE (opponent, challenger),
        UNIQUE (expires_ms, token),
        FOREIGN KEY (challenger) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS ratings (
        user_id {key} NOT NULL PRIMARY KEY,
        rating BIGINT NOT NULL,
        deviation BIGINT NOT NULL,
        volatility BIGINT NOT NULL,
        games INTEGER NOT NULL,
        UNIQUE (rating, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS cookies (
        digest {key} NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        stamp BIGINT NOT NULL,
        front BIGINT,
        expires_ms BIGINT NOT NULL,
        UNIQUE (user_id, expires_ms, digest),
        UNIQUE (expires_ms, digest),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS materials (
        digest {key} NOT NULL,
        number INTEGER NOT NULL,
        part {text} NOT NULL,
        PRIMARY KEY (digest, number)
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS bests (
        user_id {key} NOT NULL,
        kind {key} NOT NULL,
        task {key} NOT NULL,
        measure {key} NOT NULL,
        title {text} NOT NULL,
        score BIGINT NOT NULL,
        PRIMARY KEY (user_id, kind, task, measure),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

# These hold only what several running servers share. They exist on SQLite too, so that both stores are alike.
# They have no foreign keys, through which a stalled write could lock a server out of its own heartbeat.
_SERVER_TABLES = (
    """
    CREATE TABLE IF NOT EXISTS cluster (
        id INTEGER NOT NULL PRIMARY KEY,
        name {key} NOT NULL,
        beat_ms BIGINT NOT NULL,
        play_ms BIGINT NOT NULL,
        restarted_ms BIGINT NOT NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS servers (
        id BIGINT NOT NULL PRIMARY KEY,
        seen_ms BIGINT NOT NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS visits (
        server BIGINT NOT NULL,
        user_id {key} NOT NULL,
        game BIGINT NOT NULL,
        side SMALLINT,
        PRIMARY KEY (server, user_id, game),
        UNIQUE (user_id, server, game),
        UNIQUE (game, server, user_id)
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS notices (
        number {serial} NOT NULL PRIMARY KEY,
        server BIGINT NOT NULL,
        body {text} NOT NULL,
        UNIQUE (server, number)
    ) {options}""",
)

# A challenge's public id is its token in eight base-36 digits. New tokens count up from this counter, so that no id is
# used twice. The older ones were 62 random bits: they move to a range that fits those digits and that the counter will
# not reach. Should two land on the same token, one of the challenges is dropped, or the upgrade could never succeed.
_COUNTED_CHALLENGES = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('challenge', 0)",
    "{update_unless_taken} challenges SET token = token % 1000000000000 + 1000000000000",
    "DELETE FROM challenges WHERE token NOT BETWEEN 1000000000000 AND 1999999999999",
)

# How much of each game has been measured, for the bound on an id's storage. It starts empty, since measuring a whole
# database could outlast the upgrade's deadline: an id's older games are measured when its total is first needed.
_SIZES = (
    """
    CREATE TABLE IF NOT EXISTS sizes (
        user_id {key} NOT NULL,
        game BIGINT NOT NULL,
        steps INTEGER NOT NULL,
        bytes BIGINT NOT NULL,
        PRIMARY KEY (user_id, game),
        FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
    ) {options}""",
)

# A migration's number is its place here, from 1.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST_TABLES + _SERVER_TABLES, _COUNTED_CHALLENGES + _SIZES)

_OUR_NAMES = set(re.findall(r"IF NOT EXISTS (\w+)", "".join(MIGRATIONS[0])))
_LIST_TABLES: dict[Dialect, str] = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'table'",
    "mysql": "SHOW TABLES",
}
_LOCK_NAME = "CONCAT('adjourn:', LEFT(DATABASE(), 50))"
_LOCK_WAIT_S = 60
_DEADLINE_S = 600
_LINGER_S = 2.0  # a server that has just been stopped takes a moment to let go


def latest_version() -> int:
    return len(MIGRATIONS)


async def migrate(database: Database) -> None:
    """Bring the schema up to date. It refuses while an older server runs. Programs that start together take turns."""
    gives_up = time.monotonic() + _LINGER_S
    while (version := await database.write(lambda: _migrate_alone(database.driver), _DEADLINE_S)) < latest_version():
        if time.monotonic() > gives_up:
            raise StorageError(
                f"an older Adjourn is using it, so its schema cannot be upgraded from version {version} to"
                f" {latest_version()}: stop every older server first"
            )
        await asyncio.sleep(0.1)


def _migrate_alone(driver: Driver) -> Transaction[int]:
    if driver.dialect == "sqlite":  # a write transaction is already alone
        return (yield from _apply_missing(driver))
    [(locked,)] = yield Sql(f"SELECT GET_LOCK({_LOCK_NAME}, ?)", (_LOCK_WAIT_S,))
    if not locked:
        raise StorageError(f"another server has been migrating it for over {_LOCK_WAIT_S} s")
    version = yield from _apply_missing(driver)
    yield Sql("COMMIT")
    yield Sql(f"DO RELEASE_LOCK({_LOCK_NAME})")
    return version


def _apply_missing(driver: Driver) -> Transaction[int]:
    """Returns the schema's version afterwards, which is still the old one if an older program is using it."""
    dialect = driver.dialect
    tables = {name for (name,) in (yield Sql(_LIST_TABLES[dialect]))}
    if "adjourn_migrations" not in tables:
        if taken := tables & _OUR_NAMES:
            raise StorageError(f"it holds another program's table `{min(taken)}`: give Adjourn a schema of its own")
        yield Sql(_in_dialect(_LEDGER, dialect))
    [(stored,)] = yield Sql("SELECT COALESCE(MAX(version), 0) FROM adjourn_migrations")
    if why := why_too_new(stored):
        raise StorageError(f"{why}: upgrade Adjourn")
    if 0 < stored < latest_version() and (yield from is_in_use(driver, stored)):
        return int(stored)
    for statement in _statements(dialect, after=int(stored)):
        yield Sql(statement)
    return latest_version()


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
