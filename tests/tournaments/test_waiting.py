"""First moves, breaks and restarts: what runs on play time."""

import asyncio

import pytest

from infra.sql import query
from server.play.tournaments import director, fide
from tests.club.table import leave
from tests.support.failures import fail_once
from tests.support.lines import eventually
from tests.tournaments.event import Event


async def test_a_side_that_makes_no_first_move_forfeits_unrated(either, time):
    event = await Event.start(either, "a b c d e f", "swiss 3 break 5 5+0 rated")
    for name in "abcdef":
        assert (await event[name].hear("start"))["first_move_ms"] == 60_000
    for line in ("abort", "takeback", "adjourn"):
        assert await event["a"].refused(line) == "tournament-game"
    await leave(either, event["f"], "f")
    time.advance(50)
    assert await event["c"].refused("claim") == "clock-stopped"
    await event["a"].do("e4")
    time.advance(10)
    await event.until(running=1)
    time.advance(49)
    assert (await event["d"].do("status"))["first_move_ms"] == 1000
    time.advance(1)
    await event.until(waits_for="break")
    assert await event.boards() == [("a", "d", "+/-"), ("e", "b", "-/+"), ("c", "f", "-/-")]
    assert (await event["a"].do("player"))["rating"] == 1500 and await event["a"].refused(
        "rematch"
    ) == "tournament-rematch"

    time.advance(5)
    await event.until(round=2)
    await event.rule("-/-", "void")
    await event.until(waits_for="break")
    out = {row["id"] for row in (await event.do("standings"))["standings"] if row["withdrawn"]}
    assert out == {name for name in (await event.boards())[0][:2] if name in "cdef"}


async def test_two_forfeits_in_a_row_withdraw_a_player_who_may_come_back(server):
    event = await Event.start(server, "a b c d e f", "swiss 5 manual")
    for number in range(3):
        await event.forfeit("f")
        if number == 1:
            assert (await event["f"].hear("tournament", news="withdrawn"))["why"] == "forfeits"
            await event["f"].do("tournament join 1")
        await event.paired("next")
    assert (await event["f"].do("tournament show 1"))["own_game"]


async def test_a_pause_stops_the_time_for_a_first_move_and_the_clocks_start_afresh(server, time):
    event = await Event.start(server, "a b", "swiss 1 1+0")
    await event["b"].hear("start")
    await event.teacher.do("pause all")
    time.advance(600)
    await event.teacher.do("resume all")
    await event["a"].do("e4")
    await leave(server, event["a"], "a")
    time.advance(59)
    assert (await event["b"].do("e5"))["clocks"] == {"white": 60_000, "black": 60_000}
    assert await event["b"].refused("claim") == "opponent-may-return"


async def test_a_pause_holds_a_break_until_resume_and_the_players_are_back(either, time):
    event = await Event.start(either, "a b c d", "swiss 3 break 30 5+0")
    await event.rule("1-0")
    await event.until(waits_for="break")
    time.advance(10)
    assert (await event.teacher.do("pause a"))["tournament_numbers"] == []
    assert (await event.teacher.do("pause all"))["tournament_numbers"] == [1]
    time.advance(3600)
    await event.restart("a b c d")
    time.advance(3600)
    await event.until(waits_for="resume", left_ms=20_000, round=1)
    await leave(either, event["d"], "d")
    assert (await event.teacher.do("resume a b c d"))["tournament_numbers"] == [1]
    await event.until(waits_for="players", left_ms=20_000)
    await event.connect("d")
    await event.until(waits_for="break", left_ms=20_000)
    time.advance(20)
    await event.until(round=2)
    await event.teacher.do("pause all")
    await event.rule("1-0")
    assert (await event["a"].hear("tournament", news="round-over", round=2))["left_ms"] is None
    assert (await event.paired("next"))["waits_for"] == "games"


