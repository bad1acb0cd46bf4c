"""Nothing migrates under a running older server, and nothing else is kept from starting."""

import asyncio
import contextlib
import dataclasses
import re
import sqlite3
from pathlib import Path

import pymysql
import pytest

from harness.processes import DB_PASSWORD
from harness.released import FORMAT_7
from harness.stores import driver_for
from infra import mysql
from infra.database import Database
from infra.one_server import only_server_on
from infra.sql import StorageError
from server.store import migrations
from server.store.store import Store
from tests.backup.databases import contents, migrate, sql
from tests.support.idling import outlast_a_silent_connection
from tests.support.lines import eventually
from tests.support.servers import run_adjourn

TODAY = migrations.MIGRATIONS
# It fails if it runs twice.
ONE_MORE = ("INSERT INTO counters (name, last_used) VALUES ('later', 0)",)
REFUSAL = "an older Adjourn is using it.*stop every older server"


@contextlib.contextmanager
def version_7_server(db):
    """All that others can see of one. The names are spelled out here because that release cannot change."""
    if not db.startswith("mysql://"):
        with contextlib.closing(sqlite3.connect(f"{db}-server", isolation_level=None)) as lock:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
            yield
        return
    at = driver_for(db)
    with pymysql.connect(
        host=at.host, port=at.port, user=at.user, password=DB_PASSWORD.encode(), database=at.schema
    ) as link:
        link.query("DO GET_LOCK(CONCAT('adjourn ', LEFT(SHA2(DATABASE(), 256), 32), ' 7 ', CONNECTION_ID() % 256), 0)")
        yield


@pytest.fixture
def next_release(monkeypatch):
    """Calling it gives this process one more migration."""
    return lambda: monkeypatch.setattr(migrations, "MIGRATIONS", (*TODAY, ONE_MORE))


async def assert_refused(driver):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(StorageError, match=REFUSAL):
        patch.setattr(migrations, "_LINGER_S", 0)
        await Store.open(Database(driver, 1, deadline_s=30))


def connections_to_the_schema(mariadb):
    return set(mariadb.sql("SELECT id FROM information_schema.processlist WHERE db = 'chess_test'"))


async def version(db):
    [(stored,)] = await sql(db, "SELECT MAX(version) FROM adjourn_migrations")
    return stored


async def test_a_server_of_the_last_release_must_stop_first(db, next_release):
    await FORMAT_7.load(db)
    before = await contents(db)
    next_release()
    with version_7_server(db):
        await assert_refused(driver_for(db))
        assert await contents(db) == before
    await migrate(db)
    assert await version(db) == len(TODAY) + 1


async def test_every_command_refuses_in_one_line(db):
    await FORMAT_7.load(db)
    commands = ["serve --port 0 --http-port 0", "user list", "pgn export --id ann"]
    with version_7_server(db):
        runs = await asyncio.gather(*(asyncio.to_thread(run_adjourn, *each.split(), "--db", db) for each in commands))
    for run in runs:
        [line] = run.stderr.splitlines()
        assert (run.returncode, run.stdout) == (1, "") and re.search(REFUSAL, line)
    assert await version(db) == 7


async def test_a_server_of_today_must_stop_before_the_next_release_migrates(db, start_process, next_release):
    server = await asyncio.to_thread(start_process, db)
    await migrate(db)  # a program of the same version is welcome
    next_release()
    await assert_refused(driver_for(db))
    assert await version(db) == len(TODAY)
    await (await server.login("ann")).do("start", "e4")
    server.kill()
    await migrate(db)
    assert await version(db) == len(TODAY) + 1


async def test_a_server_is_seen_by_a_mysql_user_without_privileges_and_after_it_reconnects(mariadb, next_release):
    db = mariadb.empty_schema()
    mariadb.sql(f"CREATE USER IF NOT EXISTS modest IDENTIFIED BY '{DB_PASSWORD}'; GRANT ALL ON chess_test.* TO modest")
    with contextlib.closing(await Store.open(Database(driver_for(db), 1, deadline_s=30))) as older:
        async with older.database.pool.connection(30) as connection:
            connection.close()
        await older.beat()
        next_release()
        await assert_refused(dataclasses.replace(driver_for(db), user="modest"))


async def test_an_idle_server_keeps_its_connections_and_is_seen(mariadb, next_release, monkeypatch):
    monkeypatch.setattr(mysql, "ABANDONED_AFTER_S", 3)
    db = mariadb.empty_schema()
    with contextlib.closing(await Store.open(Database(driver_for(db), deadline_s=30))):
        before = connections_to_the_schema(mariadb)
        await outlast_a_silent_connection(mariadb)
        assert connections_to_the_schema(mariadb) == before and len(before) == 5
        next_release()
        await assert_refused(driver_for(db))


async def test_an_idle_server_that_lost_its_connections_is_seen_again(mariadb, next_release, monkeypatch):
    monkeypatch.setattr(mysql, "ABANDONED_AFTER_S", 3)
    db = mariadb.empty_schema()
    with contextlib.closing(await Store.open(Database(driver_for(db), deadline_s=30))):
        lost = connections_to_the_schema(mariadb)
        mariadb.sql("".join(f"KILL {number};" for number in lost))
        await eventually(lambda: len(connections_to_the_schema(mariadb) - lost) == 5)
        next_release()
        await assert_refused(driver_for(db))


async def test_servers_of_another_mysql_schema_are_not_in_the_way(mariadb, next_release):
    db, other = mariadb.empty_schema(), mariadb.empty_schema("copied")
    await migrate(db)
    with contextlib.closing(await Store.open(Database(driver_for(other)))), version_7_server(other):
        next_release()
        await migrate(db)
    assert await version(db) == len(TODAY) + 1


@pytest.mark.parametrize("fill", [FORMAT_7.load, migrate], ids=["format 7", "today's"])
async def test_programs_that_start_together_do_not_take_each_other_for_older_ones(db, next_release, fill):
    await fill(db)
    next_release()
    with contextlib.ExitStack() as running:

        async def start(serves):
            store = await Store.open(Database(driver_for(db), deadline_s=30))
            running.callback(store.close)
            if serves and not db.startswith("mysql://"):
                running.enter_context(only_server_on(Path(db)))

        await asyncio.gather(*(start(serves=number == 0) for number in range(4)))
    assert await version(db) == len(TODAY) + 1
