import asyncio
import contextlib
import sqlite3

import pytest

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.play.live.playtime import GAP_MS, LocalPlayTime
from tests.club.table import clocks, leave, play, sit_down
from tests.support.failures import fail_once
from tests.support.lines import eventually


async def test_clocks_start_once_both_have_moved_and_gain_their_increment(either, time):
    ann, bob = await sit_down(either, "5+3")
    for player, move in ((ann, "e4"), (bob, "e5")):
        time.advance(1000)
        await player.do(move)
    assert await clocks(ann) == ("5:00.0", "5:00.0")
    time.advance(10.05)
    await bob.do("draw")
    assert await clocks(bob) == ("4:49.9", "5:00.0")
    await ann.do("Nf3")
    time.advance(61)
    assert await clocks(ann) == ("4:52.9", "3:59.0")
    await bob.do("resign")
    time.advance(1000)
    assert await clocks(ann) == ("4:52.9", "3:59.0") and not time.clocks


@pytest.mark.parametrize(("control", "shown"), [("0.0167+0", "0:01.0"), ("1440+180", "1440:00.0")])
async def test_the_whole_range_of_clocks(server, control, shown):
    ann, _ = await sit_down(server, control)
    assert await clocks(ann) == (shown, shown)


@pytest.mark.parametrize(
    ("rules", "fen", "result"),
    [
        ("", "7k/7p/8/8/8/8/8/KN6 w - - 0 1", "1-0"),
        ("", "7k/6pq/8/8/8/8/8/K7 w - - 0 1", "1/2-1/2"),
        ("", "7k/7q/8/8/8/8/8/K5N1 w - - 0 1", "1/2-1/2"),
        ("capture", "7k/7q/8/8/8/8/8/K5N1 w - - 0 1", "1-0"),
    ],
)
async def test_a_flag_falls_unasked_and_draws_if_the_other_cannot_mate(server, time, rules, fen, result):
    ann, bob = await sit_down(server, f"1+0 {rules} fen {fen}")
    await play(ann, bob, "Ka2 Kg8 Ka1")
    time.advance(59.9)
    assert (await ann.do("status")).result is None
    time.advance(0.1)
    for player in (ann, bob):
        await player.hear(f"result: {result} ")
    assert await clocks(ann) == ("1:00.0", "0:00.0")


async def test_a_move_that_arrives_after_the_flag_loses_even_if_the_alarm_is_late(server, time):
    ann, bob = await sit_down(server, "1+10")
    await play(ann, bob, "e4 e5")
    time.advance(60, ring=False)
    assert (await ann.ask("Nf3")).code == "no-game"
    await ann.hear("result: 0-1 Black wins on time")


async def test_a_move_is_timed_when_it_arrives_and_the_next_clock_starts_when_it_is_stored(server, time):
    ann, bob = await sit_down(server, "1+0")
    await play(ann, bob, "e4 e5")
    time.advance(59)
    with contextlib.closing(sqlite3.connect(server.db, isolation_level=None)) as slow_disk:
        slow_disk.execute("BEGIN IMMEDIATE")
        ann.send("Nf3")
        await eventually(lambda: server.app.live.open(1).lock.locked)
        time.advance(20)
    assert (await ann.read()).ok
    assert await clocks(bob) == ("0:01.0", "1:00.0")


async def test_a_flag_falls_with_nobody_connected(server, time):
    ann, bob = await sit_down(server, "1+0")
    await play(ann, bob, "e4 e5")
    await leave(server, ann, "ann")
    await leave(server, bob, "bob")
    time.advance(60)
    await eventually(lambda: not len(server.app.live))
    assert (await server.login("ann")).welcome.result == "0-1"


async def test_after_a_restart_the_clocks_wait_for_both_players(either, time):
    ann, bob = await sit_down(either, "1+0")
    await play(ann, bob, "e4 e5")
    time.advance(10)
    await ann.do("Nf3")
    time.advance(30)
    await either.restart()
    time.advance(3600)
    eve = await either.login("eve")
    await eve.do("watch 1")
    time.advance(3600)
    ann = await either.login("ann")
    time.advance(119)
    assert await clocks(ann) == ("0:50.0", "1:00.0")
    assert (await ann.ask("claim")).code == "not-allowed"
    bob = await either.login("bob")
    await ann.hear("running again")
    time.advance(5)
    assert await clocks(bob) == ("0:50.0", "0:55.0")


async def test_or_for_two_minutes_after_the_first(server, time):
    await play(*await sit_down(server, "1+0"), "e4 e5 Nf3")
    await server.restart()
    ann = await server.login("ann")
    time.advance(120)
    await ann.hear("running again")
    assert (await ann.ask("claim")).code == "not-allowed"
    time.advance(60)
    await ann.hear("result: 1-0 White wins on time")


