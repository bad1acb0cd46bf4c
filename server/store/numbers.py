"""Game numbers, from a stored counter, so that not even a deleted game's number is given again."""

import time
from collections import deque
from collections.abc import Sequence

from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write

# Reading the counter splits a commit in two, so when games start in a rush we reserve some ahead.
# A restart skips those that were not used.
_RUSH_S = 0.1
_AHEAD = 63
# They are also dropped after this long with no new game. Numbers give games their order, and an import or another
# server may have taken later ones meanwhile.
_KEPT_S = 1.0


class GameNumbers:
    def __init__(self, commits: GroupCommit) -> None:
        self._commits = commits
        self._reserved: deque[int] = deque()
        self._reserving = 0
        self._last_taken_at = -_RUSH_S

    async def take(self) -> int:
        if time.monotonic() - self._last_taken_at > _KEPT_S:
            self._reserved.clear()
        if not self._reserved:
            in_a_rush = time.monotonic() - self._last_taken_at < _RUSH_S and not self._reserving
            self._reserving += 1
            try:
                self._reserved.extend(await self._commits.submit(reserve, 1 + _AHEAD * in_a_rush))
            finally:
                self._reserving -= 1
        self._last_taken_at = time.monotonic()
        return self._reserved.popleft()

    async def take_many(self, count: int) -> range:
        return await self._commits.submit(reserve, count)


def reserve(counts: list[int], counter: str = "game") -> Transaction[Sequence[range]]:
    """A block of new numbers for each count."""
    yield Write("UPDATE counters SET last_used = last_used + ? WHERE name = ?", (sum(counts), counter))
    [(last,)] = yield Sql("SELECT last_used FROM counters WHERE name = ?", (counter,))
    first = last - sum(counts) + 1
    blocks = []
    for count in counts:
        blocks.append(range(first, first + count))
        first += count
    return blocks
