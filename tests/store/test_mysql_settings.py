"""What an operator hears from MySQL, and of it."""

import warnings

import aiomysql
import pytest

from harness.released import FORMAT_1
from infra.sql import query
from server.store.bests import StoredBest, write_bests
from tests.backup.databases import add_parts, copy, migrate, sql, write
from tests.support.servers import run_adjourn


async def test_nothing_deprecated_is_used_to_migrate_play_or_copy(mariadb, start_local, monkeypatch):
    monkeypatch.setattr("infra.mysql_bursts._STATEMENTS_A_BURST", 1)  # or only the last one's warnings are passed on
    await FORMAT_1.load(db := mariadb.empty_schema())
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        server = await start_local(db)
        await (await server.login("newcomer")).do("start", "e4", "games all", "seek 5+3", "lobby")
        await write(db, write_bests("mysql", [StoredBest("newcomer", "sokoban", "stage", "moves", "title", 1)]))
        await copy(db, mariadb.empty_schema("copied"))
        await write(db, query("SELECT CAST('proof that warnings arrive' AS SIGNED)"))
    from_mysql = [str(each.message) for each in heard if each.category is aiomysql.Warning]
    assert [text for text in from_mysql if "deprecated" in text] == []
    assert "proof that warnings arrive" in from_mysql[-1]


@pytest.fixture(scope="module")
def logging(start_sql_server, tmp_path_factory):
    """A server that keeps a binary log."""
    with start_sql_server(tmp_path_factory.mktemp("logging")) as server:
        server.command += ["--log-bin=binlog", "--server-id=1"]
        server.crash_and_restart()
        yield server


async def test_a_binary_log_of_statements_is_refused_in_one_line(logging, tmp_path):
    await add_parts(source := str(tmp_path / "games.db"), ["one"])
    db = logging.empty_schema()
    logging.sql("SET GLOBAL binlog_format = STATEMENT")
    for arguments in (["serve", "--port", 0, "--http-port", 0, "--db", db], ["copy", source, db]):
        run = run_adjourn(*arguments)
        [line] = run.stderr.splitlines()
        assert run.returncode == 1 and "binlog_format=STATEMENT" in line
    assert logging.sql("SHOW TABLES FROM chess_test") == []


@pytest.mark.parametrize("binlog_format", ["ROW", "MIXED"])
async def test_the_other_binary_logs_take_writes(logging, binlog_format):
    logging.sql(f"SET GLOBAL binlog_format = {binlog_format}")
    await migrate(db := logging.empty_schema())
    await add_parts(db, ["one"])
    assert await sql(db, "SELECT part FROM materials") == [("one",)]
