"""A database that takes the heartbeat and refuses a move, as MariaDB does on a full disk, is an outage."""

import asyncio

import pytest

from infra.sql import StorageError
from tests.club.table import as_json, play, sit_down
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.cluster.test_playing import sit_apart
from tests.support.lines import eventually
from tests.web.conftest import start_site, visit  # noqa: F401 (fixtures)

REFUSE_STEPS = "CREATE TRIGGER chess_test.full BEFORE INSERT ON chess_test.steps FOR EACH ROW SIGNAL SQLSTATE '45000'"


def alter(mariadb, statement):
    """In a thread: it waits for open transactions, and a local server needs this event loop to finish those."""
    return asyncio.to_thread(mariadb.sql, statement)


async def stands_still(server):
    """Whether play time does, over several heartbeats."""
    time, readings = server.app.referee._time, set()
    for _ in range(3):
        with pytest.raises(StorageError):
            await time.confirm()
        readings.add(time.now_ms())
        await server.app.store.beat()
    return len(readings) == 1


async def test_the_clocks_stop_and_health_fails_until_a_move_could_be_stored(start_site, visit, mariadb):  # noqa: F811
    site = await start_site(mariadb.empty_schema())
    (ann, bob), operator = await sit_down(site, "5+0"), await visit(site)
    await play(ann, bob, "e4 e5")
    await alter(mariadb, REFUSE_STEPS)
    assert (await ann.ask("Nf3")).code == "storage"
    assert await stands_still(site) and (await operator.get("/healthz")).status == 503
    await bob.hear("The clocks stand still")
    await alter(mariadb, "DROP TRIGGER chess_test.full")
    assert (await operator.get("/healthz")).status == 200
    await bob.hear("white clock: ")  # so that a page, which counts down by itself, is put right
    assert (await as_json(bob, "board"))["running"] == "white"
    assert (await as_json(ann, "Nf3 @2"))["step"] == 3


async def test_they_stop_on_every_server(start_node, mariadb):  # noqa: F811
    here, there = await start_node(), await start_node()
    ann, bob = await sit_apart(here, there, "5+0")
    await play(ann, bob, "e4 e5")
    await alter(mariadb, REFUSE_STEPS)
    assert (await ann.ask("Nf3")).code == "storage"
    await eventually(lambda: there.app.health.doubted)
    await bob.hear("The clocks stand still")
    assert await stands_still(there)
    await alter(mariadb, "DROP TRIGGER chess_test.full")
    await eventually(lambda: not (here.app.health.doubted or there.app.health.doubted))
    await play(ann, bob, "Nf3 Nc6")
