"""What the stores keep, seen through the line protocol."""

import asyncio

import pytest

from infra.sql import query
from server.games.chess.game import ChessGame
from server.store import removal
from server.store.records import STEPS_A_PAGE
from tests.support.lines import eventually


async def test_game_numbers_are_never_reused(either, monkeypatch):
    monkeypatch.setattr("server.store.numbers._AHEAD", 63)

    async def start_and_delete(user_id):
        player, numbers = await either.login(user_id), []
        for _ in range(3):
            numbers.append((await player.do("start", "status"))["game"])
            await player.do(f"delete {numbers[-1]}")
        return numbers

    numbers = []
    for _ in range(2):
        for some in await asyncio.gather(*map(start_and_delete, "abcdefgh")):
            numbers += some
        await either.restart()
    assert len(set(numbers)) == 48


async def test_numbers_that_were_reserved_in_a_rush_are_dropped_after_a_pause(store, monkeypatch):
    for name, value in {"_AHEAD": 9, "_RUSH_S": 1e12, "_KEPT_S": 1e12}.items():
        monkeypatch.setattr(f"server.store.numbers.{name}", value)
    numbers = store.games.numbers
    assert [await numbers.take(), await numbers.take(), *await numbers.take_many(1)] == [1, 2, 11]
    monkeypatch.setattr("server.store.numbers._KEPT_S", -1)
    assert await numbers.take() == 12


async def test_two_servers_on_one_database_store_one_move_for_a_turn(db, start_local):
    here, there = await start_local(db), await start_local(db)
    first = await here.login("ann")
    await first.do("start")
    second = await there.login("ann")
    replies = await asyncio.gather(first.ask("e2e4"), second.ask("d2d4"))
    assert {reply.code for reply in replies} == {None, "not-your-turn"}
    assert await first.fen() == await second.fen()


async def test_a_game_longer_than_a_page_is_replayed_whole(server):
    player = await server.login("ann")
    moves = ["Nf3", "Nf6", "Ng1", "Ng8"] * (STEPS_A_PAGE // 4) + ["e4"]
    player.send("start", *moves)
    assert all([(await player.read()).ok for _ in range(len(moves) + 1)])
    fen = await player.fen()
    await server.restart()
    assert await (await server.login("ann")).fen() == fen


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE steps SET step = 'e7e1' WHERE number = 2",
        "UPDATE steps SET step = '0000' WHERE number = 3",
        "UPDATE steps SET step = 'end' WHERE number = 1",
        "DELETE FROM steps WHERE number = 2",
        "UPDATE games SET setup = '{'",
        "UPDATE games SET kind = 'go'",
        "UPDATE games SET rules_version = 99",
    ],
)
async def test_a_damaged_game_is_reported_and_never_blocks_a_login(either, damage):
    number = (await (await either.login("ann")).do("start", "e4", "e5", "Nf3", "status"))["game"]
    await either.app.store.database.write(lambda: query(damage))
    await either.restart()
    player = await either.login("ann")
    assert "cannot be replayed" in player.welcome["warning"]
    assert (await player.ask(f"load {number}")).code == "no-game"
    await player.do("start", "d4", f"delete {number}", "d5")


async def test_a_game_is_replayed_with_the_version_of_the_rules_that_it_began_under(either, monkeypatch):
    await (await either.login("ann")).do("start", "e4")
    versions, begin = [], ChessGame.begin
    monkeypatch.setattr(ChessGame, "rules_version", (stored := ChessGame.rules_version) + 1)
    monkeypatch.setattr(ChessGame, "begin", lambda origin: versions.append(origin.rules_version) or begin(origin))
    await either.restart()
    assert await (await either.login("ann")).status("step") == "1"
    assert versions == [stored]


async def test_a_game_that_was_deleted_behind_the_servers_back_leaves_the_front(either):
    player = await either.login("ann")
    await player.do("start", "e4")
    await either.app.store.database.write(lambda: query("DELETE FROM games"))
    assert (await player.ask("delete 1")).code == "no-game"
    await player.do("start")


async def test_a_long_game_is_out_of_reach_at_once_and_its_steps_go_in_several_commits(either, monkeypatch):
    monkeypatch.setattr(removal, "_STEPS_A_READ", 10)
    monkeypatch.setattr(removal, "WEIGHT_A_BATCH", 10 * removal.ROW_WEIGHT)
    writes, write = [], removal._write
    monkeypatch.setattr(removal, "_write", lambda *arguments: writes.append(None) or write(*arguments))
    player = await either.login("ann")
    await player.do("start", *["Nf3", "Nf6", "Ng1", "Ng8"] * 10, "delete 1")
    assert (await player.ask("load 1")).code == "no-game"
    await eventually(lambda: holds_only(either, []))
    assert len(writes) == 4


async def test_a_long_games_deletion_is_finished_after_a_restart(either, monkeypatch):
    monkeypatch.setattr(removal, "_STEPS_A_READ", 4)
    player = await either.login("ann")
    with monkeypatch.context() as patch:
        patch.setattr(removal, "purge", lambda database: asyncio.Event().wait())
        for number in (1, 2):
            await player.do("start", "Nf3", "Nf6", "Ng1", "Ng8", f"delete {number}")
        await player.do("start", "Nf3", "Nf6", "Ng1", "Ng8")
        assert await holds_only(either, [1, 2, 3])
        await either.stop()
    await either.start()
    await eventually(lambda: holds_only(either, [3]))
    assert await (await either.login("ann")).status("step") == "4"


async def holds_only(server, games):
    rows = await server.app.store.database.read(lambda: query("SELECT number FROM games ORDER BY number"))
    return [number for (number,) in rows] == games
