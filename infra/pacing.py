"""A long run of small jobs on the event loop, with room for people's moves in between.

Yielding for one turn of the loop is not enough: a move needs a dozen turns, and would meet another job in each.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

T = TypeVar("T")

_WORK_S = 0.0005
_REST_S = 0.001  # the least that the loop's timers can do


async def paced(items: Iterable[T], *, waking: bool = False) -> AsyncIterator[T]:
    """It rests after half a millisecond. Jobs that are `waking` other tasks cost more than shows, so after each."""
    rests_at = time.monotonic() + _WORK_S
    for item in items:
        yield item
        if waking or time.monotonic() > rests_at:
            await asyncio.sleep(_REST_S)
            rests_at = time.monotonic() + _WORK_S


class Turnstile:
    """For a crowd of tasks that come at once: a few go on, and the rest follow in order, a few after each rest."""

    def __init__(self, a_turn: int) -> None:
        self._a_turn = a_turn
        self._passed = 0
        self._line = asyncio.Lock()

    async def turn(self) -> None:
        async with self._line:
            self._passed += 1
            if not self._passed % self._a_turn:
                await asyncio.sleep(_REST_S)
