"""A player is told that the opponent waits at an adjourned game."""

from tests.club.table import leave, play, sit_down
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.cluster.test_playing import sit_apart


async def adjourn(ann, bob):
    await play(ann, bob, "e4 e5 adjourn adjourn")
    await ann.hear("set aside")


async def test_at_once_and_at_each_login_for_as_long_as_they_wait(server):
    ann, bob = await sit_down(server, "5+0")
    await adjourn(ann, bob)
    await ann.do("load 1")
    await bob.hear("ann is waiting to go on. `load 1` opens it.")
    await leave(server, bob, "bob")
    await (bob := await server.login("bob")).hear("ann is waiting")
    await leave(server, bob, "bob")
    await leave(server, ann, "ann")
    await (bob := await server.login("bob")).do("who", "games")
    assert bob.events == []


async def test_also_on_another_server(start_node):  # noqa: F811
    here, there = await start_node(), await start_node()
    ann, bob = await sit_apart(here, there, "5+0")
    await adjourn(ann, bob)
    await leave(there, bob, "bob")
    await ann.do("load 1")
    await (await there.login("bob")).hear("ann is waiting")
