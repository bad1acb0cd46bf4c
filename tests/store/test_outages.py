"""A failing database gives `storage`, and the game then settles to what the database holds."""

import asyncio
import contextlib
import sqlite3

import pytest

from bench.crash.proxy import CuttingProxy
from infra import mysql
from tests.support.failures import fail_once
from tests.support.lines import eventually


@pytest.fixture
async def proxy(mariadb):
    mariadb.empty_schema()
    async with CuttingProxy(mariadb.port) as proxy:
        yield proxy


@pytest.fixture
async def proxied(proxy, start_local):
    return await start_local(f"mysql://adjourn@127.0.0.1:{proxy.port}/chess_test")


async def playing(server, user_id="ann"):
    player = await server.login(user_id)
    await player.do("start", "e4")
    return player


async def settled(player, line="status"):
    async def answered():
        reply = await player.ask(line)
        return reply.code != "storage" and reply

    return await eventually(answered)


@pytest.mark.parametrize("lands", [True, False])
async def test_a_move_whose_commit_is_lost_can_be_sent_again_safely(proxy, proxied, lands):
    player = await playing(proxied)
    proxy.cut_at_commit().set_result(lands)
    assert (await player.ask("e5 @1")).code == "storage"
    assert (await settled(player, "e5 @1")).code == ("stale" if lands else None)
    assert (await player.do("history")).body == ["1. e4 e5"]


async def test_a_game_answers_storage_for_as_long_as_its_commit_can_still_land(proxy, proxied):
    player, twin, other = await playing(proxied), await proxied.login("ann"), await playing(proxied, "bob")
    outcome = proxy.cut_at_commit()
    assert (await player.ask("e5")).code == "storage"
    await other.do("c5")
    assert (await twin.ask("board")).code == "storage"
    assert twin.events == []
    outcome.set_result(True)
    assert (await settled(player))["step"] == "2"
    await twin.hear("PPPP.PPP")


async def test_a_game_settles_though_the_database_never_learns_that_its_client_has_gone(proxy, proxied, monkeypatch):
    monkeypatch.setattr(mysql, "ABANDONED_AFTER_S", 2)
    await proxied.restart()
    player = await playing(proxied)
    proxy.cut_at_commit()
    assert (await player.ask("e5")).code == "storage"
    assert (await settled(player))["step"] == "1"


async def test_an_ending_that_was_not_stored_decides_nothing(proxy, proxied):
    player = await playing(proxied)
    proxy.cut_at_commit().set_result(False)
    assert (await player.ask("end")).code == "storage"
    assert (await settled(player)).result is None
    await player.do("e5")


@pytest.mark.parametrize("lands", [True, False])
async def test_a_delete_whose_commit_is_lost_settles(proxy, proxied, lands):
    player = await playing(proxied)
    number = await player.status("game")
    proxy.cut_at_commit().set_result(lands)
    assert (await player.ask(f"delete {number}")).code == "storage"
    assert (await settled(player)).code == ("no-game" if lands else None)


async def test_a_login_that_fails_halfway_leaves_nobody_online_and_can_be_tried_again(server, monkeypatch):
    (await playing(server)).close()
    await eventually(lambda: "ann" not in server.app.presence and not len(server.app.live))
    fail_once(monkeypatch, server.app.store.games, "load")
    player = await server.connect()
    assert (await player.ask("ann")).code == "storage" and "ann" not in server.app.presence
    assert (await player.do("ann", "status"))["step"] == "1"


@pytest.mark.parametrize("outage", ["frozen", "killed"])
async def test_everyone_is_answered_while_mysql_is_away_and_plays_on_afterwards(mariadb, start_local, outage):
    server = await start_local(mariadb.empty_schema())
    players = [await playing(server, f"id{number}") for number in range(8)]
    newcomer = await server.connect()
    go_away, come_back = (mariadb.freeze, mariadb.thaw) if outage == "frozen" else (mariadb.kill, mariadb.start)
    go_away()
    try:
        replies = await asyncio.gather(newcomer.ask("ann"), *(player.ask("e5") for player in players))
        await players[0].do("help")
    finally:
        come_back()
    assert {reply.code for reply in replies} == {"storage"}
    assert (await settled(newcomer, "ann")).ok
    for player in players:
        assert (await settled(player))["step"] == "1"
        await player.do("c5")


async def test_a_locked_sqlite_file_gives_storage_and_stores_nothing(server):
    players = [await playing(server, f"id{number}") for number in range(8)]
    with contextlib.closing(sqlite3.connect(server.db)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        replies = await asyncio.gather(*(player.ask("e5") for player in players))
    assert {reply.code for reply in replies} == {"storage"}
    for player in players:
        assert (await settled(player))["step"] == "1"
        await player.do("c5")


async def test_nobody_sees_a_move_before_it_is_committed(server):
    player, twin = await playing(server), await server.login("ann")
    with contextlib.closing(sqlite3.connect(server.db)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        player.send("e5")
        await eventually(lambda: server.app.store.database.pool.held)
        await twin.do("help")
        assert twin.events == []
    assert (await player.read()).ok
    await twin.hear("PPPP.PPP")


async def test_players_hear_of_a_game_whose_start_landed_unanswered(proxy, proxied):
    ann, bob = await proxied.login("ann"), await proxied.login("bob")
    await ann.do("challenge bob white")
    number = await proxied.app.store.games.numbers.take()
    proxied.app.store.games.numbers.take = lambda: asyncio.sleep(0, number)  # so that the next commit is the game's
    proxy.cut_at_commit().set_result(True)
    assert (await bob.ask("accept")).code == "storage"
    await ann.hear("You are White")
    await bob.hear("You are Black")
