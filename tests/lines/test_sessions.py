"""Logging in, one id on several connections, JSON, and each id's worker."""

import asyncio
import json
import threading

import chess
import pytest

from server.games.chess.position import Position
from tests.support.lines import eventually


async def ask_json(player, line):
    player.send(line)
    return json.loads(await player.line())


async def test_a_new_id_is_told_how_to_begin(server):
    player = await server.login("ann")
    assert (player.greeting.last, player.welcome.last) == ("? user id", "ok")
    assert all(f"`{word}`" in player.welcome.text for word in ("start", "end", "help"))


async def test_a_bad_id_leaves_the_question_open(server):
    player = await server.connect()
    for user_id in ("", "   ", "a b", "x" * 33, "ann!", "a'b", "😀", "a\u200db", "e" + "\u0301" * 20_000):
        assert (await player.ask(user_id)).code == "bad-id", user_id[:40]
    player.writer.write(b"caf\xe9\r\n")
    assert (await player.read()).code == "bad-id"
    await player.do("A_b-c." + "9" * 26, "start")


async def test_ids_compare_alike_on_every_store(either):
    ids = [
        ("zoe", "ZOE"),
        ("zoë", "ZOE\u0308"),
        ("straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"),
        ("नमस्ते", "नमस्ते"),
        ("𠀀", "𠀀"),
        ("𠀁", "𠀁"),
        ("7", "7"),
        ("007", " 007 "),
        ("é" * 32, "E\u0301" * 32),
    ]
    games = [(await (await either.login(first)).do("start", "status"))["game"] for first, _ in ids]
    await either.restart()
    assert [await (await either.login(again)).status("game") for _, again in ids] == games
    assert len(set(games)) == len(ids)


async def test_a_new_id_can_log_in_many_times_at_once(either):
    players = await asyncio.gather(*(either.login("ann") for _ in range(6)))
    assert len({(await player.do("stats"))["worker"] for player in players}) == 1


async def test_each_connection_hears_of_the_game_that_it_has_in_front(server):
    first = await server.login("ann")
    number = (await first.do("start", "status"))["game"]
    second, elsewhere = await server.login("ann"), await server.login("ann")
    await elsewhere.do("adjourn", "start")
    moved = await first.do("e4")
    await second.do("help")
    assert set(moved.board) <= set(second.events)
    await second.do("end")
    await first.hear("result: 1/2-1/2")
    await second.do(f"delete {number}")
    await first.hear("deleted")
    assert (await first.ask("board")).code == "no-game"
    assert (await elsewhere.status("step"), elsewhere.events) == ("0", [])


async def test_of_two_moves_for_one_turn_one_is_stored(either):
    first = await either.login("ann")
    await first.do("start")
    second = await either.login("ann")
    replies = await asyncio.gather(first.ask("e2e4"), second.ask("d2d4"))
    assert {reply.code for reply in replies} == {None, "not-your-turn"}
    assert await first.status("step") == await second.status("step") == "1"


async def test_json_gives_one_object_for_each_reply_and_event(server):
    player = await server.login("ann")
    assert (await ask_json(player, "format json"))["type"] == "ok"
    started = await ask_json(player, "start")
    assert (started["type"], started["step"], started["fen"]) == ("ok", 0, chess.STARTING_FEN)
    refused = await ask_json(player, "e2e5")
    assert (refused["type"], refused["error"]["code"]) == ("error", "illegal-move")
    assert "pawn" in refused["error"]["message"]
    await (await server.login("ann")).do("e4")
    event = json.loads(await player.line())
    assert (event["type"], event["game"], event["step"]) == ("event", started["game"], 1)
    assert event["event"] and event["board"][4] == "....p..."
    for line in ("help", "board", "history", "status", "games all", "save 😀", "stats", "fen", "pgn", "moves", "end"):
        reply = await ask_json(player, line)
        assert (reply["type"], reply["game"]) == ("ok", started["game"]), line
    assert (reply["result"], reply["scores"]) == ("1/2-1/2", {"white": 38, "black": 38})
    assert (await player.do("format text")).last == "ok chess"


async def test_json_can_begin_before_the_login_and_says_bye(server):
    player = await server.connect()
    asked = await ask_json(player, "format json")
    assert (asked["type"], asked["question"]) == ("question", "user id")
    assert (await ask_json(player, "a b"))["error"]["code"] == "bad-id"
    assert (await ask_json(player, "ann"))["type"] == "ok"
    assert (await ask_json(player, "quit"))["bye"] is True


async def test_stats_follow_the_leases(server):
    players = [await server.login(f"id{number}") for number in range(6)]
    stats = [await player.do("stats") for player in players]
    assert len({each["worker"] for each in stats}) == 6
    assert [stats[0][key] for key in ("workers", "overflow", "connections")] == ["6", "1", "5"]
    await players[2].do("quit")
    await players[2].closed()
    assert (await (await server.login("late")).do("stats"))["worker"] == stats[2]["worker"]


async def test_an_ids_rules_run_on_its_thread_live_and_in_replay(server, monkeypatch):
    threads, push = set(), Position.play

    def noting_the_thread(board, move):
        threads.add(threading.current_thread().name)
        push(board, move)

    monkeypatch.setattr(Position, "play", noting_the_thread)
    for user_id, lines in [("ann", ["start", "e4"]), ("bob", ["start", "d4", "pgn"]), ("ann", []), ("bob", [])]:
        if user_id == "ann":
            await server.restart()
        threads.clear()
        stats = await (await server.login(user_id)).do(*lines, "stats")
        assert threads == {f"worker-{stats['worker']}"}


async def test_a_bug_in_the_middle_of_a_move_loses_nothing(server, monkeypatch):
    player, push = await server.login("ann"), Position.play
    await player.do("start", "e4")
    before = await player.fen()

    def failing(board, move):
        push(board, move)
        raise IndexError("a bug")

    with monkeypatch.context() as patch:
        patch.setattr(Position, "play", failing)
        assert (await player.ask("e5")).code == "storage"
    assert await player.fen() == before
    await player.do("c5")


@pytest.mark.parametrize("lines", [["quit"], ["e5", "Nf3", "Nc6"]])
async def test_a_game_leaves_memory_with_its_last_connection(server, lines):
    player = await server.login("ann")
    await player.do("start", "e4")
    assert len(server.app.live) == 1
    player.send(*lines)
    player.writer.transport.abort()
    await eventually(lambda: len(server.app.live) == 0)
