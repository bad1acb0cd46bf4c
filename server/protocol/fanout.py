"""Telling many spectators without holding up other games: a few at a time, with pauses."""

import asyncio
from collections import deque
from collections.abc import Callable

# Each costs a system call. In the pauses the workers and the database's threads get the GIL.
_A_TURN = 8
_PAUSE_S = 0.001
_MOST_TURNS = 200


class SpectatorFanout:
    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()

    def add(self, tell: Callable[[], None]) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._tell_a_few)
        self._waiting.append(tell)

    def _tell_a_few(self) -> None:
        waiting = self._waiting
        few = [waiting.popleft() for _ in range(min(len(waiting), _A_TURN + len(waiting) // _MOST_TURNS))]
        if waiting:
            asyncio.get_running_loop().call_later(_PAUSE_S, self._tell_a_few)
        for tell in few:
            tell()