async def test_a_paused_arena_pairs_nobody_and_keeps_its_time(server, time):
    event = await Event.start(server, "a b", "arena 10")
    await event.teacher.do("pause all")
    await event.rule("1-0")
    for _ in range(3):
        await server.app._directors.do_what_is_due(1)
        time.advance(600)
    await event.until(waits_for="resume", left_ms=600_000, round=1)
    await event.teacher.do("resume all")
    await event.until(waits_for="time", left_ms=600_000)
    await server.app._directors.do_what_is_due(1)
    time.advance(5)
    await event.until(round=2)


async def test_only_the_last_result_of_a_round_wakes_its_director(server, monkeypatch):
    monkeypatch.setattr(director, "LOOK_EVERY_S", 3600)
    event = await Event.start(server, "a b c d e f", "swiss 2 break 30 5+0")
    *others, last = await event.running()
    desk = server.app._directors._desks[event.number]
    await eventually(lambda: len(desk.games) == 3 and not (desk.lock.locked or desk.woken.is_set()))
    seen = desk.seen
    for board in others:
        await event[board["white"]].hear("start")
        await event[board["white"]].do("resign")
    await event.until(running=1)
    assert desk.seen is seen
    await event[last["white"]].hear("start")
    await event[last["white"]].do("resign")
    await event["a"].hear("tournament", news="round-over")


@pytest.mark.parametrize(
    ("line", "boards"), [("tournament withdraw 1 c d", 1), ("tournament stop 1", 0), ("pause all", 0)]
)
async def test_what_is_said_while_a_round_is_being_paired_counts_for_it(server, monkeypatch, line, boards):
    may_answer, dutch_round = asyncio.Event(), fide.dutch_round

    async def slowly(*arguments):
        await may_answer.wait()
        return await dutch_round(*arguments)

    event = await Event.open(server, "a b c d", "swiss 1")
    with monkeypatch.context() as patch:
        patch.setattr(fide, "dutch_round", slowly)
        patch.setattr(director, "_PATIENCE_S", 0.05)
        assert (await event.do("start"))["waits_for"] == "pairing"
        await event.teacher.do(line)
    may_answer.set()
    await server.app._directors.do_what_is_due(1)
    await event.until(round=boards)
    assert len(await event.boards()) == boards


async def test_after_a_restart_nothing_runs_until_the_players_are_back_and_nothing_waits_for_ever(either, time):
    event = await Event.start(either, "a b c d", "swiss 2 break 30 5+0")
    await event.restart()
    time.advance(3600)
    assert (await event.until(held=True))["running"] == 2
    await event.connect("a")
    assert event["a"].welcome["playing_in"] == [{"tournament": 1, "name": 'Autumn "Cup"', "own_game": 1}]
    await event["a"].do("e4")
    await eventually(lambda: len(either.app.referee._alarms) == 2)
    time.advance(120)
    await eventually(lambda: all(either.app.live.get(game).clock.running for game in (1, 2)))
    time.advance(60)
    await event.until(waits_for="break")
    assert await event.boards() == [("a", "c", "+/-"), ("d", "b", "-/-")]

    time.advance(10)
    dao = either.app.store.tournaments

    async def is_noted():
        return (await dao.header(1)).left_ms == 20_000

    await eventually(is_noted)
    await event.restart("a b c")
    time.advance(100)
    assert (await event.until(waits_for="players"))["left_ms"] == 20_000
    await event.connect("d")
    await event.until(waits_for="break", left_ms=20_000)
    time.advance(20)
    await event.until(round=2)


async def test_one_who_is_on_the_clock_elsewhere_is_told_where_to_go(server):
    event = await Event.open(server, "a b", "roundrobin 5+0")
    await event.connect("c")
    await event.teacher.do("pair a c 5+0")
    await event["a"].hear("start")
    await event.paired("start")
    told = await event["a"].hear("waiting")
    assert told["waiting"] == (await event["b"].hear("start"))["game"]
    assert told["other_tournament"] == {"number": 1, "name": 'Autumn "Cup"', "noshow": 60}
    assert 'tournament Autumn "Cup". You have 60 seconds for your first move' in told["lines"][0]
    assert "abort" not in (await event["b"].ask("end"))["error"]["message"]
    assert await event.teacher.refused("result 1 +/-") == "no-tournament-game"


