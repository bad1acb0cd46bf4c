"""A token bucket."""

import time


class Allowance:
    __slots__ = ("_a_second", "_burst", "_counted_at", "_left")

    def __init__(self, a_second: float, burst: float) -> None:
        self._a_second = a_second
        self._burst = self._left = burst
        self._counted_at = time.monotonic()

    def take(self) -> bool:
        if self._left < 1:  # the clock is read only once the burst is used up
            now = time.monotonic()
            self._left = min(self._burst, self._left + (now - self._counted_at) * self._a_second)
            self._counted_at = now
            if self._left < 1:
                return False
        self._left -= 1
        return True
