"""Sparing the host of a simul, who is away from all of its boards at once, a reminder for each."""

import time

from server.games.match.state import MatchInfo
from server.play.events import Reminder

_QUIET_S = 10.0


class HostReminders:
    def __init__(self) -> None:
        self._last: dict[tuple[str, type[Reminder]], float] = {}  # by the host's name

    def lets_through(self, info: MatchInfo, side: int, reminder: Reminder) -> bool:
        """One of each kind is enough for a while, since coming to its board is coming to all."""
        if not info.is_host(side):
            return True
        now, key = time.monotonic(), (info.players[side], type(reminder))
        self._last = {each: at for each, at in self._last.items() if now < at + _QUIET_S}
        if key in self._last:
            return False
        self._last[key] = now
        return True
