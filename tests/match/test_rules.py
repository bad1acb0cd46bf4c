"""What all games for two share, tried on chess. A game keeps the version of the rules that it began under."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from server.games.actions import Abort, Accept, ClaimWin, Decline, Flag, Offer, Play, Propose, Resign, Resume
from server.games.chess.base import MOVE
from server.games.match.results import Ending
from server.games.refusal import Code, Refusal
from tests.match.boards import act, match_of

both_versions = pytest.mark.parametrize("old", [False, True])


def code_of(match, action, side):
    before = match.state()
    with pytest.raises(Refusal) as refused:
        act(match, action, side)
    assert match.state() == before
    return refused.value.code


@both_versions
@pytest.mark.parametrize(
    ("action", "side", "ending"),
    [(Resign(), 0, Ending.RESIGNATION), (ClaimWin(), 1, Ending.ABANDONMENT), (Flag(), 0, Ending.TIME)],
)
def test_a_bare_king_does_not_win(old, action, side, ending):
    result = act(match_of("1+0 fen 4k3/8/8/8/8/8/R7/K7 w - - 0 1", as_first_released=old), action, side)
    assert (result.ending, result.winner) == (ending, 1 if old and ending is not Ending.TIME else None)


@both_versions
@pytest.mark.parametrize(
    ("fen", "can_win"),
    [
        ("kR6/8/K7/8/8/8/8/8 b - - 0 1", False),  # the only move takes the last piece
        ("k6R/8/K7/8/8/8/7r/8 b - - 0 1", False),  # the same from afar
        ("kR6/8/K7/8/8/8/7P/8 b - - 0 1", True),  # a pawn is left
        ("kR6/8/8/K7/8/8/8/8 b - - 0 1", True),  # the king may step aside
        ("k7/8/8/8/8/8/R7/7K b - - 149 99", False),  # any move ends the game by the 75-move rule
        ("k7/8/8/8/8/8/1R6/7K b - - 148 99", False),  # and so does any reply
        ("8/8/3k4/8/8/3K4/7Q/8 b - - 144 99", True),  # millions of lines, which would take minutes to follow
    ],
)
def test_a_flag_draws_if_no_line_lets_the_other_side_mate(old, fen, can_win):
    match = match_of(f"1+0 fen {fen}", as_first_released=old)
    assert act(match, Flag()).winner == (0 if can_win or old else None)
    assert match.fen("").views[0].fields()["fen"] == fen


@pytest.mark.parametrize(("version", "winner"), [(2, None), (3, 0)])
def test_a_game_from_before_that_search_had_a_bound_keeps_its_result(version, winner):
    match = match_of("1+0 fen 8/8/3k4/8/8/3K4/7Q/8 b - - 147 99", rules_version=version)
    assert act(match, Flag()).winner == winner


@both_versions
@pytest.mark.parametrize(
    ("asker", "new_ms", "old_ms"), [(1, (65_000, 53_000), (65_000, 63_000)), (0, (54_000, 53_000), (64_000, 63_000))]
)
def test_increments_go_with_the_moves_that_are_taken_back(old, asker, new_ms, old_ms):
    match = match_of("1+10", "e4 e5", as_first_released=old)
    act(match, Play(MOVE, "Nf3"), spent_ms=5000)
    act(match, Play(MOVE, "Nc6"), spent_ms=7000)
    act(match, Propose(Offer.TAKEBACK), asker)
    act(match, Accept(), 1 - asker, spent_ms=1000 * (asker == 0))
    assert match.state().clocks == (old_ms if old else new_ms)


def test_a_takeback_makes_no_flag_fall_and_takes_nothing_for_a_first_move():
    match = match_of("1+30", "e4 e5 Nf3 Nc6")
    for spent_ms, clocks in ((80_000, (1000, 60_000)), (0, (1000, 60_000))):
        act(match, Propose(Offer.TAKEBACK), 0)
        act(match, Accept(), 1, spent_ms)
        assert match.state().clocks == clocks


@both_versions
@pytest.mark.parametrize(("terms", "moves"), [("rated", ""), ("rated", "e4"), ("rated", "e4 e5"), ("", "")])
def test_a_rated_draw_needs_a_move_from_each_side(old, terms, moves):
    match = match_of(terms, moves, as_first_released=old)
    act(match, Propose(Offer.DRAW), 0)
    if terms and moves != "e4 e5" and not old:
        assert code_of(match, Propose(Offer.DRAW), 1) is code_of(match, Accept(), 1) is Code.NOT_ALLOWED
    else:
        assert act(match, Accept(Offer.DRAW), 1).ending is Ending.AGREEMENT


def test_one_offer_of_several_is_answered_alone():
    match = match_of("5+0", "e4 e5")
    for offer, side in ((Offer.DRAW, 0), (Offer.TAKEBACK, 0), (Offer.ADJOURN, 1)):
        act(match, Propose(offer), side)
    assert code_of(match, Accept(), 1) is Code.BAD_ARGUMENT
    act(match, Decline(Offer.DRAW), 1)
    assert match.state().offers == {Offer.TAKEBACK: 0, Offer.ADJOURN: 1}
    for action in (Accept(Offer.DRAW), Decline(Offer.DRAW), Accept(Offer.ADJOURN)):
        assert code_of(match, action, 1) is Code.STALE
    act(match, Decline(), 1)
    assert match.state().offers == {Offer.ADJOURN: 1}


ACTIONS = [kind(offer) for kind in (Propose, Propose, Accept, Decline) for offer in Offer] + [
    Decline(),
    Resume(),
    Abort(),
]


@settings(max_examples=60)
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 1), st.integers(0, 40_000)), min_size=20))
def test_any_series_of_actions_replays_to_the_same_state(old, turns):
    match = match_of("1+10 rated", as_first_released=old)
    for choice, side, spent_ms in turns:
        if match.result:
            break
        moves = match.legal_moves("").views[0].fields()["moves"]
        action = ACTIONS[choice] if choice < len(ACTIONS) else Play(MOVE, moves[choice % len(moves)])
        with contextlib.suppress(Refusal):
            act(match, action, side, spent_ms)
        assert match.state() == match.twin.state() and min(match.state().clocks) >= 0
