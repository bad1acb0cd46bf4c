"""A tournament that stands: as nobody has come, by an organiser's pause, or after a sleep."""

import pytest

from server.games.match.state import Pause
from server.play.events import Woke
from tests.support.lines import eventually
from tests.tournaments.event import Event


async def all_run(event):
    games = [event.server.app.live.get(board["game"]) for board in await event.running()]
    await eventually(lambda: all(game.clock.running for game in games))


async def test_with_nobody_online_it_warns_and_then_pauses_and_forfeits_no_one(either, time):
    event = await Event.open(either, "a b c d", "swiss 2 5+0")
    await event.all_leave()
    assert (await event.do("show"))["offline"] == [*"abcd"]
    assert "warning: none of its players is online" in "\n".join((await event.do("start"))["lines"])
    await event.until(round=1)
    await all_run(event)
    time.advance(60)
    assert "tournament resume 1" in (await event.teacher.hear("tournament", news="nobody-came"))["lines"][0]
    assert not await event.teacher.has_heard("tournament")
    await eventually(lambda: all(Pause.ABSENCE in either.app.live.get(game).match.pauses for game in (1, 2)))
    time.advance(3600)
    await event.restart("a")
    assert [each["tournament"] for each in event.teacher.welcome["deserted"]] == [1]
    assert "deserted" not in event["a"].welcome
    shown = await event.until(waits_for="resume", pause="nobody-came", running=2)
    assert "none of its players was online" in shown["lines"][5]

    # One pupil who comes to her board wins nothing while it stands.
    await event["a"].do("load 1", "e4")
    time.advance(3600)
    assert (await event["a"].do("status"))["waits_for_both"]
    await event.connect("b c d")
    assert (await event.do("resume"))["pause"] is None
    await event["c"].do("load 1", "e5", "resign")
    for name in "bd":
        await event[name].do("load 2")
    await all_run(event)
    time.advance(60)
    await event.until(waits_for="break")
    assert await event.boards() == [("a", "c", "1-0"), ("d", "b", "-/+")]


async def test_start_names_those_who_are_away_and_one_with_a_bye_keeps_nobody_from_being_spared(server, time):
    event = await Event.open(server, "a b c", "roundrobin 5+0")
    await event.all_leave()
    await event.connect("a")
    assert (await event.do("start"))["lines"][-1].endswith("these are away: b, c")
    await event.until(round=1)
    await all_run(event)
    time.advance(60)
    await event.until(pause="nobody-came")
    assert (await event.teacher.do("resume all"))["tournament_numbers"] == [1]


async def test_one_that_nobody_came_to_ends_once_it_is_stopped(server, time):
    event = await Event.start(server, "a b", "swiss 1 5+0")
    await event.all_leave()
    time.advance(60)
    await event.until(pause="nobody-came")
    await event.do("stop")
    await all_run(event)
    time.advance(60)
    await event.until(state="finished", ending="stopped")


async def test_a_game_under_way_waits_too_when_everyone_has_gone(server, time):
    event = await Event.start(server, "a b c d", "swiss 1 5+0")
    await event["a"].do("load 1", "e4")
    await event["c"].do("load 1", "e5")
    await event.all_leave()
    time.advance(60)
    await eventually(lambda: Pause.ABSENCE in server.app.live.get(1).match.pauses)
    time.advance(3600)
    await event.connect("a")
    assert (await event["a"].do("load 1"))["clocks"] == {"white": 240_000, "black": 300_000}


async def test_a_resumed_board_waits_for_an_absent_player_until_they_are_withdrawn(server, time):
    event = await Event.start(server, "a b", "swiss 1 5+0")
    await event.teacher.do("pause all")
    await event["a"].do("load 1")
    await event["b"].do("load 1", "adjourn alone")
    assert (await event.teacher.do("resume all"))["waiting_games"] == [1]
    await event["a"].do("e4", "tournament withdraw 1")
    await server.app._directors.do_what_is_due(1)
    time.advance(3600)
    assert (await event["a"].do("status"))["waits_for_both"]
    await event.teacher.do("tournament withdraw 1 b")
    await all_run(event)
    time.advance(60)
    await event.until(state="finished")
    assert await event.boards() == [("a", "b", "+/-")]


async def test_an_arena_that_starts_with_nobody_online_keeps_its_time(server, time):
    event = await Event.open(server, "a b", "arena 10")
    await event.all_leave()
    assert "its time waits" in (await event.do("start"))["lines"][-1]
    time.advance(3600)
    await event.connect("a b")
    await event.until(waits_for="time", left_ms=600_000)


@pytest.mark.parametrize("meanwhile", [["tournament withdraw 1 a", "tournament join 1 e"], ["group 7b remove a c"]])
async def test_resume_with_the_same_words_resumes_what_a_pause_stopped(either, meanwhile):
    event = await Event.start(either, "a b c d", "arena 10 5+0")
    await event.connect("e")
    paused = await event.teacher.do("group 7b add a c", "pause group:7b")
    await event.teacher.do(*meanwhile)
    await event.restart()
    assert (await event.teacher.do("resume e"))["tournament_numbers"] == []
    resumed = await event.teacher.do("resume group:7b")
    assert [(each["games"], each["tournament_numbers"]) for each in (paused, resumed)] == [([1, 2], [1])] * 2


async def test_a_pause_by_ids_can_be_ended_though_one_of_them_is_removed(server):
    event = await Event.start(server, "a b c d", "swiss 3 manual")
    assert (await event.teacher.do("pause a b", "remove a", "resume b"))["tournament_numbers"] == [1]


async def test_tournament_resume_resumes_its_own_games_and_no_others(server):
    event = await Event.start(server, "a b", "swiss 1 5+0")
    await event.connect("x y")
    await event.teacher.do("pair x y 5+0", "pause all")
    assert await event["a"].refused("tournament resume 1") == "organisers-only"
    for _ in range(2):
        assert (await event.do("resume"))["waits_for"] == "games"
    assert (await event.teacher.do("resume all"))["games"] == [2]


@pytest.mark.parametrize(("settings", "waits_for"), [("swiss 2 break 600", "break"), ("arena 10", "time")])
async def test_after_each_sleep_a_break_or_an_arena_waits_for_its_players(server, time, settings, waits_for):
    event = await Event.start(server, "a b c d", settings)
    await event.rule("1-0")
    await event.until(waits_for=waits_for)
    directors = server.app._directors
    await event.all_leave()  # or an arena might pair them again
    time.advance(100)
    await directors.do_what_is_due(1)
    for _ in range(2):  # the two minutes begin anew
        await event.all_leave()
        server.app.hub.notify(Woke())
        await directors.do_what_is_due(1)
        time.advance(3600)
        await event.connect("a")
        await directors.do_what_is_due(1)
        time.advance(119)
        await directors.do_what_is_due(1)
        await event.until(waits_for="players", left_ms=500_000, round=1)
    time.advance(1)
    await event.until(waits_for=waits_for, left_ms=500_000)


async def test_among_servers_it_pauses_once_and_a_player_on_any_of_them_counts_as_online(start_node):
    one, two = await start_node(), await start_node()
    event = await Event.open(one, "a b c d", "roundrobin manual noshow 1 5+0")
    await event.all_leave()
    await event.do("start")
    await event.teacher.hear("tournament", news="nobody-came")
    await eventually(lambda: all(server.app._directors.paused() == [1] for server in (one, two)))
    assert len(await event.running()) == 2 and not await event.teacher.has_heard("tournament")
    await event.rule("1-0")
    await event.connect("a b c d", two)
    await event.do("next")
    await event.until(round=2, waits_for="organiser")
