"""Empty databases, Adjourn on them, and the proof that they hold what was acknowledged."""

import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.processes import ADJOURN, DB_PASSWORD, Adjourn, MariaDB
from infra.database import Driver
from infra.mysql import MysqlSchema
from infra.sqlite import SqliteFile

STORES = ("SQLite", "MariaDB")

# Of all steps, only a move has a digit in second place.
_COUNT_MOVES = "SELECT COUNT(*) FROM steps WHERE SUBSTR(step, 2, 1) BETWEEN '1' AND '8'"


def driver_for(db: str) -> Driver:
    """For a throwaway database, as `--db` names it."""
    if not db.startswith("mysql://"):
        return SqliteFile(Path(db))
    port, schema = db.rpartition(":")[2].split("/")
    return MysqlSchema("127.0.0.1", int(port), "adjourn", schema, DB_PASSWORD)


@dataclass(frozen=True)
class Store:
    """A schema on `mariadb`, or without that a SQLite file."""

    folder: Path
    name: str
    mariadb: MariaDB | None = None

    def __post_init__(self) -> None:
        if self.mariadb:
            self.mariadb.empty_schema(self.name)

    @property
    def address(self) -> str:
        return self.mariadb.url(self.name) if self.mariadb else str(self.folder / f"{self.name}.db")

    def serve(self, *flags: str, program: str = ADJOURN) -> Adjourn:
        """With the default settings, but for the limit on commands a second."""
        return Adjourn(self.folder, self.address, *flags, environment={"ADJOURN_RATE_LIMIT": "0"}, program=program)

    def sql(self, *statements: str) -> list[str]:
        """Run them in one transaction, and return the first column of every row."""
        if self.mariadb:
            rows = self.mariadb.sql(";".join([f"USE {self.name}", "BEGIN", *statements, "COMMIT"]))
            return [row.partition("\t")[0] for row in rows]
        with contextlib.closing(sqlite3.connect(self.address)) as sqlite, sqlite:
            return [str(row[0]) for statement in statements for row in sqlite.execute(statement)]

    def check_holds(self, acknowledged: int) -> None:
        """Kill the server first, so that it cannot write anything late."""
        stored = int(self.sql(_COUNT_MOVES)[0])
        if stored != acknowledged:
            raise RuntimeError(f"{acknowledged} moves were acknowledged, but {self.address} holds {stored}")


@contextlib.contextmanager
def empty_store(folder: Path, kind: str) -> Iterator[Store]:
    with MariaDB(folder) if kind == "MariaDB" else contextlib.nullcontext() as mariadb:
        yield Store(folder, "games", mariadb)
