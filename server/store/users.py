"""The DAO for users, and the game that each last had in front."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Transaction, insert, query

_KEEP_EXISTING = {"sqlite": "ON CONFLICT DO NOTHING", "mysql": "ON DUPLICATE KEY UPDATE id = id"}


class User(NamedTuple):
    id: str  # folded, for comparing
    name: str  # as it was first typed


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def write_fronts(fronts: list[tuple[str, int | None]]) -> Transaction[Sequence[None]]:
    yield from insert("REPLACE INTO fronts (user_id, game)", sorted(fronts, key=lambda front: front[0]))
    return [None] * len(fronts)


class UserDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def find(self, user_id: str) -> tuple[User, int | None] | None:
        """The user, with the number of their game in front unless it has been deleted."""
        rows = await self._database.read(
            lambda: query(
                "SELECT users.name, seats.game FROM users"
                " LEFT JOIN fronts ON fronts.user_id = users.id"
                " LEFT JOIN seats ON seats.game = fronts.game AND seats.user_id = users.id"
                " WHERE users.id = ?",
                user_id,
            )
        )
        return (User(user_id, rows[0][0]), rows[0][1]) if rows else None

    async def add(self, user: User) -> None:
        """Does nothing if the id is already there."""
        await self._commits.submit(self._write_users, user)

    async def set_front(self, user_id: str, game: int | None) -> None:
        await self._commits.submit(write_fronts, (user_id, game))

    def _write_users(self, users: list[User]) -> Transaction[Sequence[None]]:
        rows = [(*user, now_ms()) for user in sorted(users)]
        yield from insert("INSERT INTO users (id, name, created_ms)", rows, _KEEP_EXISTING[self._database.dialect])
        return [None] * len(users)
