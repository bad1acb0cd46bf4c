"""A copy that cannot be made changes nothing, and one that was cut short never looks whole."""

import asyncio
import contextlib
import dataclasses
import itertools
import signal
import sqlite3
import subprocess
import sys

import pytest

from harness.ports import free_port
from harness.processes import DB_PASSWORD, ROOT, clean_environment
from harness.stores import driver_for
from infra.sql import StorageError
from server.store import migrations
from server.store.copying import CopyFailed, copy_database
from tests.backup.databases import Notes, add_parts, contents, copy, migrate, sql
from tests.support.servers import run_adjourn

# The real command, which sends itself a signal once some rows have arrived.
SIGNALLED_COPY = """
import os, sys
from server.cli.commands import copy
from server.cli.main import main
number, advance = int(sys.argv.pop(1)), copy._Progress.advance
def advance_and_signal(self, copied, total):
    advance(self, copied, total)
    if copied == 3:
        os.kill(os.getpid(), number)
copy._Progress.advance = advance_and_signal
main()
"""


@pytest.fixture
async def source(tmp_path):
    await add_parts(str(tmp_path / "source.db"), ["one", "two"])
    return str(tmp_path / "source.db")


def refusal(*arguments, **options):
    run = run_adjourn(*arguments, **options)
    assert run.returncode > 0 and run.stdout == ""
    [line] = run.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing.db new.db", "no such file"),
        ("empty.db new.db", "no Adjourn database"),
        ("notes.txt new.db", "not a database"),
        ("other.db new.db", "another program's"),
        (". new.db", "a folder"),
        ("source.db notes.txt", "not a database"),
        ("source.db other.db", "another program's"),
        ("source.db .", "a folder"),
        ("source.db nowhere/new.db", "no folder"),
        ("source.db ./source.db", "the same database"),
        ("source.db link.db", "only into an empty"),
        ("source.db mysql://ann:hunter2@127.0.0.1:1/chess", "variable `password`"),
        ("source.db", "TARGET"),
    ],
)
def test_a_bad_argument_is_one_line_and_no_file_changes(source, tmp_path, arguments, words):
    (tmp_path / "empty.db").touch()
    (tmp_path / "notes.txt").write_text("1. e4 e5\n" * 100)
    (tmp_path / "link.db").symlink_to(source)
    with contextlib.closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    files = [tmp_path / name for name in ("empty.db", "notes.txt", "other.db")]
    before = [file.read_bytes() for file in files]
    line = refusal("copy", *arguments.split(), cwd=tmp_path)
    assert words in line and "hunter2" not in line
    assert [file.read_bytes() for file in files] == before
    assert not (tmp_path / "new.db").exists() and not (tmp_path / "missing.db").exists()


async def test_a_mysql_source_that_is_not_there_is_not_made(mariadb, tmp_path):
    nobody = f"mysql://adjourn@127.0.0.1:{free_port()}/chess"
    cases = [
        (mariadb.empty_schema(), "no Adjourn database"),
        (mariadb.url("nowhere"), "no schema"),
        (nobody, "no MySQL"),
    ]
    for source, words in cases:
        with pytest.raises(CopyFailed, match=f"cannot copy from.*{words}"):
            await copy(source, str(tmp_path / "new.db"))
    assert mariadb.sql("SHOW TABLES FROM chess_test") == [] and not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("INSERT INTO materials VALUES ('mine', 1, 'kept')", "rows in the table `materials`"),
        ("CREATE TABLE recipes (name TEXT)", "table `recipes`"),
        ("INSERT INTO adjourn_migrations VALUES (999)", "newer than this program"),
    ],
)
async def test_a_target_that_is_not_empty_is_left_alone(source, target, statement, words):
    await migrate(target)
    await sql(target, statement)
    before = await contents(target)
    with pytest.raises(CopyFailed, match=f"cannot copy into.*{words}"):
        await copy(source, target)
    assert await contents(target) == before


async def test_a_target_that_fills_at_the_last_moment_is_left_alone(source, target):
    await migrate(target)

    async def fill():
        with contextlib.suppress(StorageError):  # only the first time
            await sql(target, "INSERT INTO materials VALUES ('mine', 1, 'kept')")

    with pytest.raises(CopyFailed, match="only into an empty"):
        await copy(source, target, meddle=fill)
    await migrate(target)
    assert await sql(target, "SELECT part FROM materials") == [("kept",)]


async def test_an_empty_target_that_is_being_served_is_refused(source, target, start_local, monkeypatch):
    monkeypatch.setattr("server.store.copying._LINGER_S", 0)
    server = await start_local(target)
    with pytest.raises(CopyFailed, match="stop that first"):
        await copy(source, target)
    await (await server.login("ann")).do("start")
    await server.restart()


