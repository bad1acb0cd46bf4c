"""Who meets whom, round after round."""

from collections import Counter
from itertools import chain, permutations
from random import Random

import pytest

from server.play.organising.pairs import Candidate, make_pairs
from server.store.meetings import Past
from tests.support.programs import organiser, programs


def rounds(size, count, chance, spread=300):
    ratings = {str(number): chance.gauss(1500, spread) for number in range(size)}
    pasts = dict.fromkeys(ratings, Past())
    for number in range(1, count + 1):
        pairs = make_pairs([Candidate(each, ratings[each], pasts[each]) for each in ratings], chance)
        for pair in pairs:
            for (one, other), white in zip(permutations(pair), (1, -1), strict=True):
                past = pasts[one]
                pasts[one] = Past([other, *past.opponents], past.white_surplus + white, past.sat_out_ms)
        odd = ratings.keys() - {*chain(*pairs)}
        pasts |= {each: pasts[each]._replace(sat_out_ms=number) for each in odd}
        yield {frozenset(pair) for pair in pairs}, odd


@pytest.mark.parametrize("size", [3, 4, 5, 8, 15, 31])
def test_nobody_meets_their_last_opponent_or_sits_out_before_their_turn(size):
    before, rested = set(), Counter()
    for pairs, odd in rounds(size, size, Random(size)):
        assert len(pairs) == size // 2 and len({*chain(*pairs)}) == size - size % 2 and not pairs & before
        before = pairs
        rested.update(odd)
    assert sorted(rested.values()) == [1] * size * (size % 2)


def test_a_class_of_beginners_meets_four_different_opponents_in_four_rounds():
    assert len({*chain(*(pairs for pairs, _ in rounds(28, 4, Random(1), spread=0)))}) == 4 * 14


def test_a_way_round_is_found_that_takes_three_boards():
    last = {"a": "b", "b": "a", "c": "a", "d": "a", "e": "b", "f": "b"}
    ratings = {"a": 2000, "b": 2000, "c": 1500, "d": 1500, "e": 1000, "f": 1000}
    pairs = make_pairs([Candidate(each, ratings[each], Past([last[each]])) for each in last], Random(1))
    assert not [pair for pair in pairs if any(last[one] == other for one, other in permutations(pair))]


def test_once_all_have_sat_out_a_new_opponent_comes_before_whose_turn_it_is():
    three = [
        Candidate(name, 1500, Past([last], 0, at_ms))
        for name, last, at_ms in (("a", "b", 3), ("b", "a", 2), ("c", "", 1))
    ]
    assert {frozenset(*make_pairs(three, Random(seed))) for seed in range(20)} == {frozenset("ac")}


def test_two_play_again_with_the_colours_changed():
    two = [Candidate("a", 1500, Past(["b"], 1)), Candidate("b", 1500, Past(["a"], -1))]
    assert {tuple(make_pairs(two, Random(seed))) for seed in range(9)} == {(("b", "a"),)}


async def test_it_remembers_over_a_restart_and_leaves_out_those_who_are_named(either):
    teacher, _ = await organiser(either), await programs(either, "a b c d e f")
    await teacher.do("group 4b add a b c d e f")
    before, rested = set(), []
    for number in range(5):
        if number == 2:
            await either.restart()
            teacher, _ = await organiser(either), await programs(either, "a b c d e f")
        reply = await teacher.do("pair group:4b but f 10+0")
        pairs = {frozenset((game["white"], game["black"])) for game in reply["games"]}
        assert len(pairs) == 2 and not pairs & before
        before, rested = pairs, rested + [each["id"] for each in reply["left_over"]]
        await teacher.do("result group:4b void")
    assert sorted(rested) == [*"abcde"]
