"""One game's clock by itself, on a time that the test moves."""

from itertools import product

import pytest

from server.games.actions import Offer, Propose, Resign
from server.play.live.clock import HOLD_MS, GameClock, State, Trigger
from tests.match.boards import act, match_of


@pytest.fixture
def clock(time):
    return GameClock(time)


@pytest.mark.parametrize("triggers", list(product(Trigger, repeat=3)))
def test_it_runs_just_when_it_ticks_and_is_not_held(clock, time, triggers):
    ticking = held = False
    for trigger in triggers:
        clock.fire(trigger)
        ticking = {Trigger.TICK: True, Trigger.STOP: False}.get(trigger, ticking)
        held = {Trigger.HOLD: True, Trigger.RELEASE: False}.get(trigger, held)
        running = ticking and not held
        assert (clock.running, clock.held, time.clocks, clock.flag_falls is not None) == (
            running,
            held,
            running,
            running,
        )


def test_an_offer_leaves_the_clock_running_and_the_end_stops_it(clock, time):
    match = match_of("1+0", "e4 e5")
    clock.follow(match.state())
    time.advance(10)
    act(match, Propose(Offer.DRAW), side=1)
    clock.follow(match.state())
    assert (clock.spent_ms(time.now_ms()), clock.flag_falls) == (10_000, 60_000)
    act(match, Resign(), side=0)
    clock.follow(match.state())
    assert (clock.state, clock.flag_falls, time.clocks) == (State.STOPPED, None, 0)


def test_a_hold_costs_no_time_and_ends_with_the_second_player_or_two_minutes_after_the_first(clock, time):
    clock.fire(Trigger.HOLD)
    clock.follow(match_of("1+0", "e4 e5").state())
    time.advance(1000)
    assert (clock.state, clock.hold_ends(0), clock.spent_ms(time.now_ms())) == (State.HELD, None, 0)
    assert clock.hold_ends(1) == 1_000_000 + HOLD_MS
    time.advance(5)
    assert (clock.hold_ends(0), clock.hold_ends(2)) == (1_000_000 + HOLD_MS, 1_000_000)
    clock.fire(Trigger.RELEASE)
    assert (clock.flag_falls, clock.hold_ends(2)) == (1_065_000, None)


@pytest.mark.parametrize(("started_ms", "flag_falls"), [(None, None), (4_000, None), (6_000, 66_500), (9_900, 70_000)])
def test_among_peers_a_clock_runs_on_from_its_stored_start_unless_all_have_restarted(
    clock, time, started_ms, flag_falls
):
    time.restarted_ms = 5_000
    time.advance(10)
    clock.catch_up(match_of("1+0", "e4 e5").state(), started_ms)
    assert (clock.held, clock.flag_falls) == (flag_falls is None, flag_falls)
