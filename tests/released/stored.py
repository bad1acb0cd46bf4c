"""A database in format 1, and what the release that wrote it answered. The files in `format_1` never change.

They were made by playing against `adjourn serve` of commit b25fe8d on SQLite, with its subcommands beside it, and then
killing it. `rows.json` is every row that it left, under each table's column names. After a restart, `answers.json` took
its JSON replies to Ann, less the prose: `board`, `status` and `history` of each game, merged, and a few lists.
`export.pgn` is its `adjourn pgn export --id Ann`. The passwords and the cookie were made for this data alone.
"""

import contextlib
import json
from pathlib import Path

from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import Sql, insert
from server.store.migrations import statements_between
from tests.support.servers import driver_for

_FOLDER = Path(__file__).with_name("format_1")

ROWS = json.loads((_FOLDER / "rows.json").read_bytes())
ANSWERS = json.loads((_FOLDER / "answers.json").read_bytes())
EXPORT = (_FOLDER / "export.pgn").read_text("utf-8")


async def load_format_1(db):
    """Fill an empty database, unmigrated. Challenges and cookies get as long to live as they had then."""

    def fill(dialect):
        for statement in statements_between(dialect, 0, 1):
            yield Sql(statement)
        yield Sql("DELETE FROM counters")
        for table, (columns, *rows) in ROWS.items():
            yield from insert(f"INSERT INTO {table} ({', '.join(columns)})", rows)
        for table in ("challenges", "cookies"):
            yield Sql(f"UPDATE {table} SET expires_ms = expires_ms + ?", (calendar_ms() - ANSWERS["made_ms"],))

    with contextlib.closing(Database(driver_for(db), 1, deadline_s=60)) as database:
        await database.write(lambda: fill(database.dialect))
