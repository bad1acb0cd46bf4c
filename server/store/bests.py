"""The DAO for each user's best scores. They are written with the step that made them, and outlive its game."""

from collections.abc import Sequence
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Transaction, Write, marks, query

# The new values are given again, since MySQL deprecates VALUES(column) and MariaDB lacks what replaces it.
_KEEP_THE_LOWER: dict[Dialect, str] = {
    "sqlite": "ON CONFLICT (user_id, kind, task, measure) DO UPDATE SET score = MIN(score, ?), title = ?",
    "mysql": "ON DUPLICATE KEY UPDATE score = LEAST(score, ?), title = ?",
}


class StoredBest(NamedTuple):
    user_id: str
    kind: str
    task: str
    measure: str
    title: str
    score: int


def write_bests(dialect: Dialect, bests: Sequence[StoredBest]) -> Transaction[None]:
    head = "INSERT INTO bests (user_id, kind, task, measure, title, score)"
    for best in sorted(bests):
        yield Write(f"{head} VALUES {marks(len(best))} {_KEEP_THE_LOWER[dialect]}", (*best, best.score, best.title))


class BestDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, user_id: str, kind: str) -> list[StoredBest]:
        text = "SELECT user_id, kind, task, measure, title, score FROM bests WHERE user_id = ? AND kind = ?"
        return [*map(StoredBest._make, await self._database.read(lambda: query(text, user_id, kind)))]
