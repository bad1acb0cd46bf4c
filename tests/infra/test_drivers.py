import asyncio
import contextlib
import sqlite3
import threading
from random import Random

import pytest

from harness.stores import driver_for
from infra import mysql
from infra.database import Database
from infra.sql import Conflict, Rejected, Sql, StorageError, query
from infra.sqlite import APPLICATION_ID, SqliteFile
from tests.infra.notes import notes, write_notes
from tests.support.idling import is_connected
from tests.support.lines import PATIENCE_S, eventually

PIECES = ["'", '"', "\0", "%", "%s", "?", "\\", "\\'", "😀", ";", "--", "/*", "\r\n", "\x1a", " ", "é", "한", "`", "0"]
AWKWARD = [
    *PIECES,
    *("".join(Random(seed).choices(PIECES, k=6)) for seed in range(200)),
    *("", None, "NULL", "007", "'); DROP TABLE notes; --", "%(note)s"),
]


async def test_any_text_comes_back_as_it_went_in(database):
    await database.write(lambda: write_notes(list(enumerate(AWKWARD))))
    assert await notes(database) == dict(enumerate(AWKWARD))


async def test_an_insert_of_any_size_stores_each_row_once(database):
    expected = {}
    for count in [*range(20), 127, 128, 129, 136, 263, 1000, 1001, 33_000]:
        rows = [(len(expected) + number, f"of {count}") for number in range(count)]
        await database.write(lambda rows=rows: write_notes(rows))
        expected |= rows
    assert await notes(database) == expected


async def test_a_conflict_in_the_last_row_of_an_insert_undoes_the_first(database):
    with pytest.raises(Conflict):
        await database.write(lambda: write_notes([(number % 1002, "undone") for number in range(1003)]))
    assert await notes(database) == {}


async def test_any_text_finds_itself(database):
    await database.write(lambda: write_notes(list(enumerate(PIECES))))
    for number, piece in enumerate(PIECES):
        found = query("SELECT note FROM notes WHERE note = ? AND number = ?", piece, number)
        assert list(await database.read(lambda found=found: found)) == [(piece,)]


async def test_numbers_keep_all_64_bits(database):
    rows = [(-(2**63), "least"), (2**63 - 1, "most")]
    await database.write(lambda: write_notes(rows))
    assert await notes(database) == dict(rows)


async def test_a_statement_may_hold_a_percent_sign(database):
    await database.write(lambda: query("INSERT INTO notes VALUES (17 % ?, '100%')", 5))
    assert await notes(database) == {2: "100%"}


@pytest.mark.parametrize("text", ["SELECT ?", "\n    SELECT ?", "WITH one AS (SELECT ? AS n) SELECT n FROM one"])
async def test_a_read_gets_its_rows_however_it_begins(database, text):
    assert list(await database.write(lambda: query(text, 7))) == [(7,)]


async def test_a_long_transaction_sees_its_own_writes(database):
    def write():
        for number in range(100):
            yield from write_notes([(number, "alone")])
        yield from write_notes([(number, "together") for number in range(100, 2600)])
        return (yield Sql("SELECT COUNT(*) FROM notes"))[0][0]

    assert await database.write(write) == len(await notes(database)) == 2600


@pytest.mark.parametrize(
    ("statement", "error"),
    [("INSERT INTO notes VALUES (1, 'again')", Conflict), ("DELETE FROM nowhere", Rejected), (None, KeyError)],
)
@pytest.mark.parametrize("after_a_read", [False, True])
async def test_a_failed_transaction_leaves_nothing_behind(database, statement, error, after_a_read):
    def write():
        yield from write_notes([(1, "undone")])
        if after_a_read:
            yield Sql("SELECT 1")
        if statement is None:
            raise KeyError("a bug in a DAO")
        yield Sql(statement)
        yield from write_notes([(2, "never reached")])

    with pytest.raises(error):
        await database.write(write)
    for number in range(10, 15):  # one on each connection, which would commit anything left open
        await database.write(lambda number=number: write_notes([(number, "later")]))
    assert sorted(await notes(database)) == [10, 11, 12, 13, 14]


async def test_contending_writers_lose_no_update(database):
    await database.write(lambda: write_notes([(0, "count")]))
    await asyncio.gather(
        *(database.write(lambda: query("UPDATE notes SET number = number + 1")) for _ in range(30)),
        *(notes(database) for _ in range(30)),
    )
    assert await notes(database) == {30: "count"}


async def test_a_transaction_past_its_deadline_never_commits(database):
    given_up = threading.Event()

    def slow():
        yield from write_notes([(1, "late")])
        if database.dialect == "mysql":
            yield Sql("SELECT SLEEP(1)")
        else:
            yield Sql("SELECT 1")
            given_up.wait(PATIENCE_S)  # on the connection's own thread

    with pytest.raises(StorageError, match="no answer"):
        await database.write(slow, deadline_s=0.05)
    given_up.set()
    await database.write(lambda: write_notes([(1, "in time")]))
    assert await notes(database) == {1: "in time"}


async def test_mysql_connections_rotate_and_killed_ones_are_replaced_unnoticed(mariadb):
    database = Database(driver_for(mariadb.empty_schema()))

    async def ten_ids():
        return [(await database.write(lambda: query("SELECT CONNECTION_ID()")))[0][0] for _ in range(10)]

    before = await ten_ids()
    assert len(set(before)) == 5 and before[:5] == before[5:]
    mariadb.sql("".join(f"KILL {number};" for number in before[:5]))
    assert len(set(await ten_ids()) - set(before)) == 5
    database.close()


async def test_sqlite_syncs_every_commit(tmp_path):
    database = Database(driver_for(str(tmp_path / "games.db")))
    settings = "SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys"
    for _ in range(5):
        assert await database.read(lambda: query(settings)) == [("wal", 2, 1)]
    database.close()


async def test_opening_a_new_sqlite_file_waits_for_another_server_that_is_opening_it(tmp_path):
    path = tmp_path / "games.db"
    with contextlib.closing(sqlite3.connect(path)) as other:
        other.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        other.execute("BEGIN IMMEDIATE")
        opening = asyncio.create_task(SqliteFile(path).connect())
        await asyncio.wait([opening], timeout=0.2)
    with contextlib.closing(await opening) as connection:
        assert await connection.run(query("SELECT * FROM pragma_journal_mode"), write=False) == [("wal",)]


async def test_a_mysql_connection_that_was_ended_for_its_silence_is_replaced_unnoticed(mariadb, monkeypatch):
    monkeypatch.setattr(mysql, "ABANDONED_AFTER_S", 1)
    with contextlib.closing(Database(driver_for(mariadb.empty_schema()), 1, deadline_s=30)) as database:
        [(first,)] = await database.write(lambda: query("SELECT CONNECTION_ID()"))
        await eventually(lambda: not is_connected(mariadb, first))
        [(second,)] = await database.write(lambda: query("SELECT CONNECTION_ID()"))
    assert second != first


async def test_a_sqlite_that_is_too_old_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 33, 0))
    with pytest.raises(StorageError, match=r"has SQLite 3\.33\.0, and Adjourn needs 3\.34"):
        await SqliteFile(tmp_path / "games.db").connect()
    assert list(tmp_path.iterdir()) == []
