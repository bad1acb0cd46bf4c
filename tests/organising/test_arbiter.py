"""Pausing games, and correcting their clocks and results."""

import asyncio
import io

import chess.pgn
import pytest

from tests.club.table import leave, play
from tests.organising.lesson import FOOLS_MATE, paired, ratings
from tests.support.programs import PASSWORD, Program, organiser, programs


async def test_a_pause_stops_clocks_and_moves_and_outlives_a_restart(either, time):
    teacher, ann, bob = await paired(either, "1+0")
    await play(ann, bob, "e4 e5")
    time.advance(10)
    assert (await teacher.do("pause all"))["games"] == [1]
    stopped = await bob.hear("standing", paused="organiser")
    assert (stopped["clocks"]["white"], stopped["running"], stopped["step"]) == (50_000, None, 2)
    assert (await teacher.do("pause all", "pause 1"))["games"] == []
    assert await ann.refused("Nf3") == "paused" and (await bob.ask("claim"))["error"]["code"] == "not-allowed"
    time.advance(600)
    await either.restart()
    teacher, (ann, bob) = await Program.log_in(either, "teacher", PASSWORD), await programs(either, "ann bob")
    time.advance(600)
    assert (await ann.do("status"))["clocks"] == stopped["clocks"]
    assert [
        (await ann.do(line))[key][0]["paused"] for line, key in (("games", "games"), ("watch", "running_games"))
    ] == ["organiser"] * 2
    assert (await teacher.do("resume bob"))["games"] == [1]
    await ann.hear("standing", running="white")
    time.advance(51)
    assert (await bob.hear("step"))["ending"] == "time"


async def test_every_clock_stops_as_of_one_instant(server, time):
    teacher, pupils = await organiser(server), await programs(server, " ".join(f"p{n}" for n in range(20)))
    for game in (await teacher.do("pair all 5+0"))["games"]:
        white, black = (pupils[int(game[side][1:])] for side in ("white", "black"))
        await asyncio.gather(white.hear("start"), black.hear("start"))
        await play(white, black, "e4 e5")
    time.advance(10)
    server.app.store.commits.observe = lambda *_: time.advance(1)  # each commit takes a second
    await teacher.do("pause all")
    assert len({board["clocks"]["white"] for board in (await teacher.do("wall"))["boards"]}) == 1


async def test_after_a_pause_the_clocks_wait_for_a_player_who_is_away(server, time):
    teacher, ann, bob = await paired(server, "1+0")
    await play(ann, bob, "e4 e5")
    await teacher.do("pause 1")
    await ann.do("adjourn alone")
    await leave(server, bob, "bob")
    await teacher.do("resume all")
    await ann.hear("elsewhere", news="resumed")
    time.advance(3600)
    assert (await ann.do("load 1"))["clocks"]["white"] == 60_000
    await programs(server, "bob")
    await ann.hear("standing", running="white")


async def test_an_adjourned_game_stays_paused_though_both_come_back(server):
    teacher, ann, bob = await paired(server)
    await play(ann, bob, "e4 e5 adjourn adjourn")
    await teacher.do("pause ann")
    assert [(await each.do("load 1", "status"))["paused"] for each in (ann, bob)] == ["organiser"] * 2
    await teacher.do("resume ann")
    await ann.hear("standing", running="white")


async def test_a_clock_is_corrected_and_its_flag_falls_by_the_new_time(either, time):
    teacher, ann, bob = await paired(either, "1+0")
    await play(ann, bob, "e4 e5")
    time.advance(10)
    await teacher.do("clock 1 black +30", "clock 1 white -45")
    told = await bob.hear("standing", clock_change={"side": "white", "ms": -45_000})
    assert told["clocks"] == {"white": 5000, "black": 90_000}
    assert await teacher.refused("clock 1 white -5") == await teacher.refused("clock 1 black +99999") == "clock-range"
    time.advance(5)
    assert (await bob.hear("step", result="0-1"))["ending"] == "time"
    assert await teacher.refused("clock 1 white +60") == "game-over"
    await either.restart()
    assert (await Program.log_in(either, "ann")).welcome["clocks"] == {"white": 0, "black": 90_000}


