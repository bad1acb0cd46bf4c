import pytest

from harness.stores import driver_for
from infra.database import Database
from infra.sql import query


@pytest.fixture
async def database(db):
    """Each kind of database, with one table: notes (number, note)."""
    database = Database(driver_for(db), deadline_s=30)
    charset = "DEFAULT CHARSET=utf8mb4" if database.dialect == "mysql" else ""
    await database.write(lambda: query(f"CREATE TABLE notes (number BIGINT PRIMARY KEY, note MEDIUMTEXT) {charset}"))
    yield database
    database.close()
