"""A database in format 1, and what the release that wrote it answered. The tests and the crash rig upgrade it.

The files in tests/released/format_1 never change. They were made by playing against `adjourn serve` of commit b25fe8d
on SQLite, with its subcommands beside it, and then killing it. `rows.json` is every row that it left, under each
table's column names. After a restart, `answers.json` took its JSON replies to Ann, less the prose: `board`, `status`
and `history` of each game, merged, and a few lists. `export.pgn` is its `adjourn pgn export --id Ann`. The passwords
and the cookie were made for this data alone.
"""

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
EXPORT = (_FOLDER / "export.pgn").read_text("utf-8")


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
