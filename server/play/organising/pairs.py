"""Who plays whom in a lesson: new opponents before near ratings, and sitting out by turns."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from server.store.meetings import Past

# Costs are in points of rating. The first two outweigh all the rest together.
_LAST_OPPONENT = _SECOND_TIME_OUT = 10**12
_OUT_OF_TURN = 10**7  # for each who sat out longer ago
_EARLIER_OPPONENTS = (500, 400, 300, 200, 100)  # the last but one, and so on
# Chance outweighs ratings in who sits out, or it would always be the weakest or the strongest first.
_LOT = 10_000
_FARTHEST = 8  # places apart in the order of ratings. The work doubles with each


class Candidate(NamedTuple):
    user_id: str
    rating: float
    past: Past


_Chain: TypeAlias = "tuple[int, int, _Chain] | None"


def make_pairs(candidates: Sequence[Candidate], chance: Random) -> list[tuple[str, str]]:
    """Ids, with White's first, from the strongest down. Of an odd number one is left out."""
    order = sorted(chance.sample(candidates, len(candidates)), key=lambda each: -each.rating)
    turns = sorted({each.past.sat_out_ms for each in order})
    sitting_out = [
        _SECOND_TIME_OUT * (0 == turns[0] < at_ms) + _OUT_OF_TURN * turns.index(at_ms) + chance.randrange(_LOT)
        for at_ms in (each.past.sat_out_ms for each in order)
    ]
    pairs = []
    for first, second in sorted(_cheapest(order, sitting_out)):
        two = chance.sample([order[first], order[second]], 2)
        white, black = sorted(two, key=lambda each: each.past.white_surplus)
        pairs.append((white.user_id, black.user_id))
    return pairs


def _cheapest(order: Sequence[Candidate], sitting_out: Sequence[int]) -> Iterator[tuple[int, int]]:
    """It goes down the order, and keeps the cheapest way to each state.

    A state is which of the next few are paired already, as bits, and whether somebody is still to sit out.
    """
    ways: dict[tuple[int, int], tuple[float, _Chain]] = {(0, len(order) % 2): (0, None)}
    for place, one in enumerate(order):
        costs = [_cost(one, other) for other in order[place + 1 : place + 1 + _FARTHEST]]
        onward: dict[tuple[int, int], tuple[float, _Chain]] = {}
        for (taken, odd), (total, chain) in ways.items():
            if taken & 1:
                steps = [((taken >> 1, odd), total, chain)]
            else:
                steps = [((taken >> 1, 0), total + sitting_out[place], chain)] if odd else []
                for gap, cost in enumerate(costs):
                    if not taken >> 1 & 1 << gap:
                        steps.append(((taken >> 1 | 1 << gap, odd), total + cost, (place, place + 1 + gap, chain)))
            for state, cost, longer in steps:
                if state not in onward or cost < onward[state][0]:
                    onward[state] = cost, longer
        ways = onward
    _, chain = ways[0, 0]
    while chain:
        first, second, chain = chain
        yield first, second


def _cost(one: Candidate, other: Candidate) -> float:
    repeats = (
        cost
        for mine, theirs in ((one, other), (other, one))
        for opponent, cost in zip(mine.past.opponents, (_LAST_OPPONENT, *_EARLIER_OPPONENTS), strict=False)
        if opponent == theirs.user_id
    )
    return abs(one.rating - other.rating) + max(repeats, default=0)
