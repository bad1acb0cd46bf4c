"""Absence is not thinking: a sleep, a resume with someone away, and a game left to the computer."""

import pytest

from server.play.live import sleep
from tests.club.table import clocks, leave, play, sit_down
from tests.club.test_computer import fake_engine
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.support.lines import eventually
from tests.support.programs import organiser

HOUR = 3600


@pytest.fixture
def doze(monkeypatch):
    """Has every local server find that it has just slept for so many seconds, and waits until it has gone on."""
    slept_ms, uptime_ms = [0], sleep.uptime_ms
    monkeypatch.setattr(sleep, "uptime_ms", lambda: uptime_ms() + slept_ms[0])
    monkeypatch.setattr(sleep, "_WAKING_S", 0.2)

    async def doze(server, seconds):
        slept_ms[0] += 1000 * seconds
        await server.app.sleep.wait_until_awake()

    return doze


async def test_after_a_sleep_clocks_wait_for_those_who_were_cut_off(server, time, doze):
    ann, bob = await sit_down(server, "1+0")
    await play(ann, bob, "e4 e5")
    await leave(server, ann, "ann")
    await leave(server, bob, "bob")
    await doze(server, 5)
    time.advance(HOUR)
    bob = await server.login("bob")
    assert "The clocks wait" in bob.welcome.text and (await bob.ask("claim")).code == "not-allowed"
    time.advance(119)
    assert await clocks(bob) == ("1:00.0", "1:00.0")
    time.advance(1)
    await bob.hear("the clocks are running again")


async def test_a_short_sleep_changes_nothing_for_players_who_are_still_there(server, time, doze):
    ann, bob = await sit_down(server, "1+0")
    await play(ann, bob, "e4 e5")
    time.advance(10)
    await doze(server, 5)
    time.advance(10)
    assert await clocks(ann) == ("0:40.0", "1:00.0")


async def test_a_long_sleep_drops_connections_that_may_be_dead(server, time, doze):
    ann, bob = await sit_down(server, "1+0")
    await play(ann, bob, "e4 e5")
    await doze(server, HOUR)
    assert b"has been asleep" in await ann.closed() and not server.app.presence.logins
    time.advance(HOUR)
    ann, bob = await server.login("ann"), await server.login("bob")
    time.advance(5)
    assert await clocks(ann) == ("0:55.0", "1:00.0")


async def test_a_sleep_holds_a_game_whose_clocks_have_yet_to_start(server, time, doze):
    ann, _ = await sit_down(server, "1+0")
    await ann.do("e4")
    await doze(server, HOUR)
    bob = await server.login("bob")
    await bob.do("e5")
    time.advance(100)
    assert await clocks(bob) == ("1:00.0", "1:00.0")


async def test_servers_that_all_slept_go_on_as_after_a_restart(start_node, doze):  # noqa: F811
    node = await start_node()
    ann, bob = await sit_down(node, "5+0")
    await play(ann, bob, "e4 e5")
    await leave(node, ann, "ann")
    await doze(node, 5)
    await bob.hear("The clocks wait")


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_resumed_game_waits_for_an_absent_player_with_no_limit(either, time, restarts):
    teacher = await organiser(either)
    ann, bob = await sit_down(either, "1+0 rated")
    await play(ann, bob, "e4 e5 Nf3")
    await teacher.do("pause all")
    await leave(either, ann, "ann")
    await teacher.do("resume all")
    if restarts:
        await either.restart()
        teacher, bob = await organiser(either), await either.login("bob")
    time.advance(HOUR)
    assert "until both players are at the board" in (await bob.do("Nc6")).text
    time.advance(HOUR)
    assert (await bob.ask("claim")).code == "not-allowed"
    people = {each["id"]: each for each in (await teacher.do("room"))["people"]}
    assert people["bob"]["games"][0]["waits_for"] == ["ann"] and people["bob"]["free"]
    ann = await either.login("ann")
    await bob.hear("the clocks are running again")
    time.advance(7)
    assert await clocks(ann) == ("0:53.0", "1:00.0")
    assert await teacher.refused("pair ann teacher") == "not-free"


async def test_a_resumed_game_waits_for_a_player_who_is_in_a_newer_game(server, time):
    teacher, cy = await organiser(server), await server.login("cy")
    ann, bob = await sit_down(server, "1+0")
    await play(ann, bob, "e4 e5")
    await teacher.do("pause all", "pair ann cy 5+0")
    await cy.hear("begins")
    await ann.hear("Game 2 begins")
    await teacher.do("resume all")
    time.advance(HOUR)
    assert await clocks(bob) == ("1:00.0", "1:00.0")
    await play(ann, cy, "d4 d5")
    await ann.do("load 1", "load 2")  # a glance, while her other clock runs
    await ann.do("resign")
    time.advance(HOUR)
    assert await clocks(bob) == ("1:00.0", "1:00.0")
    await ann.do("load 1")
    await bob.hear("the clocks are running again")


@pytest.mark.parametrize(("control", "wait_s"), [("3+2", 30), ("90+30", 540)])
async def test_the_wait_before_a_claim_grows_with_the_base_time(server, time, control, wait_s):
    ann, bob = await sit_down(server, control)
    await play(ann, bob, "e4 e5")
    await leave(server, bob, "bob")
    time.advance(wait_s - 1)
    assert "has 1 second to come back" in (await ann.ask("claim")).last
    time.advance(1)
    assert (await ann.do("claim")).result == "1-0"


async def test_a_paused_game_takes_no_takeback(server):
    teacher = await organiser(server)
    ann, bob = await sit_down(server, "5+0")
    await play(ann, bob, "e4 e5 takeback")
    await teacher.do("pause 1")
    assert [(await bob.ask(line)).code for line in ("takeback", "accept")] == ["not-allowed"] * 2
    await teacher.do("resume 1")
    assert "taken back" in (await bob.do("takeback")).text


@pytest.fixture
async def against_the_computer(start_local, db, time, tmp_path):
    """The server, and Ann with her clock running."""
    server = await start_local(db, time=time, engine=fake_engine(tmp_path))
    ann = await server.login("ann")
    await ann.do("start computer 8 white 1+0 fen 4k3/8/8/8/8/8/4r2P/K7 w - - 0 1", "h3")
    await ann.hear("White to move.")
    return server, ann


async def test_a_clock_against_the_computer_stops_while_its_player_is_away(against_the_computer, time):
    server, ann = against_the_computer
    time.advance(10)
    await leave(server, ann, "ann")
    await eventually(lambda: not time.clocks)
    time.advance(HOUR)
    ann = await server.login("ann")
    await ann.hear("the clocks are running again")
    time.advance(5)
    assert (await clocks(ann))[0] == "0:45.0"


@pytest.mark.parametrize(("whom", "again"), [("all", "all"), ("ann", "1")])
async def test_a_pause_stops_a_clock_against_the_computer(against_the_computer, time, whom, again):
    server, ann = against_the_computer
    teacher = await organiser(server)
    assert (await teacher.do(f"pause {whom}"))["games"] == [1]
    time.advance(HOUR)
    assert (await ann.ask("h4")).code == "not-allowed"
    assert (await teacher.do(f"resume {again}"))["games"] == [1]
    time.advance(5)
    assert (await clocks(ann))[0] == "0:55.0"
