"""The time of day, as it is stored. Chess clocks run on play time instead."""

import time


def calendar_ms() -> int:
    return time.time_ns() // 1_000_000
