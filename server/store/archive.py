"""The DAO for games in bulk: storing finished ones with all their steps, and walking through a user's."""

import json
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Row, Sql, Transaction, Write, insert, marks
from server.store.dialects import for_update, seats_by_user
from server.store.earlier_games import EarlierGames, has_newer
from server.store.game_facts import Facts, StoredResult, facts_of, write_facts
from server.store.numbers import reserve
from server.store.sizes import Size, size_of, write_sizes
from server.store.users import AccountKey


class WholeGame(NamedTuple):
    kind: str
    rules_version: int
    title: str
    setup: str  # JSON
    players: str  # JSON
    result: StoredResult
    steps: Sequence[str]
    facts: Facts

    def row_of_facts(self) -> Row:
        return facts_of(self.title, json.loads(self.players), self.facts, self.result)

    @property
    def characters(self) -> int:
        """Roughly, in SQL."""
        return len(self.setup) + 40 * len(self.steps)

    @property
    def size(self) -> int:
        """What it counts against its id's storage."""
        return size_of((self.title, self.setup, self.players), self.steps)


class NotAdded(Enum):
    OWNER_REMOVED = auto()
    BEHIND = auto()  # the owner has games that the import has not seen, perhaps from another import of the same file


class _Batch(NamedTuple):
    owner: AccountKey
    games: Sequence[WholeGame]
    corrections: Mapping[int, WholeGame]
    newest_seen: int


class ArchiveDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def earlier_games(self, user_id: str) -> EarlierGames:
        await (games := EarlierGames(self._database)).survey(user_id)
        return games

    async def add(
        self, owner: AccountKey, games: Sequence[WholeGame], corrections: Mapping[int, WholeGame], newest_seen: int
    ) -> int | NotAdded:
        """Store all of it or none, and return the new `newest_seen`. The game in front stays as it is.

        `corrections` gives new texts to the owner's games of those numbers, which have the same steps.
        """
        characters = sum(game.characters for game in (*games, *corrections.values()))
        batch = _Batch(owner, games, corrections, newest_seen)
        return await self._commits.run(partial(_write_batch, self._database.dialect, batch), characters)

    async def oldest(
        self, user_id: str | None, kinds: Sequence[str], *, after: int, most: int, since_ms: int = 0
    ) -> list[int]:
        """The numbers of the user's next games of those kinds, or with no user, of anyone's between two."""
        return await self._database.read(
            partial(_read_oldest, self._database.dialect, user_id, kinds, since_ms, after, most)
        )


def _write_batch(dialect: Dialect, batch: _Batch) -> Transaction[int | NotAdded]:
    """The lock on the user's row makes an id's imports take turns, in whatever processes they run."""
    user_id = batch.owner.user_id
    is_there = yield Sql(f"SELECT 1 FROM users WHERE id = ?{for_update(dialect)}", (user_id,))
    serial = "SELECT 1 FROM account_keys WHERE user_id = ? AND serial <> ?"
    if not is_there or (yield Sql(serial, batch.owner)):
        return NotAdded.OWNER_REMOVED
    if (yield from has_newer(dialect, user_id, batch.newest_seen)):
        return NotAdded.BEHIND
    yield from _write_corrections(batch)
    return (yield from _write_whole_games(user_id, batch.games)) if batch.games else batch.newest_seen


def _write_whole_games(user_id: str, games: Sequence[WholeGame]) -> Transaction[int]:
    """Returns the last one's number."""
    [numbers] = yield from reserve([len(games)])
    at_ms, rows, seats, steps, sizes = calendar_ms(), [], [], [], []
    for number, game in zip(numbers, games, strict=True):
        rows.append(
            (number, game.kind, game.rules_version, game.title, game.setup, game.players, at_ms, str(game.result))
        )
        seats.append((number, user_id, 1))
        steps += [(number, place, step, at_ms) for place, step in enumerate(game.steps, 1)]
        sizes.append(Size(user_id, number, len(game.steps), game.size))
    yield from insert(
        "INSERT INTO games (number, kind, rules_version, title, setup, players, started_ms, result)", rows
    )
    yield from write_facts({number: game.row_of_facts() for number, game in zip(numbers, games, strict=True)})
    yield from insert("INSERT INTO seats (game, user_id, finished)", seats)
    yield from insert("INSERT INTO steps (game, number, step, at_ms)", steps)
    yield from write_sizes([sizes])
    return numbers[-1]


def _write_corrections(batch: _Batch) -> Transaction[None]:
    for number, game in batch.corrections.items():
        texts = (game.title, game.setup, game.players)
        yield Write("UPDATE games SET title = ?, setup = ?, players = ? WHERE number = ?", (*texts, number))
        yield Write("DELETE FROM game_facts WHERE game = ?", (number,))
        if (yield Sql("SELECT 1 FROM games WHERE number = ?", (number,))):  # it may have just been deleted
            yield from write_facts({number: game.row_of_facts()})
        # Without its size, it is measured anew.
        yield Write("DELETE FROM sizes WHERE user_id = ? AND game = ?", (batch.owner.user_id, number))


def _read_oldest(
    dialect: Dialect, user_id: str | None, kinds: Sequence[str], since_ms: int, after: int, most: int
) -> Transaction[list[int]]:
    numbers: set[int] = set()
    whose = "matches WHERE" if user_id is None else f"{seats_by_user(dialect)} WHERE user_id = ? AND"
    # Two walks up the index. In this order, a game that ends between them is found twice rather than never.
    for finished in (0, 1):
        rows = yield Sql(
            # The kind comes from a subquery, since MySQL may begin a join at `games` and read them all.
            f"SELECT game FROM {whose} finished = ? AND game > ?"
            f" AND (SELECT kind FROM games WHERE number = game AND started_ms >= ?) IN {marks(len(kinds))}"
            " ORDER BY game LIMIT ?",
            (*filter(None, [user_id]), finished, after, since_ms, *kinds, most),
        )
        numbers.update(number for (number,) in rows)
    return sorted(numbers)[:most]
