"""Short, seeded runs of the crash rig. docs/durability.md has the long ones."""

import pytest

from bench.crash.faults import SHORTEST_OUTAGE_S
from bench.crash.ledger import Breach
from bench.crash.rig import Plan, run
from server.store.migrations import MIGRATIONS
from tests.programs import require

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]


def short(store, kills, *faults, **more):
    return Plan(store, kills, len(faults), seed=1, only=faults, longest_outage_s=SHORTEST_OUTAGE_S, **more)


async def assert_nothing_is_lost(plan, folder):
    report = await run(plan, folder)
    assert not report.findings, "\n".join(map(str, report.findings))
    assert report.faults.total() == plan.kills + plan.others
    assert report.tally.acknowledged and report.tally.shown and report.tally.refused
    assert report.tally.demos and report.tally.glimpses
    assert report.tally.by_api and report.tally.homework_steps
    assert report.tally.cookies and report.tally.seeks and report.tally.imported and report.commands
    assert report.tally.tournaments.keys() == {"swiss", "roundrobin", "arena"} and report.tally.swisses_checked
    if "kill_during_upgrade" in plan.only:
        assert sorted(report.migrations_cut_short) == list(range(2, len(MIGRATIONS) + 1))


async def test_sqlite_loses_nothing(tmp_path):
    await assert_nothing_is_lost(
        short("sqlite", 2, "sleep", "lock_the_file", "fill_the_disk", "kill_during_upgrade"), tmp_path
    )


async def test_mariadb_loses_nothing(tmp_path):
    require("mariadbd")
    faults = "cut_before_commit", "cut_after_commit", "kill_database", "refuse_steps", "sleep", "kill_during_upgrade"
    await assert_nothing_is_lost(short("mariadb", 0, *faults), tmp_path)


async def test_three_servers_behind_haproxy_lose_nothing(tmp_path):
    for program in ("mariadbd", "redis-server", "haproxy"):
        require(program)
    await assert_nothing_is_lost(short("mariadb", 0, "kill_redis_and_server", cluster=True), tmp_path)


async def test_a_server_that_replies_before_it_commits_is_caught(tmp_path):
    report = await run(short("sqlite", 20, sabotage="early-reply"), tmp_path)
    assert any(breach is Breach.LOST and "was acknowledged" in detail for breach, detail in report.findings)


async def test_a_server_whose_time_runs_on_after_a_sleep_is_caught(tmp_path):
    report = await run(short("sqlite", 0, "sleep", "sleep", sabotage="sleepless"), tmp_path)
    assert any(breach is Breach.CLOCK and "was charged" in detail for breach, detail in report.findings)


@pytest.mark.parametrize(
    ("bug", "breaches"), [("early-answer", {Breach.LOST, Breach.TALLY}), ("open-book", {Breach.AHEAD})]
)
async def test_a_bug_at_the_teachers_board_is_caught(tmp_path, bug, breaches):
    report = await run(short("sqlite", 60, sabotage=bug, tables=["demo"]), tmp_path)
    assert report.findings and {finding.breach for finding in report.findings} <= breaches