async def test_a_round_does_not_wait_for_a_game_whose_players_are_both_removed(server):
    event = await Event.start(server, "a b c d", "swiss 2 manual")
    await event.teacher.do("remove a c", "result 2 1-0")
    assert await event.boards() == [("a", "c", "-/-"), ("d", "b", "1-0")]
    assert [(await event.teacher.do("result 1 0-1"))["ruled"]["changed"] for _ in range(2)] == [True, False]
    assert await event.teacher.refused("result 1 1-0 was -/-") == "board-changed"
    assert await event.points() == {"a": 0, "b": 0, "c": 1, "d": 1}
    assert await event.teacher.refused("result 3 0-1") == "no-public-game"
    await event.connect("a")
    assert not (await event["a"].do("tournament show 1"))["joined"]
    assert (await event.export("pgn")).count("[Event ") == 1


async def test_only_those_who_are_not_in_are_told_how_to_join(server):
    event = await Event.open(server, "a b", "roundrobin")
    await event.connect("c")
    assert "`tournament join 1` enters you" in (await event["c"].do("tournament show 1"))["lines"][-1]
    assert (await event["c"].do("tournament join 1"))["lines"][-1].startswith("You are in.")
    assert "`tournament join 1` enters you" in (await event["c"].do("tournament withdraw 1"))["lines"][-1]


async def test_a_round_does_not_wait_for_a_damaged_game(either):
    event = await Event.start(either, "a b c d", "swiss 1 5+0")
    await event["a"].do("load 1", "e4")
    await event.teacher.do("result 2 1-0")
    await either.app.store.database.write(lambda: query("UPDATE steps SET step = 'e2e8' WHERE game = 1"))
    await event.restart()
    await event.until(state="finished")
    assert await event.points() == {"a": 0, "b": 0, "c": 0, "d": 1}


@pytest.mark.parametrize("lands", [True, False])
async def test_a_start_whose_commit_fails_goes_by_what_was_stored(server, monkeypatch, lands):
    event = await Event.open(server, "a b", "swiss 1 5+0")
    fail_once(monkeypatch, server.app.store.tournaments, "change", lands=lands)
    assert await event.refused("start") == "unconfirmed"
    if not lands:
        assert (await event.do("show"))["state"] == "open"
        await event.do("start")
    assert (await event["a"].hear("start"))["in_tournament"]["round"] == 1


@pytest.mark.parametrize("lands", [True, False])
async def test_a_round_whose_commit_fails_is_paired_once(server, monkeypatch, lands):
    event = await Event.open(server, "a b", "swiss 1 5+0")
    failed = fail_once(monkeypatch, server.app.store.games, "create_together", lands=lands)
    await event.do("start")
    games = {(await event[name].hear("start"))["game"] for name in "ab"}
    assert failed and games == {board["game"] for board in await event.running()} and len(games) == 1


async def test_a_round_that_is_asked_for_after_a_restart_waits_for_its_players(server, time):
    event = await Event.start(server, "a b c d", "swiss 2 manual noshow 60 5+0")
    await event.rule("1-0")
    await event.restart()
    await event.paired("next")
    time.advance(3600)
    games = [board["game"] for board in await event.running()]
    assert [server.app.live.get(game).clock.running for game in games] == [False, False]
    await event.connect("a b c d")
    await eventually(lambda: all(server.app.live.get(game).clock.running for game in games))


async def test_one_who_is_about_to_be_removed_too_wins_nothing_by_the_removal_of_the_opponent(either, monkeypatch):
    event, members = await Event.start(either, "a b", "swiss 1 manual"), either.app.store.members
    remove = members.remove

    async def remove_and_be_seen(user_id):
        await remove(user_id)
        await either.app._vacancies.end_their_games()

    monkeypatch.setattr(members, "remove", remove_and_be_seen)
    await event.teacher.do("remove a b")
    assert await event.boards() == [("a", "b", "-/-")]
