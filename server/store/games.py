"""The DAO for games. A game is what it started from and its list of steps; no position is ever stored."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Conflict, Sql, Transaction, Write, insert, marks, query
from server.store import challenges, removal
from server.store.clocks import Clock
from server.store.dialects import for_update, of_last_step, seats_by_user
from server.store.game_facts import Facts, StoredResult, facts_of, write_facts, write_name_key
from server.store.listings import ListingDao
from server.store.numbers import GameNumbers
from server.store.records import GAMES_A_READ, Page, StoredGame, read_games, read_page
from server.store.steps import NewStep, write_steps
from server.store.users import FOR_GOOD_MS, Seat, User, write_fronts

_NO_FACTS = Facts()


@dataclass(frozen=True, slots=True)
class NewGame:
    kind: str
    rules_version: int
    title: str
    setup: Mapping[str, Any]
    players: Sequence[str]  # their names, by side
    seats: Mapping[str, int | None]  # by user id: the side, or None for all sides
    started_ms: int
    result: StoredResult | None = None
    material: str | None = None  # its digest
    first_turn: int | None = None  # given only for a game between two users, which anyone may watch
    clock: Clock = Clock.STANDS
    facts: Facts = _NO_FACTS


_Numbered = tuple[int, NewGame, str]  # with its setup as JSON
_Statements = Callable[[], Transaction[None]]


class GameDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self.numbers = GameNumbers(commits)
        self.listings = ListingDao(database)
        self._loads = GroupRead(database, read_games, GAMES_A_READ)
        self._unfinished = GroupRead(database, partial(_count_unfinished, database.dialect), most=500)

    async def create(self, game: NewGame) -> int:
        """Store a game, in front for its players, and return its number."""
        numbered = _numbered(await self.numbers.take(), game)
        await self._commits.submit(_write_games, numbered, len(numbered[2]))
        return numbered[0]

    async def create_from(self, number: int, game: NewGame, answered: Sequence[int], also: _Statements) -> bool:
        """As `create`, if the challenges with these tokens are all still open. They close with it, and `also` runs.

        From then on `from_challenge` finds it by the first.
        """
        numbered = _numbered(number, game)
        try:
            await self._commits.submit(self._write_answered_games, (numbered, answered, also), len(numbered[2]))
        except Conflict:
            return False
        return True

    async def create_together(self, games: Mapping[int, NewGame], before: _Statements) -> bool:
        """All of them, by number, or none if the statements of `before` raise `Conflict`."""
        numbered = [_numbered(*each) for each in games.items()]

        def write() -> Transaction[None]:
            yield from before()
            yield from _write_games_and_end_seeks(numbered)

        try:
            await self._commits.run(write, sum(len(setup) for _, _, setup in numbered))
        except Conflict:
            return False
        return True

    def append(self, step: NewStep) -> asyncio.Future[None]:
        """Raises `Conflict` if the step's number is taken."""
        return self._commits.submit(self._write_steps, step, len(step.step))

    async def delete(self, game: int) -> bool:
        """False if it is long. Then only its seat has gone, so that nobody can reach it, and `purge` is to follow."""
        is_long = await removal.is_long(self._database, game)
        await self._commits.submit(_delete_seats if is_long else _delete_games, game)
        return not is_long

    async def purge(self) -> None:
        await removal.purge(self._database)

    async def other_clocks(self, game: int) -> list[tuple[int, int]]:
        """The other games in which a clock runs for one of this game's players, each with their side in this one."""
        text = (
            "SELECT clocks.game, side FROM seats JOIN clocks ON clocks.user_id = seats.user_id"
            f" AND state = '{Clock.RUNS}' WHERE seats.game = ? AND clocks.game <> seats.game"
        )
        return [(other, side) for other, side in await self._database.read(lambda: query(text, game))]

    async def vacated_seats(self, most: int) -> list[Seat]:
        """Those that removed players have left in games which were unfinished then.

        The side is None if the opponent is suspended for good, as those are who wait for their turn to be removed.
        """
        text = (
            "SELECT game, CASE WHEN NOT EXISTS (SELECT 1 FROM seats JOIN profiles ON profiles.user_id = seats.user_id"
            " WHERE seats.game = vacated_seats.game AND suspended_until_ms = ?) THEN side END"
            " FROM vacated_seats LIMIT ?"
        )
        return [*map(Seat._make, await self._database.read(lambda: query(text, FOR_GOOD_MS, most)))]

    async def forget_vacated_seat(self, game: int) -> None:
        await self._commits.run(partial(query, "DELETE FROM vacated_seats WHERE game = ?", game))

    async def name_of(self, game: int, user_id: str) -> str | None:
        text = "SELECT name FROM seats WHERE game = ? AND user_id = ?"
        rows = await self._database.read(lambda: query(text, game, user_id))
        return rows[0][0] if rows else None

    async def rename(self, game: int, user_id: str, name: str, name_key: str) -> None:
        """Raises `Conflict` if the user has another game of that name."""
        await self._commits.submit(_write_names, (name, name_key, game, user_id))

    async def settle(self, game: int) -> None:
        """Wait until no earlier write to the game can still land.

        Such a write holds its locks until its outcome is final: the whole file's on SQLite, and on MySQL,
        through the foreign key of `steps`, one on the game's row.
        """
        lock = for_update(self._database.dialect)
        await self._database.write(lambda: query(f"SELECT number FROM games WHERE number = ?{lock}", game))

    def load(self, game: int) -> asyncio.Future[StoredGame | None]:
        return self._loads.get(game)

    async def steps_after(self, game: int, number: int) -> Page:
        return await self._database.read(partial(read_page, game, number))

    async def find(self, user_id: str, number_or_name_key: int | str) -> Seat | None:
        """The user's seat in that game, if they have one."""
        column = "game" if isinstance(number_or_name_key, int) else "name_key"
        text = f"SELECT game, side FROM seats WHERE user_id = ? AND {column} = ?"
        rows = await self._database.read(lambda: query(text, user_id, number_or_name_key))
        return Seat(*rows[0]) if rows else None

    def count_unfinished(self, user_id: str) -> asyncio.Future[int]:
        return self._unfinished.get(user_id)

    async def seated(self, game: int) -> dict[int, User]:
        """The players of a game between two, by side. One who has been removed is missing."""
        text = "SELECT side, id, users.name FROM seats JOIN users ON id = user_id WHERE game = ?"
        rows = await self._database.read(lambda: query(text, game))
        return {side: User(*user) for side, *user in rows}

    async def from_challenge(self, token: int) -> int | None:
        rows = await self._database.read(lambda: query("SELECT game FROM accepted_challenges WHERE token = ?", token))
        return rows[0][0] if rows else None

    async def last_step_ms(self, game: int) -> int | None:
        text = f"SELECT {of_last_step('at_ms', 'games.number')} FROM games WHERE number = ?"
        rows = await self._database.read(lambda: query(text, game))
        return rows[0][0] if rows else None

    async def is_between_two(self, game: int) -> bool:
        return bool(await self._database.read(lambda: query("SELECT 1 FROM matches WHERE game = ?", game)))

    def _write_steps(self, steps: list[NewStep]) -> Transaction[Sequence[None]]:
        return write_steps(self._database.dialect, steps)

    def _write_answered_games(
        self, games: list[tuple[_Numbered, Sequence[int], _Statements]]
    ) -> Transaction[Sequence[None]]:
        yield from challenges.take(self._database.dialect, [each for _, answered, _ in games for each in answered])
        written = yield from _write_games_and_end_seeks([game for game, _, _ in games])
        tokens = [(answered[0], number) for (number, _, _), answered, _ in games]
        yield from insert("INSERT INTO accepted_challenges (token, game)", tokens)
        for _, _, also in games:
            yield from also()
        return written


