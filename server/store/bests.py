"""The DAO for each user's best scores. They are written with the step that made them, and outlive its game."""

from collections.abc import Sequence
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Transaction, insert, query

_KEEP_THE_LOWER: dict[Dialect, str] = {
    "sqlite": "ON CONFLICT DO UPDATE SET score = MIN(score, excluded.score), title = excluded.title",
    "mysql": "ON DUPLICATE KEY UPDATE score = LEAST(score, VALUES(score)), title = VALUES(title)",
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
    yield from insert(head, sorted(bests), _KEEP_THE_LOWER[dialect])


class BestDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, user_id: str, kind: str) -> list[StoredBest]:
        text = "SELECT user_id, kind, task, measure, title, score FROM bests WHERE user_id = ? AND kind = ?"
        return [*map(StoredBest._make, await self._database.read(lambda: query(text, user_id, kind)))]
