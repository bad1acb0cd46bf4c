from types import SimpleNamespace

import pytest

from infra import token_bucket
from infra.token_bucket import KeyedBuckets, TokenBucket


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(token_bucket, "monotonic", lambda: clock.now)
    return clock


def drain(bucket):
    return sum(bucket.take() for _ in range(100))


@pytest.mark.parametrize("idle_s", [0, 1, 3600])
def test_no_pause_earns_more_than_one_burst(clock, idle_s):
    bucket = TokenBucket(2, 10)
    clock.now += idle_s
    assert drain(bucket) == 10


def test_refusals_cost_nothing_and_fractions_add_up(clock):
    bucket = TokenBucket(0.5, 3)
    taken = [drain(bucket)]
    for _ in range(6):
        clock.now += 1
        taken.append(drain(bucket))
    assert taken == [3, 0, 1, 0, 1, 0, 1]


def test_each_key_has_its_own_bucket_and_the_longest_unused_makes_room(clock, monkeypatch):
    monkeypatch.setattr(token_bucket, "MOST_KEYS", 2)
    buckets = KeyedBuckets(1, 1)
    assert [buckets.take(key) for key in "abacab"] == [True, True, False, True, False, True]
    buckets.refill("b")
    assert buckets.take("b")
