"""The DAO for games in bulk: storing finished ones with all their steps, and walking through a user's."""

import json
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, insert
from server.store.numbers import reserve


class WholeGame(NamedTuple):
    kind: str
    rules_version: int
    title: str
    setup: str  # JSON
    players: Sequence[str]
    result: str
    steps: Sequence[str]

    @property
    def characters(self) -> int:
        """Roughly, in SQL."""
        return len(self.setup) + 40 * len(self.steps)


class ArchiveDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def add(self, user_id: str, games: Sequence[WholeGame]) -> range:
        """Store all of them or none, and return their numbers. The user's game in front stays as it is."""
        return await self._commits.submit(_write_whole_games, (user_id, games), sum(game.characters for game in games))

    async def oldest(self, user_id: str, kind: str, *, after: int, most: int) -> list[int]:
        """The numbers of the user's next games of that kind."""
        return await self._database.read(partial(_read_oldest, user_id, kind, after, most))


def _write_whole_games(batches: list[tuple[str, Sequence[WholeGame]]]) -> Transaction[Sequence[range]]:
    blocks = yield from reserve([len(games) for _, games in batches])
    at_ms, rows, seats, steps = calendar_ms(), [], [], []
    for (user_id, games), numbers in zip(batches, blocks, strict=True):
        for number, game in zip(numbers, games, strict=True):
            players = json.dumps(game.players, ensure_ascii=False)
            rows.append((number, game.kind, game.rules_version, game.title, game.setup, players, at_ms, game.result))
            seats.append((number, user_id, 1))
            steps += [(number, place, step, at_ms) for place, step in enumerate(game.steps, 1)]
    yield from insert(
        "INSERT INTO games (number, kind, rules_version, title, setup, players, started_ms, result)", rows
    )
    yield from insert("INSERT INTO seats (game, user_id, finished)", seats)
    yield from insert("INSERT INTO steps (game, number, step, at_ms)", steps)
    return blocks


def _read_oldest(user_id: str, kind: str, after: int, most: int) -> Transaction[list[int]]:
    numbers: set[int] = set()
    # Two walks up the index. In this order, a game that ends between them is found twice rather than never.
    for finished in (0, 1):
        rows = yield Sql(
            "SELECT game FROM seats JOIN games ON number = game"
            " WHERE user_id = ? AND finished = ? AND game > ? AND kind = ? ORDER BY game LIMIT ?",
            (user_id, finished, after, kind, most),
        )
        numbers.update(number for (number,) in rows)
    return sorted(numbers)[:most]
