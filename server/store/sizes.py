"""How many bytes each id's games take.

Storing a step counts nothing. The table `sizes` says how far each game has been measured, and whoever asks for an id's
total measures only what has come since. A row goes with its game, and a game with no row has yet to be measured.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.fair_share import FairShare
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Conflict, Sql, Transaction, insert, marks, query
from server.store.dialects import bytes_in, of_last_step, seats_by_user
from server.store.paging import BEYOND_EVERY_NUMBER

# What rows and indexes take besides their text, roughly.
GAME_BYTES = 512
STEP_BYTES = 24
# More than any one takes: a step is at most a line, and an imported game's notes are bounded.
_LARGEST_STEP = 2**17
_LARGEST_SETUP = 2**22

# These bound one read.
FEW_GAMES = 100
GAMES_A_WALK = 2000
STEPS_A_READ = 4000

_WITH_SIZES = "LEFT JOIN sizes ON sizes.user_id = seats.user_id AND sizes.game = seats.game"
_LAST_STEP = f"COALESCE({of_last_step('number', 'seats.game')}, 0)"


class Size(NamedTuple):
    user_id: str
    game: int
    steps: int  # those that have been measured
    bytes: int  # of the game, up to there


class _Stretch(NamedTuple):
    """Steps to be measured."""

    game: int
    after: int
    up_to: int


def size_of(texts: Iterable[str], steps: Sequence[str]) -> int:
    """What measuring would find, for a game with that title, setup and players."""
    return GAME_BYTES + STEP_BYTES * len(steps) + len("".join([*texts, *steps]).encode())


def write_sizes(batches: list[list[Size]]) -> Transaction[Sequence[None]]:
    rows = sorted(size for sizes in batches for size in sizes)
    yield from insert("REPLACE INTO sizes (user_id, game, steps, bytes)", rows)
    return [None] * len(batches)


class SizeDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._ceilings = GroupRead(database, _read_ceilings, most=100)
        self._reading = FairShare(1)  # by id, so that measuring takes one connection however many ask
        self._asking = FairShare(2**63)  # one at a time for each id: the next finds it all measured

    async def ceiling(self, user_id: str) -> int | None:
        """The most that the id's games can take, found without measuring. None if it has too many for that."""
        return await self._ceilings.get(user_id)

    async def total(self, user_id: str) -> int:
        async with self._asking.place(user_id):
            # In this order, a game that ends between the two walks is seen twice rather than never.
            for finished in (0, 1):
                after = 0
                while after < BEYOND_EVERY_NUMBER:
                    with contextlib.suppress(Conflict):  # a game was deleted meanwhile, so look at these again
                        after = await self._measure_some(user_id, finished, after)
            text = "SELECT COALESCE(SUM(bytes), 0) FROM sizes WHERE user_id = ?"
            async with self._reading.place(user_id):
                return int((await self._database.read(partial(query, text, user_id)))[0][0])

    async def _measure_some(self, user_id: str, finished: int, after: int) -> int:
        """Of the games after that one. Returns the last that it looked at."""
        async with self._reading.place(user_id):
            walk = partial(_read_unmeasured, self._database.dialect, user_id, finished, after)
            last, stretches, known = await self._database.read(walk)
        sizes: dict[int, Size] = {}
        for some in _in_reads(stretches):
            async with self._reading.place(user_id):
                rows = await self._database.read(partial(self._measure, some))
            for game, up_to, setup_bytes, step_bytes in rows:
                known[game] = (known.get(game) or GAME_BYTES + int(setup_bytes)) + int(step_bytes)
                sizes[game] = Size(user_id, game, int(up_to), known[game])
        if sizes:
            await self._commits.submit(write_sizes, [*sizes.values()], 40 * len(sizes))
        return last

    def _measure(self, stretches: Sequence[_Stretch]) -> Transaction[Sequence[tuple[int, ...]]]:
        length = partial(bytes_in, self._database.dialect)
        one = (
            f"SELECT number, ?, {' + '.join(map(length, ('title', 'setup', 'players')))},"
            f" (SELECT COALESCE(SUM({length('step')} + {STEP_BYTES}), 0) FROM steps"
            " WHERE game = ? AND steps.number > ? AND steps.number <= ?) FROM games WHERE number = ?"
        )
        values = [value for each in stretches for value in (each.up_to, *each, each.game)]
        return (yield Sql(" UNION ALL ".join([one] * len(stretches)), values))


def _read_ceilings(user_ids: list[str]) -> Transaction[Sequence[int | None]]:
    rows = yield Sql(
        f"SELECT id FROM users WHERE id IN {marks(len(user_ids))}"
        " AND (SELECT 1 FROM seats WHERE user_id = users.id LIMIT 1 OFFSET ?) IS NULL",
        (*user_ids, FEW_GAMES),
    )
    if ceilings := {user_id: 0 for (user_id,) in rows}:
        unmeasured = f"{_LAST_STEP} - COALESCE(sizes.steps, 0)"
        rows = yield Sql(
            f"SELECT seats.user_id, SUM(COALESCE(bytes, {_LARGEST_SETUP}) + ({unmeasured}) * {_LARGEST_STEP})"
            f" FROM seats {_WITH_SIZES} WHERE seats.user_id IN {marks(len(ceilings))} GROUP BY seats.user_id",
            [*ceilings],
        )
        ceilings |= {user_id: int(ceiling) for user_id, ceiling in rows}
    return [ceilings.get(user_id) for user_id in user_ids]


def _read_unmeasured(
    dialect: Dialect, user_id: str, finished: int, after: int
) -> Transaction[tuple[int, list[_Stretch], dict[int, int]]]:
    """The last game of the walk, what is unmeasured up to there, and the bytes that are known of those games."""
    seats = seats_by_user(dialect)
    these = "seats.user_id = ? AND finished = ? AND seats.game > ?"
    ends = yield Sql(
        f"SELECT game FROM {seats} WHERE {these} ORDER BY game LIMIT 1 OFFSET ?",
        (user_id, finished, after, GAMES_A_WALK - 1),
    )
    last = ends[0][0] if ends else BEYOND_EVERY_NUMBER
    rows = yield Sql(
        f"SELECT seats.game, COALESCE(sizes.steps, 0), {_LAST_STEP}, COALESCE(bytes, 0) FROM {seats} {_WITH_SIZES}"
        f" WHERE {these} AND seats.game <= ? AND (bytes IS NULL"
        " OR (SELECT 1 FROM steps WHERE steps.game = seats.game AND number = sizes.steps + 1) IS NOT NULL)",
        (user_id, finished, after, last),
    )
    return last, [_Stretch(*row[:3]) for row in rows], {row[0]: row[3] for row in rows}


def _in_reads(stretches: Iterable[_Stretch]) -> Iterator[list[_Stretch]]:
    """Short games share a read, and a long one takes several."""
    some: list[_Stretch] = []
    room = STEPS_A_READ
    for game, after, up_to in stretches:
        while up_to - after > room:
            yield [*some, _Stretch(game, after, after + room)]
            some, after, room = [], after + room, STEPS_A_READ
        some.append(_Stretch(game, after, up_to))
        room -= up_to - after
        if len(some) == FEW_GAMES:
            yield some
            some, room = [], STEPS_A_READ
    if some:
        yield some
