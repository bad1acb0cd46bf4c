"""First moves, breaks and restarts: what runs on play time."""

from tests.club.table import leave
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
        boards = await event.running()
        await event.rule(
            *("-/+" if each["white"] == "f" else "+/-" if each["black"] == "f" else "1-0" for each in boards)
        )
        if number == 1:
            assert (await event["f"].hear("tournament", news="withdrawn"))["why"] == "forfeits"
            await event["f"].do("tournament join 1")
        await event.do("next")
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
    event = await Event.open(server, "a b", "roundrobin")
    await event.connect("c")
    await event.teacher.do("pair a c 5+0")
    await event["a"].hear("start")
    await event.do("start")
    assert (await event["a"].hear("waiting"))["waiting"] == (await event["b"].hear("start"))["game"]
    assert await event.teacher.refused("result 1 +/-") == "no-tournament-game"


async def test_a_round_does_not_wait_for_a_game_whose_players_are_both_removed(server):
    event = await Event.start(server, "a b c d", "swiss 2 manual")
    await event.teacher.do("remove a c", "result 2 1-0")
    assert await event.boards() == [("a", "c", "-/-"), ("d", "b", "1-0")]
    await event.connect("a")
    assert not (await event["a"].do("tournament show 1"))["joined"]
    assert (await event.export("pgn")).stdout.count("[Event ") == 1
