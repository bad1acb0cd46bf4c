"""The DAO for games in bulk: storing finished ones with all their steps, and walking through a user's."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, insert, query
from server.store.dialects import for_update, seats_by_user
from server.store.earlier_games import EarlierGames
from server.store.numbers import reserve
from server.store.sizes import Size, size_of, write_sizes


class WholeGame(NamedTuple):
    kind: str
    rules_version: int
    title: str
    setup: str  # JSON
    players: str  # JSON
    result: str
    steps: Sequence[str]

    @property
    def characters(self) -> int:
        """Roughly, in SQL."""
        return len(self.setup) + 40 * len(self.steps)

    @property
    def size(self) -> int:
        """What it counts against its id's storage."""
        return size_of((self.title, self.setup, self.players), self.steps)


class Owner(NamedTuple):
    """One holder of an id. After a removal, the id can have another."""

    id: str
    created_ms: int


class _Batch(NamedTuple):
    owner: Owner
    games: Sequence[WholeGame]
    corrections: Mapping[int, WholeGame]


class ArchiveDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def owner(self, user_id: str) -> Owner | None:
        rows = await self._database.read(partial(query, "SELECT id, created_ms FROM users WHERE id = ?", user_id))
        return Owner(*rows[0]) if rows else None

    async def earlier_games(self, user_id: str) -> EarlierGames:
        await (games := EarlierGames(self._database)).survey(user_id)
        return games

    async def add(self, owner: Owner, games: Sequence[WholeGame], corrections: Mapping[int, WholeGame]) -> bool:
        """Store all of it, or none if the owner has been removed. The game in front stays as it is.

        `corrections` gives new texts to the owner's games of those numbers, which have the same steps.
        """
        characters = sum(game.characters for game in (*games, *corrections.values()))
        return await self._commits.submit(self._write_batches, _Batch(owner, games, corrections), characters)

    async def oldest(self, user_id: str | None, kind: str, *, after: int, most: int, since_ms: int = 0) -> list[int]:
        """The numbers of the user's next games of that kind, or with no user, of anyone's between two."""
        return await self._database.read(
            partial(_read_oldest, self._database.dialect, user_id, kind, since_ms, after, most)
        )

    def _write_batches(self, batches: list[_Batch]) -> Transaction[Sequence[bool]]:
        text = f"SELECT 1 FROM users WHERE id = ? AND created_ms = ?{for_update(self._database.dialect)}"
        present = []
        for batch in batches:
            present.append(bool((yield Sql(text, batch.owner))))
        yield from _write_whole_games([batch for batch in compress(batches, present) if batch.games])
        for batch in compress(batches, present):
            yield from _write_corrections(batch)
        return present


def _write_whole_games(batches: list[_Batch]) -> Transaction[None]:
    blocks = yield from reserve([len(games) for _, games, _ in batches])
    at_ms, rows, seats, steps, sizes = calendar_ms(), [], [], [], []
    for (owner, games, _), numbers in zip(batches, blocks, strict=True):
        for number, game in zip(numbers, games, strict=True):
            facts = (game.kind, game.rules_version, game.title, game.setup, game.players)
            rows.append((number, *facts, at_ms, game.result))
            seats.append((number, owner.id, 1))
            steps += [(number, place, step, at_ms) for place, step in enumerate(game.steps, 1)]
            sizes.append(Size(owner.id, number, len(game.steps), game.size))
    yield from insert(
        "INSERT INTO games (number, kind, rules_version, title, setup, players, started_ms, result)", rows
    )
    yield from insert("INSERT INTO seats (game, user_id, finished)", seats)
    yield from insert("INSERT INTO steps (game, number, step, at_ms)", steps)
    yield from write_sizes([sizes])


def _write_corrections(batch: _Batch) -> Transaction[None]:
    for number, game in batch.corrections.items():
        texts = (game.title, game.setup, game.players)
        yield Sql("UPDATE games SET title = ?, setup = ?, players = ? WHERE number = ?", (*texts, number))
        yield Sql("DELETE FROM sizes WHERE user_id = ? AND game = ?", (batch.owner.id, number))  # to be measured again


def _read_oldest(
    dialect: Dialect, user_id: str | None, kind: str, since_ms: int, after: int, most: int
) -> Transaction[list[int]]:
    numbers: set[int] = set()
    whose = "matches WHERE" if user_id is None else f"{seats_by_user(dialect)} WHERE user_id = ? AND"
    # Two walks up the index. In this order, a game that ends between them is found twice rather than never.
    for finished in (0, 1):
        rows = yield Sql(
            # The kind comes from a subquery, since MySQL may begin a join at `games` and read them all.
            f"SELECT game FROM {whose} finished = ? AND game > ?"
            " AND (SELECT kind FROM games WHERE number = game AND started_ms >= ?) = ? ORDER BY game LIMIT ?",
            (*filter(None, [user_id]), finished, after, since_ms, kind, most),
        )
        numbers.update(number for (number,) in rows)
    return sorted(numbers)[:most]