async def test_a_result_is_corrected_with_the_ratings_as_they_were_at_that_game(either):
    teacher, ann, bob = await paired(either, "5+0 rated")
    await play(ann, bob, FOOLS_MATE)
    await teacher.do("pair ann bob 5+0 rated", "result 2 1/2-1/2")
    later = await ratings(teacher)
    await teacher.do("result 1 1-0")
    assert (await ann.hear("elsewhere", news="finished"))["other_result"]["ending"] == "ruling"
    assert await ratings(teacher) == [pytest.approx(later[0] + 324.6, abs=1), pytest.approx(later[1] - 324.6, abs=1)]
    await teacher.do("result 1 void", "result 1 void", "result 1 draw", "result 1 0-1")
    assert await ratings(teacher) == later
    await teacher.do("result 1 void", "result 2 void")
    page = await ann.do("player ann")
    assert (page["rating"], page["record"], page["rating_history"]) == (1500, {"won": 0, "drawn": 0, "lost": 0}, [])
    await either.restart()
    [ann] = await programs(either, "ann")
    game = chess.pgn.read_game(io.StringIO((await ann.do("load 1", "pgn"))["pgn"]))
    assert (game.headers["Result"], game.headers["Termination"], game.end().ply()) == ("*", "adjudication", 4)
    assert [each["games"] for each in (await ann.do("top"))["ladder"]] == [0, 0]


async def test_an_aborted_or_paused_game_can_be_given_a_result(either):
    teacher, ann, _ = await paired(either, "5+0 rated")
    await ann.do("abort")
    await teacher.do("result 1 1-0", "pair ann bob 5+0", "pause 2", "result 2 0-1")
    assert await ratings(teacher) == [1662, 1338]
    assert await either.app.store.open_matches.paused() == set()


async def test_rulings_that_race_each_other_and_the_last_move_have_one_outcome(start_node):
    here, there = await start_node(), await start_node()
    teacher, ann, bob = await paired(here, "5+0 rated")
    head = await organiser(there, "head")
    await play(ann, bob, "f3 e5 g4")
    await asyncio.gather(bob.ask("Qh4"), teacher.do("result 1 1-0"), head.do("result 1 1/2-1/2"))
    results = {(await each.do("watch 1", "status"))["result"] for each in (teacher, head, ann)}
    assert len(results) == 1
    assert await ratings(head) == {"1-0": [1662, 1338], "1/2-1/2": [1500, 1500]}[results.pop()]
    assert [each["games"] for each in (await ann.do("top"))["ladder"]] == [1, 1]


async def test_a_pause_reaches_a_game_on_another_server(start_node):
    here, there = await start_node(), await start_node()
    _, ann, bob = await paired(here)
    head = await organiser(there, "head")
    await play(ann, bob, "e4 e5")
    await head.do("pause all")
    assert await ann.refused("Nf3") == "paused"
    await bob.hear("standing", paused="organiser")
    await head.do("resume all")
    await bob.hear("standing", running="white")


async def test_bad_input_is_named_and_changes_nothing(server):
    teacher, ann, _ = await paired(server, "")
    await teacher.do("start")
    for line, reason in [
        ("pause 2", "no-public-game"),
        ("result 2 1-0", "no-public-game"),
        ("clock 99 white +1", "no-public-game"),
        ("clock 1 white +1", "no-clock"),
        ("pause ann nobody", "no-such-id"),
        ("pause id:1", "no-such-id"),
        ("pause ann group:9z", "no-such-group"),
        *[(line, "bad-argument") for line in ("pause", "pause 1 2", "result 1", "result 1 2-0", "result x 1-0")],
        *[(line, "bad-argument") for line in ("clock 1 white 5", "clock 1 red +5", "clock 1 white +0")],
    ]:
        error = (await teacher.ask(line))["error"]
        assert reason in (error.get("reason"), error["code"]), line
    assert (await ann.do("e4"))["step"] == 1
