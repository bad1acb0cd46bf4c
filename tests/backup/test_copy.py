"""What arrives in the target."""

import asyncio
import itertools
import os
import tracemalloc
from pathlib import Path

import pytest

from harness.processes import DB_PASSWORD, ROOT
from infra import mysql
from infra.sql import Batch
from server.cli.shelves import load_shelves
from server.store import migrations
from server.store.copy_target import NOT_COPIED
from server.store.tables import tables_at
from tests.backup.databases import add_parts, contents, copy, migrate, sql
from tests.infra.test_drivers import AWKWARD
from tests.support.idling import outlast_a_silent_connection
from tests.support.servers import run_adjourn

RELEASED = migrations.MIGRATIONS
LATER_TABLE = """
    CREATE TABLE IF NOT EXISTS awards (
        user_id {key} NOT NULL PRIMARY KEY,
        `rank` INTEGER,
        FOREIGN KEY (user_id) REFERENCES users (id)
    ) {options}"""


async def test_a_served_database_is_copied_and_play_goes_on_in_the_copy(db, target, start_local):
    server = await start_local(db, shelves=load_shelves(None))
    ann, zoe, other_zoe = [await server.login(user_id) for user_id in ("ann", "zoë", "zoe")]
    chess = await ann.do("start", "e4")
    await zoe.do("start sokoban")
    await other_zoe.do("start race 한,b 3")
    deleted = await other_zoe.status("game")
    await other_zoe.do(f"delete {deleted}")
    run = await asyncio.to_thread(run_adjourn, "copy", db, target)
    assert (run.returncode, run.stdout) == (0, f"Copied {db} to {target} (users: 3, games: 2, steps: 1)\n")
    assert run.stderr.splitlines()[-1].startswith("100%") and DB_PASSWORD not in run.stderr
    restored = await start_local(target)
    ann = await restored.login("ann")
    assert ann.welcome.board == chess.board
    await ann.do("e5", "end", "start")
    assert int(await ann.status("game")) > int(deleted)
    assert await (await restored.login("zoë")).status("stage") == await zoe.status("stage")


async def test_every_row_arrives_as_it_was(db, target, monkeypatch):
    monkeypatch.setattr(Batch, "BYTES", 3000)
    await add_parts(db, [text for text in AWKWARD if text is not None])
    await sql(db, "UPDATE counters SET last_used = ?", 2**63 - 1)
    notes = await copy(db, target)
    assert await contents(target) == await contents(db)
    total = notes.progress[0][1]
    assert notes.progress == sorted(set(notes.progress)) and notes.progress[-1] == (total, total)
    assert len(notes.progress) > 10 and notes.warnings == []


async def test_the_copy_is_of_one_moment_while_play_goes_on(db, target, start_local):
    server = await start_local(db)
    ann = await server.login("ann")
    await ann.do("start")
    moves, newcomers = itertools.cycle(["Nf3", "Nf6", "Ng1", "Ng8"]), itertools.count()

    async def play():
        await ann.do(next(moves))
        await (await server.login(f"id{next(newcomers)}")).do("start", "e4")

    await play()
    before = await contents(db)
    await copy(db, target, meddle=play)
    copied, after = await contents(target), await contents(db)
    for table in ("users", "games", "seats", "steps", "fronts"):
        assert copied[table] == before[table] != after[table]


async def test_the_tables_and_columns_of_a_later_migration_are_copied(db, target, monkeypatch):
    later = (LATER_TABLE, "ALTER TABLE users ADD COLUMN motto {text}", "INSERT INTO counters VALUES ('awards', 0)")
    monkeypatch.setattr(migrations, "MIGRATIONS", (*RELEASED, later))
    await migrate(db)
    await migrate(target)  # whose new counter does not make it less empty
    await sql(db, "INSERT INTO users (id, name, created_ms, stamp, motto) VALUES ('ann', 'Ann', 1, 2, 'onward')")
    await sql(db, "INSERT INTO awards VALUES ('ann', 1)")
    await copy(db, target)
    assert await sql(target, "SELECT motto, `rank` FROM users, awards") == [("onward", 1)]
    assert await contents(target) == await contents(db)


@pytest.mark.parametrize("target_has_tables", [False, True])
async def test_an_old_source_is_not_migrated_and_its_copy_is_when_served(db, target, monkeypatch, target_has_tables):
    await add_parts(db, ["old"])
    before = await contents(db)
    monkeypatch.setattr(migrations, "MIGRATIONS", (*RELEASED, (LATER_TABLE, "UPDATE materials SET part = 'new'")))
    if target_has_tables:
        await migrate(target)
    await copy(db, target)
    assert await contents(db) == await contents(target) == before
    await migrate(target)
    assert await sql(target, "SELECT part FROM materials") == [("new",)]


