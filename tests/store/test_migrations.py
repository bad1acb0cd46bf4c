import asyncio
import contextlib
import sqlite3

import pytest

from harness.processes import ROOT
from harness.released import FORMAT_1
from harness.stores import driver_for
from infra.database import Database
from infra.sql import StorageError, query
from server.store import migrations
from server.store.store import Store
from tests.backup.databases import contents

NEXT = len(migrations.MIGRATIONS) + 1
EXTRA_TABLE = "CREATE TABLE IF NOT EXISTS extra (number INTEGER NOT NULL PRIMARY KEY) {options}"


async def migrate(db):
    (await Store.open(Database(driver_for(db), deadline_s=30))).close()


async def sql(db, text):
    with contextlib.closing(Database(driver_for(db), 1, deadline_s=30)) as database:
        return list(await database.write(lambda: query(text)))


async def versions(db):
    return [version for (version,) in await sql(db, "SELECT version FROM adjourn_migrations ORDER BY version")]


def definitions(mariadb, schema):
    tables = mariadb.sql(f"SHOW TABLES FROM {schema}")
    return mariadb.sql("".join(f"SHOW CREATE TABLE {schema}.{table};" for table in tables))


def test_script_sql_is_what_the_migrations_print():
    assert (ROOT / "script.sql").read_text() == migrations.script(), "python -m server.store.migrations > script.sql"


async def test_script_sql_runs_twice_and_makes_what_the_server_makes(mariadb):
    await migrate(mariadb.empty_schema())
    migrated, first_rows = definitions(mariadb, "chess_test"), await contents(mariadb.url())
    mariadb.sql("DROP DATABASE IF EXISTS chess; DROP DATABASE chess_test")
    script = (ROOT / "script.sql").read_text()
    mariadb.sql(script)
    assert await contents(mariadb.url("chess")) == await contents(mariadb.url()) == first_rows
    mariadb.sql("UPDATE chess_test.counters SET last_used = 7 WHERE name <> 'facts to fill'")
    mariadb.sql(script)
    await migrate(mariadb.url())
    assert definitions(mariadb, "chess") == definitions(mariadb, "chess_test") == migrated != []
    assert set(mariadb.sql("SELECT last_used FROM chess_test.counters")) == {"7", "0"}


@pytest.mark.parametrize("migrated", [False, True])
async def test_script_sql_leaves_an_existing_schema_as_it_is(mariadb, migrated):
    await FORMAT_1.load(db := mariadb.empty_schema())
    if migrated:
        await migrate(db)
    await sql(db, "UPDATE challenges SET token = 1 WHERE challenger = 'cy'")
    before = await contents(db)
    mariadb.sql((ROOT / "script.sql").read_text())
    assert await contents(db) == before


async def test_migration_2_shortens_the_tokens_and_can_run_again(db, monkeypatch):
    monkeypatch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:2])
    await FORMAT_1.load(db)
    await sql(db, "UPDATE challenges SET token = 5 WHERE challenger = 'cy'")
    before = await sql(db, "SELECT * FROM challenges ORDER BY challenger")
    for _ in range(2):
        await migrate(db)
        after = await sql(db, "SELECT * FROM challenges ORDER BY challenger")
        assert after == [(token % 10**12 + 10**12, *rest) for token, *rest in before]
        assert await sql(db, "SELECT last_used FROM counters WHERE name = 'challenge'") == [(0,)]
        await sql(db, "DELETE FROM adjourn_migrations WHERE version = 2")


async def test_two_tokens_that_shorten_alike_do_not_stop_the_upgrade(db):
    await FORMAT_1.load(db)
    await sql(db, f"UPDATE challenges SET token = {7 * 10**12 + 5} WHERE challenger = 'cy'")
    await sql(db, f"UPDATE challenges SET token = {8 * 10**12 + 5} WHERE challenger = 'left'")
    await migrate(db)
    tokens = [token for (token,) in await sql(db, "SELECT token FROM challenges ORDER BY token")]
    assert len(tokens) == 2 and tokens[0] == 10**12 + 5 and tokens[1] < 2 * 10**12


async def test_servers_that_start_together_migrate_once(db):
    await asyncio.gather(*(migrate(db) for _ in range(4)))
    assert await versions(db) == list(range(1, NEXT))


async def test_a_migration_that_failed_halfway_runs_again_and_keeps_the_games(db, start_local, monkeypatch):
    server = await start_local(db)
    await (await server.login("ann")).do("start", "e4")
    await server.stop()
    released = migrations.MIGRATIONS
    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, (EXTRA_TABLE, "DELETE FROM nowhere")))
    with pytest.raises(StorageError, match="nowhere"):
        await migrate(db)
    assert NEXT not in await versions(db)
    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, (EXTRA_TABLE,)))
    await server.start()
    assert (await versions(db))[-1] == NEXT
    assert await sql(db, "SELECT number FROM extra") == []
    assert await (await server.login("ann")).status("step") == "1"


async def test_a_newer_schema_is_refused(db):
    await migrate(db)
    await sql(db, f"INSERT INTO adjourn_migrations (version) VALUES ({NEXT})")
    with pytest.raises(StorageError, match="newer than this program"):
        await migrate(db)


async def test_another_programs_mysql_schema_is_left_alone(mariadb):
    db = mariadb.empty_schema()
    mariadb.sql("CREATE TABLE chess_test.users (email TEXT)")
    with pytest.raises(StorageError, match="another program's table `users`"):
        await migrate(db)
    assert mariadb.sql("SHOW TABLES FROM chess_test") == ["users"]


@pytest.mark.parametrize("statement", ["CREATE TABLE recipes (name)", "PRAGMA application_id = 7"])
async def test_another_programs_sqlite_file_is_left_alone(tmp_path, statement):
    path = tmp_path / "other.db"
    with contextlib.closing(sqlite3.connect(path)) as other:
        other.execute(statement)
    before = path.read_bytes()
    with pytest.raises(StorageError, match="another program's"):
        await migrate(str(path))
    assert path.read_bytes() == before


async def test_a_sqlite_dump_restores(server, start_local, tmp_path):
    played = await (await server.login("ann")).do("start", "e4")
    restored = tmp_path / "restored.db"
    with contextlib.closing(sqlite3.connect(server.db)) as old, contextlib.closing(sqlite3.connect(restored)) as new:
        new.executescript("\n".join(old.iterdump()))
    assert (await (await start_local(str(restored))).login("ann")).welcome.board == played.board