async def test_a_target_that_another_mysql_user_serves_is_refused(source, mariadb, start_local, monkeypatch):
    monkeypatch.setattr("server.store.copying._LINGER_S", 0)
    await start_local(target := mariadb.empty_schema("copied"))
    mariadb.sql(f"CREATE USER IF NOT EXISTS modest IDENTIFIED BY '{DB_PASSWORD}'; GRANT ALL ON copied.* TO modest")
    with pytest.raises(CopyFailed, match="stop that first"):
        await copy_database(driver_for(source), dataclasses.replace(driver_for(target), user="modest"), Notes())


async def test_of_two_copies_into_one_target_at_most_one_is_made(source, target, monkeypatch):
    monkeypatch.setattr("server.store.copying._LINGER_S", 0.2)
    outcomes = await asyncio.gather(copy(source, target), copy(source, target), return_exceptions=True)
    failures = [outcome for outcome in outcomes if isinstance(outcome, CopyFailed)]
    assert failures
    if len(failures) == 1:
        assert await contents(target) == await contents(source)


async def test_a_newer_source_is_refused(source, tmp_path):
    await sql(source, "INSERT INTO adjourn_migrations VALUES (?)", len(migrations.MIGRATIONS) + 1)
    with pytest.raises(CopyFailed, match="upgrade Adjourn"):
        await copy(source, str(tmp_path / "new.db"))


async def test_no_server_starts_on_the_target_at_any_point_of_the_copy(source, target):
    writes = itertools.count()

    async def try_to_serve():
        if next(writes):  # the first is the mark
            with pytest.raises(StorageError, match="unfinished copy"):
                await migrate(target)

    await copy(source, target, meddle=try_to_serve)
    assert next(writes) > 4
    await migrate(target)
    assert await contents(target) == await contents(source)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
async def test_an_interrupted_copy_is_refused_until_it_is_made_again(source, target, tmp_path, request, number):
    await sql(source, "DELETE FROM counters WHERE name NOT IN ('game', 'beat', 'account changes')")
    command = [sys.executable, "-c", SIGNALLED_COPY, str(number.value), "copy", source, target]
    run = subprocess.run(command, env=clean_environment(), cwd=ROOT, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (130 if number == signal.SIGINT else -number, "")
    assert ("`adjourn copy` again" in run.stderr) == (number == signal.SIGINT)
    on_mysql = target.startswith("mysql:")
    line = refusal("serve", "--db", target, "--port", "0", environment={"ADJOURN_HTTP_PORT": "0"})
    assert "unfinished copy" in line and ("drop that schema" if on_mysql else "delete that file") in line
    for pair in ((source, target), (target, str(tmp_path / "new.db"))):
        with pytest.raises(CopyFailed, match="unfinished copy"):
            await copy(*pair)
    if on_mysql:
        # The loop must turn to close the last copy's socket, and until then MySQL holds the tables.
        await asyncio.to_thread(request.getfixturevalue("mariadb").empty_schema, "copied")
    else:
        (tmp_path / target).unlink()
    await copy(source, target)
    assert await contents(target) == await contents(source)


@pytest.mark.parametrize(
    ("value", "words"), [(f"'{'x' * 192}'", "too long.*table materials"), ("x'00'", "materials holds a value")]
)
async def test_a_value_that_does_not_fit_is_never_cut_to_fit(source, mariadb, value, words):
    await sql(source, f"UPDATE materials SET digest = {value}")
    with pytest.raises(CopyFailed, match=f"{words}.*is unfinished: drop that schema"):
        await copy(source, mariadb.empty_schema("copied"))


async def test_a_source_that_is_cut_off_is_not_read_again_from_a_later_moment(mariadb, tmp_path):
    source, target = mariadb.empty_schema(), str(tmp_path / "copy.db")
    await add_parts(source, ["one"])

    async def cut():
        for number in mariadb.sql("SELECT id FROM information_schema.processlist WHERE db = 'chess_test'"):
            with contextlib.suppress(RuntimeError):  # it has gone meanwhile
                mariadb.sql(f"KILL {number}")

    with pytest.raises(CopyFailed, match=r"cannot copy from.*is unfinished: delete that file"):
        await copy(source, target, meddle=cut)
    with pytest.raises(StorageError, match="unfinished copy"):
        await migrate(target)


def test_a_mysql_user_who_may_not_drop_tables_hears_so_before_any_row_is_copied(source, mariadb):
    target = mariadb.empty_schema("copied").replace("adjourn@", "careful@")
    mariadb.sql("CREATE USER IF NOT EXISTS careful")
    mariadb.sql("GRANT SELECT, INSERT, DELETE, CREATE, REFERENCES ON copied.* TO careful")
    assert "DROP command denied" in refusal("copy", source, target, environment={"password": ""})
    assert mariadb.sql("SHOW TABLES FROM copied") == []