def _numbered(number: int, game: NewGame) -> _Numbered:
    return number, game, json.dumps(game.setup, ensure_ascii=False)


def _count_unfinished(dialect: Dialect, user_ids: list[str]) -> Transaction[Sequence[int]]:
    text = (
        f"SELECT user_id, COUNT(*) FROM {seats_by_user(dialect)}"
        f" WHERE user_id IN {marks(len(user_ids))} AND finished = 0 GROUP BY user_id"
    )
    counts = {row[0]: row[1] for row in (yield Sql(text, user_ids))}
    return [counts.get(user_id, 0) for user_id in user_ids]


def _write_games_and_end_seeks(games: list[_Numbered]) -> Transaction[Sequence[None]]:
    if ids := [user_id for _, game, _ in games for user_id in game.seats]:
        yield Write(f"DELETE FROM challenges WHERE opponent = '' AND challenger IN {marks(len(ids))}", ids)
    return (yield from _write_games(games))


def _write_games(games: list[_Numbered]) -> Transaction[Sequence[None]]:
    rows, seats, matches, clocks = [], [], [], []
    for number, game, setup in games:
        players = json.dumps(game.players, ensure_ascii=False)
        origin = (game.kind, game.rules_version, game.title, setup, game.material, players, game.started_ms)
        rows.append((number, *origin, str(game.result) if game.result else None))
        seats += [(number, user_id, side, int(game.result is not None)) for user_id, side in game.seats.items()]
        if game.first_turn is not None:
            matches.append((number, game.first_turn, 0))
        if game.clock is not Clock.STANDS:
            clocks += [(number, user_id, game.clock.value) for user_id in game.seats]
    columns = "number, kind, rules_version, title, setup, material, players, started_ms, result"
    yield from insert(f"INSERT INTO games ({columns})", rows)
    yield from write_facts({number: facts_of(g.title, g.players, g.facts, g.result) for number, g, _ in games})
    yield from insert("INSERT INTO seats (game, user_id, side, finished)", seats)
    yield from insert("INSERT INTO matches (game, first_turn, finished)", matches)
    yield from insert("INSERT INTO clocks (game, user_id, state)", clocks)
    yield from write_fronts([(user_id, number) for number, user_id, _, _ in seats])
    return [None] * len(games)


def _write_names(names: list[tuple[str, str, int, str]]) -> Transaction[Sequence[None]]:
    for name, name_key, game, user_id in names:
        text = "UPDATE seats SET name = ?, name_key = ? WHERE game = ? AND user_id = ?"
        yield Write(text, (name, name_key, game, user_id))
        yield write_name_key(game, user_id, name)
    return [None] * len(names)


def _delete_seats(games: list[int]) -> Transaction[Sequence[None]]:
    yield Write(f"REPLACE INTO purges (game) SELECT number FROM games WHERE number IN {marks(len(games))}", games)
    yield Write(f"DELETE FROM seats WHERE game IN {marks(len(games))}", games)
    return [None] * len(games)


def _delete_games(games: list[int]) -> Transaction[Sequence[None]]:
    yield Write(f"DELETE FROM games WHERE number IN {marks(len(games))}", games)
    return [None] * len(games)
