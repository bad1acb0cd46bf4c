"""Finding the stored games that a file's games may repeat, without reading all that an id holds.

Nothing is stored for this, so it holds for the games of any release. One walk notes how each of the id's games ends,
and a game is read whole only when a file's game ends alike.
"""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Sql, Transaction, marks
from server.store.dialects import of_last_step, seats_by_user

# These bound one read.
GAMES_A_WALK = 500
GAMES_A_READ = 25
STEPS_A_READ = 2000

_NEWER = "user_id = ? AND finished = 1 AND game > ? AND side IS NULL"


class EarlierGame(NamedTuple):
    number: int
    setup: str  # JSON
    steps: Sequence[str]


class _Outline(NamedTuple):
    """Few games share one."""

    steps: int
    last: str | None
    tenth: str | None


class EarlierGames:
    """An id's finished solo games, as of the last `survey`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unread: dict[int, list[int]] = {}  # game numbers, by the hash of their outline
        self.newest = 0  # a survey looks only at the games after this one

    async def survey(self, user_id: str) -> None:
        walk = partial(_read_outlines, self._database.dialect, user_id)
        while outlines := await self._database.read(partial(walk, self.newest)):
            for number, outline in outlines:
                self._unread.setdefault(hash(outline), []).append(number)
                self.newest = number

    async def like(self, games: Iterable[Sequence[str]]) -> AsyncIterator[list[EarlierGame]]:
        """Some at a time, those that may have the same steps as one of `games`. None is given twice."""
        outlines = [_outline_of(steps) for steps in games]
        lengths = {number: each.steps for each in outlines for number in self._unread.pop(hash(each), ())}
        for numbers in _in_reads(lengths):
            yield await self._database.read(partial(_read_whole, numbers))


def has_newer(dialect: Dialect, user_id: str, newest: int) -> Transaction[bool]:
    """Whether another survey would find more."""
    return bool((yield Sql(f"SELECT 1 FROM {seats_by_user(dialect)} WHERE {_NEWER} LIMIT 1", (user_id, newest))))


def _outline_of(steps: Sequence[str]) -> _Outline:
    return _Outline(len(steps), steps[-1] if steps else None, steps[9] if len(steps) >= 10 else None)


def _in_reads(lengths: dict[int, int]) -> Iterator[list[int]]:
    numbers: list[int] = []
    steps = 0
    for number, length in lengths.items():
        numbers.append(number)
        if (steps := steps + length) >= STEPS_A_READ or len(numbers) == GAMES_A_READ:
            yield numbers
            numbers, steps = [], 0
    if numbers:
        yield numbers


def _read_outlines(dialect: Dialect, user_id: str, after: int) -> Transaction[list[tuple[int, _Outline]]]:
    # The first characters of a step tell any move, and a line of Sokoban keys can be long.
    rows = yield Sql(
        f"SELECT game, {of_last_step('number', 'seats.game')}, SUBSTR({of_last_step('step', 'seats.game')}, 1, 9),"
        " (SELECT SUBSTR(step, 1, 9) FROM steps WHERE steps.game = seats.game AND number = 10)"
        f" FROM {seats_by_user(dialect)} WHERE {_NEWER} ORDER BY game LIMIT ?",
        (user_id, after, GAMES_A_WALK),
    )
    return [(number, _Outline(steps or 0, last, tenth)) for number, steps, last, tenth in rows]


def _read_whole(numbers: Sequence[int]) -> Transaction[list[EarlierGame]]:
    steps: dict[int, list[str]] = {number: [] for number in numbers}
    these = marks(len(numbers))
    rows = yield Sql(f"SELECT game, step FROM steps WHERE game IN {these} ORDER BY game, number", numbers)
    for number, step in rows:
        steps[number].append(step)
    setups = yield Sql(f"SELECT number, setup FROM games WHERE number IN {these}", numbers)
    return [EarlierGame(number, setup, steps[number]) for number, setup in setups]
