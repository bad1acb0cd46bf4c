"""Whether moves can be stored.

A heartbeat changes a row in place, so it can succeed on a full disk where a move fails. Once a step has failed, the
database counts as away until a row could be stored in that step's place.
"""

import asyncio
from collections.abc import Awaitable, Callable

from server.play.events import StepFailed
from server.play.hub import Hub

_MOST_DOUBTED = 20


class StorageHealth:
    def __init__(
        self, beat: Callable[[], Awaitable[None]], probe: Callable[[int, int], Awaitable[None]], hub: Hub
    ) -> None:
        self._beat = beat
        self._probe = probe
        self._doubted: dict[int, int] = {}  # by game: the number of its step that failed
        hub.listen(StepFailed, lambda event: self.doubt(event.game, event.number))

    @property
    def doubted(self) -> tuple[int, int] | None:
        """A game and the number of its step that failed, if there is any."""
        return next(iter(self._doubted.items()), None)

    def doubt(self, game: int, number: int) -> None:
        if len(self._doubted) < _MOST_DOUBTED:
            self._doubted[game] = number

    async def check_steps(self) -> None:
        """Raises `StorageError` while a step that failed would fail again."""
        while steps := [*self._doubted.items()]:
            await asyncio.gather(*(self._probe(*step) for step in steps))  # which share a commit
            for game, _ in steps:
                self._doubted.pop(game, None)

    async def check(self) -> None:
        await self.check_steps()
        await self._beat()
