"""One game's clock by itself, on a time that the test moves."""

from itertools import product

import pytest

from server.games.actions import Offer, Propose, Resign
from server.play.live.clock import RESTART_PAUSE_MS, GameClock
from tests.match.boards import act, match_of


@pytest.fixture
def clock(time):
    return GameClock(time)


@pytest.mark.parametrize("changes", list(product(["run", "stop", "restart", "back"], repeat=3)), ids="-".join)
def test_it_runs_just_when_the_rules_say_so_and_no_restart_has_paused_it(clock, time, changes):
    by_the_rules = paused = False
    for change in changes:
        if change in ("run", "stop"):
            by_the_rules = change == "run"
            clock.follow(match_of("1+0", "e4 e5" if by_the_rules else "e4").state())
        else:
            paused = change == "restart"
            (clock.begin_restart_pause if paused else clock.end_restart_pause)()
        assert clock.paused_by_restart == paused
        assert clock.running == time.clocks == (clock.flag_falls is not None) == (by_the_rules and not paused)


def test_an_offer_leaves_the_clock_running_and_the_end_stops_it(clock, time):
    match = match_of("1+0", "e4 e5")
    clock.follow(match.state())
    time.advance(10)
    act(match, Propose(Offer.DRAW), side=1)
    clock.follow(match.state())
    assert (clock.spent_ms(time.now_ms()), clock.flag_falls) == (10_000, 60_000)
    act(match, Resign(), side=0)
    clock.follow(match.state())
    assert (clock.running, clock.flag_falls, time.clocks) == (False, None, 0)


def test_a_restarts_pause_costs_no_time_and_ends_with_the_second_player_or_two_minutes_after_the_first(clock, time):
    clock.begin_restart_pause()
    clock.follow(match_of("1+0", "e4 e5").state())
    time.advance(1000)
    assert (clock.running, clock.restart_pause_ends(0), clock.spent_ms(time.now_ms())) == (False, None, 0)
    assert clock.restart_pause_ends(1) == 1_000_000 + RESTART_PAUSE_MS
    time.advance(5)
    assert (clock.restart_pause_ends(0), clock.restart_pause_ends(2)) == (1_000_000 + RESTART_PAUSE_MS, 1_000_000)
    clock.end_restart_pause()
    assert (clock.flag_falls, clock.restart_pause_ends(2)) == (1_065_000, None)


@pytest.mark.parametrize(("started_ms", "flag_falls"), [(None, None), (4_000, None), (6_000, 66_500), (9_900, 70_000)])
def test_among_peers_a_clock_runs_on_from_its_stored_start_unless_all_have_restarted(
    clock, time, started_ms, flag_falls
):
    time.restarted_ms = 5_000
    time.advance(10)
    clock.catch_up(match_of("1+0", "e4 e5").state(), started_ms)
    assert (clock.paused_by_restart, clock.flag_falls) == (flag_falls is None, flag_falls)
