import asyncio
import contextlib
import sqlite3

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import run_adjourn


async def test_a_second_server_on_one_sqlite_file_is_refused_until_the_first_dies(start_process, tmp_path):
    first = start_process()
    (tmp_path / "alias.db").symlink_to(first.db)
    second = run_adjourn("serve", "--db", tmp_path / "alias.db", "--port", 0, "--http-port", 0)
    [line] = second.stderr.splitlines()
    assert second.returncode and "another Adjourn server" in line
    first.crash_and_restart()
    await (await first.login("ann")).do("start")


async def test_sigterm_finishes_the_move_in_flight(start_process):
    server = start_process()
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("start")
    with contextlib.closing(sqlite3.connect(server.db, isolation_level=None)) as slow_disk:
        slow_disk.execute("BEGIN IMMEDIATE")
        ann.send("e4")
        await bob.do("stats", "stats")
        server.process.terminate()
        await bob.hear("stopping")
    assert (await ann.read()).ok
    await ann.hear("stopping")
    assert await asyncio.to_thread(server.process.wait) == 0


async def test_sigterm_exits_cleanly_while_the_database_is_frozen(start_process, mariadb):
    server = start_process(mariadb.empty_schema())
    ann = await server.login("ann")
    await ann.do("start")
    mariadb.freeze()
    try:
        ann.send("e4")
        server.process.terminate()
        assert await asyncio.to_thread(server.process.wait) == 0
    finally:
        mariadb.thaw()
    assert "Traceback" not in server.output()


async def test_settings_that_give_up_durability_are_warned_of_at_start(start_process, mariadb):
    mariadb.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 2")
    try:
        assert "innodb_flush_log_at_trx_commit" in start_process(mariadb.empty_schema()).output()
    finally:
        mariadb.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 1")


async def test_metrics_count_pools_commits_connections_games_and_refusals(start_process):
    server = start_process()
    ann = await server.login("ann")
    await ann.do("start", "e4")
    await ann.ask("e2e4")
    async with aiohttp.request("GET", f"http://127.0.0.1:{server.http_port}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    for name, value in {"workers": 5, "database_connections": 5, "clients": 1, "live_games": 1}.items():
        assert found[(f"adjourn_{name}",)] == value
    assert found["adjourn_refusals_total", "illegal-move"] == 1
    assert found[("adjourn_commit_items_sum",)] >= found[("adjourn_commit_seconds_count",)] >= 3