async def test_the_state_of_running_servers_stays_behind(db, target):
    for each in (db, target):  # a server has once run on the target too
        await migrate(each)
        await sql(each, "INSERT INTO cluster VALUES (1, 'name', 1, 1, 1)")
        await sql(each, "INSERT INTO servers (id, seen_ms) VALUES (7, 1)")
        await sql(each, "INSERT INTO visits (server, user_id, game) VALUES (7, 'ann', 1)")
        await sql(each, "INSERT INTO notices (number, server, body) VALUES (1, 7, 'hello')")
    await copy(db, target)
    source, copied = await contents(db), await contents(target)
    assert all(source[table] and not copied[table] for table in NOT_COPIED)


async def test_mysql_waits_for_either_side_of_a_slow_copy(mariadb, monkeypatch):
    source, target = mariadb.empty_schema(), mariadb.empty_schema("copied")
    await add_parts(source, ["one"])
    writes = itertools.count()

    async def dawdle():
        if next(writes) == 1:
            await outlast_a_silent_connection(mariadb)

    monkeypatch.setattr(mysql, "ABANDONED_AFTER_S", 2)
    await copy(source, target, meddle=dawdle)
    assert await contents(target) == await contents(source)


async def test_a_schema_made_by_script_sql_is_empty(mariadb, tmp_path):
    source = str(tmp_path / "games.db")
    await add_parts(source, ["one"])
    mariadb.sql("DROP DATABASE IF EXISTS chess_test;" + (ROOT / "script.sql").read_text())
    await copy(source, mariadb.url())
    assert await contents(mariadb.url()) == await contents(source)


async def test_what_is_left_out_or_may_be_inconsistent_is_named(mariadb, tmp_path):
    source, target = mariadb.empty_schema(), str(tmp_path / "copy.db")
    await migrate(source)
    mariadb.sql("USE chess_test; CREATE TABLE recipes (name TEXT); ALTER TABLE counters ENGINE=MyISAM")
    left_out, inconsistent = (await copy(source, target)).warnings
    assert "recipes" in left_out and "counters is kept in MyISAM" in inconsistent
    assert (await contents(target)).keys() == tables_at(len(RELEASED)).keys()


async def test_memory_is_bounded_however_large_the_rows(db, target, monkeypatch):
    monkeypatch.setattr(Batch, "BYTES", 100_000)
    parts, size = 200, 50_000
    await add_parts(db, itertools.repeat("x" * size, parts))
    tracemalloc.start()
    try:
        await copy(db, target)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < parts * size / 3
    assert await sql(target, "SELECT SUM(LENGTH(part)) FROM materials") == [(parts * size,)]


async def test_a_row_that_nearly_fills_a_mysql_packet_travels_alone(mariadb, tmp_path):
    source, target = str(tmp_path / "games.db"), mariadb.empty_schema("copied")
    await add_parts(source, ["x" * 900_000, "y" * (2**24 - 1000)])
    await copy(source, target)
    assert await sql(target, "SELECT LENGTH(part) FROM materials ORDER BY number") == [(900_000,), (2**24 - 1000,)]


async def test_a_backup_is_one_private_file_which_a_restore_does_not_change(db, tmp_path):
    await add_parts(db, ["one"])
    (tmp_path / "backups").mkdir()
    (backup := tmp_path / "backups" / "monday.db").touch(0o644)  # even in place of an empty file that all may read
    await copy(db, str(backup))
    before = backup.read_bytes()
    await copy(str(backup), str(tmp_path / "restored.db"))
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.read_bytes() == before and backup.stat().st_mode & 0o077 == 0
    assert before[18:20] == b"\1\1"  # not in WAL mode, which cannot be read from a read-only disk


async def test_a_source_whose_server_was_killed_is_copied_with_its_last_move(start_process, tmp_path):
    server = start_process()
    await (await server.login("ann")).do("start", "e4")
    server.kill()
    assert Path(f"{server.db}-wal").stat().st_size
    await copy(server.db, str(tmp_path / "copy.db"))
    assert await sql(str(tmp_path / "copy.db"), "SELECT COUNT(*) FROM steps") == [(1,)]


async def test_on_a_terminal_progress_is_one_line(tmp_path):
    await add_parts(str(tmp_path / "a.db"), ["one"])
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "wb", 0):
        run_adjourn("copy", "a.db", "b.db", cwd=tmp_path, capture_output=False, stderr=terminal)
        text = b""
        while not text.endswith(b"\n"):
            text += shown.read(1000)
    assert text.startswith(b"\r") and b"  0%" in text and b"100%" in text and text.count(b"\n") == 1
