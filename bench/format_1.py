"""The database in format 1 that the tests and the crash rig upgrade. tests/released/stored.py says how it was made."""

import contextlib
import json
from pathlib import Path

from bench.processes import DB_PASSWORD, ROOT
from infra.clock import calendar_ms
from infra.database import Database, Dialect, Driver
from infra.mysql import MysqlSchema
from infra.sql import Sql, Transaction, insert
from infra.sqlite import SqliteFile
from server.store.migrations import statements_between

_FOLDER = ROOT / "tests" / "released" / "format_1"

ROWS = json.loads((_FOLDER / "rows.json").read_bytes())
ANSWERS = json.loads((_FOLDER / "answers.json").read_bytes())


def driver_for(db: str) -> Driver:
    if not db.startswith("mysql://"):
        return SqliteFile(Path(db))
    port, schema = db.rpartition(":")[2].split("/")
    return MysqlSchema("127.0.0.1", int(port), "adjourn", schema, DB_PASSWORD)


async def load_format_1(db: str, now_ms: int | None = None) -> None:
    """Fill an empty database, unmigrated. Challenges and cookies get as long to live as they had then."""
    later_ms = (now_ms or calendar_ms()) - ANSWERS["made_ms"]

    def fill(dialect: Dialect) -> Transaction[None]:
        for statement in statements_between(dialect, 0, 1):
            yield Sql(statement)
        yield Sql("DELETE FROM counters")
        for table, (columns, *rows) in ROWS.items():
            yield from insert(f"INSERT INTO {table} ({', '.join(columns)})", rows)
        for table in ("challenges", "cookies"):
            yield Sql(f"UPDATE {table} SET expires_ms = expires_ms + ?", (later_ms,))

    with contextlib.closing(Database(driver_for(db), 1, deadline_s=60)) as database:
        await database.write(lambda: fill(database.dialect))