async def test_the_wait_also_ends_in_a_game_whose_clocks_have_not_started(server, time):
    ann, _ = await sit_down(server, "1+0")
    await ann.do("e4")
    await server.restart()
    bob = await server.login("bob")
    assert server.app.live.get(1).clock.paused_by_restart
    time.advance(120)
    await eventually(lambda: not server.app.live.get(1).clock.paused_by_restart)
    await bob.do("e5")
    time.advance(60)
    await bob.hear("result: 0-1 Black wins on time")


@pytest.mark.parametrize("lands", [True, False])
async def test_a_flag_whose_commit_fails_falls_once(server, time, monkeypatch, lands):
    ann, bob = await sit_down(server, "1+0 rated")
    await play(ann, bob, "e4 e5")
    failed = fail_once(monkeypatch, server.app.store.games, "append", lands=lands)
    time.advance(60)
    await bob.hear("result: 0-1 Black wins on time")
    assert failed and (await bob.do("status"))["step"] == "3"


async def test_claim_wins_after_the_stated_grace(server, time):
    ann, bob = await sit_down(server, "5+0")
    await play(ann, bob, "e4 e5")
    assert "still here" in (await ann.ask("claim")).last
    await leave(server, bob, "bob")
    time.advance(5)
    await ann.hear("bob has left. In 25 seconds")
    bob = await server.login("bob")
    await ann.hear("bob is back")
    await leave(server, bob, "bob")
    time.advance(29)
    assert "1 second to come back" in (await ann.ask("claim")).last
    time.advance(1)
    assert (await ann.do("claim"))["result"] == "1-0 White wins as Black left the game"


async def test_both_players_hear_of_an_absence_wherever_they_are(server, time):
    ann, bob = await sit_down(server, "5+0")
    await play(ann, bob, "e4 e5")
    await bob.do("adjourn alone")
    time.advance(5)
    await bob.hear("return within 25 seconds, or your opponent can claim")
    assert "not at the board" in (await ann.do("say hello"))["warning"]
    time.advance(25)
    await (await server.login("ann")).hear("bob has left. Now, `claim` wins")


async def test_nobody_claims_a_game_without_a_clock(server, time):
    ann, bob = await sit_down(server)
    await play(ann, bob, "e4 e5")
    await leave(server, bob, "bob")
    time.advance(1e6)
    assert (await ann.ask("claim")).code == "not-allowed"


async def test_an_adjournment_stops_the_clocks_until_both_have_loaded_the_game(either, time):
    ann, bob = await sit_down(either, "1+0")
    await play(ann, bob, "e4 e5")
    await ann.do("adjourn")
    time.advance(10)
    assert (await bob.do("adjourn")).last == "ok"
    await ann.hear("set aside")
    await either.restart()
    ann, bob = await either.login("ann"), await either.login("bob")
    assert ann.welcome.last == bob.welcome.last == "ok"
    await ann.do("load 1")
    time.advance(3600)
    assert (await ann.ask("Nf3")).code == (await ann.ask("claim")).code == "not-allowed"
    assert await clocks(ann) == ("0:50.0", "1:00.0")
    await bob.do("load 1")
    await ann.hear("goes on")
    time.advance(1)
    assert await clocks(ann) == ("0:49.0", "1:00.0")
    assert await ann.status("step") == "2"


@pytest.mark.parametrize("fails", [False, True])
async def test_play_time_stands_still_while_the_database_is_silent_or_down(fails):
    now_ms, away, tasks = 0, False, BackgroundTasks()

    async def beat():
        if away and fails:
            raise StorageError("down")
        await eventually(lambda: not away)

    time = LocalPlayTime(beat, tasks, lambda: now_ms)
    time.count_clocks(1)
    now_ms = 200
    await time.confirm()
    away, now_ms = True, 60_000
    waiting = asyncio.gather(time.confirm(), return_exceptions=True)
    assert time.now_ms() <= 200 + GAP_MS
    if fails:
        await waiting
    away = False
    await waiting
    await time.confirm()
    now_ms += 100
    assert time.now_ms() == 300
    await tasks.close()


async def test_no_flag_falls_while_the_database_is_away(start_local, mariadb):
    server = await start_local(mariadb.empty_schema())
    ann, bob = await sit_down(server, "0.06+0")  # less than the 4 s that a silent database is given
    await play(ann, bob, "e4 e5")
    mariadb.freeze()
    try:
        assert (await bob.ask("games")).code == "storage"
    finally:
        mariadb.thaw()
    assert (await ann.do("Nf3")).result is None
    await ann.hear("result: 1-0 White wins on time")
