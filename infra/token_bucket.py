"""Rate limits: so many at once, and then so many a second."""

from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic

MOST_KEYS = 10_000


class TokenBucket:
    __slots__ = ("_burst", "_counted_at", "_per_second", "_tokens")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._tokens = burst
        self._counted_at = monotonic()

    def take(self) -> bool:
        now = monotonic()
        tokens = min(self._burst, self._tokens + (now - self._counted_at) * self._per_second)
        self._tokens, self._counted_at = tokens - (tokens >= 1), now
        return tokens >= 1


class KeyedBuckets:
    """A bucket for each key. Past `MOST_KEYS` the one unused for longest is forgotten, and so is full again."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = burst
        self._buckets: OrderedDict[Hashable, TokenBucket] = OrderedDict()

    def take(self, key: Hashable) -> bool:
        bucket = self._buckets[key] = self._buckets.get(key) or TokenBucket(self._per_second, self._burst)
        self._buckets.move_to_end(key)
        if len(self._buckets) > MOST_KEYS:
            self._buckets.popitem(last=False)
        return bucket.take()

    def refill(self, key: Hashable) -> None:
        self._buckets.pop(key, None)
