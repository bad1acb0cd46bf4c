"""The DAO for challenges. A seek is a challenge to anyone."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Conflict, Sql, Transaction, Value, insert, marks
from server.store.dialects import insist_on_changes
from server.store.users import User

ANYONE = User("", "")


class Challenge(NamedTuple):
    token: int  # tells it from an earlier one between the same two
    challenger: User
    opponent: User
    terms: str
    rematch_of: int | None
    expires_ms: int


def take(dialect: Dialect, challenges: Sequence[Challenge]) -> Transaction[None]:
    """Remove them, or raise `Conflict` if one is no longer open or is claimed twice."""
    yield Sql(f"DELETE FROM challenges WHERE token IN {marks(len(challenges))}", [each.token for each in challenges])
    yield insist_on_changes(dialect, len(challenges))


class ChallengeDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def post(self, challenge: Challenge) -> None:
        """It replaces the challenger's last one to that opponent."""
        await self._commits.submit(_write, challenge)

    async def withdraw(self, challenge: Challenge) -> bool:
        """False if it was no longer open."""
        try:
            await self._commits.submit(self._take, challenge)
        except Conflict:
            return False
        return True

    async def sent_by(self, user_id: str) -> list[Challenge]:
        return await self._database.read(partial(_read, "challenger = ?", (user_id,)))

    async def sent_to(self, user_id: str) -> list[Challenge]:
        return await self._database.read(partial(_read, "opponent = ?", (user_id,)))

    async def seeks(self, terms: str | None = None) -> list[Challenge]:
        if terms is None:
            return await self.sent_to(ANYONE.id)
        return await self._database.read(partial(_read, "opponent = '' AND terms = ?", (terms,)))

    def _take(self, challenges: list[Challenge]) -> Transaction[Sequence[None]]:
        yield from take(self._database.dialect, challenges)
        return [None] * len(challenges)


def _read(which: str, values: Sequence[Value]) -> Transaction[list[Challenge]]:
    """Oldest first."""
    rows = yield Sql(
        "SELECT token, challenger, sender.name, opponent, receiver.name, terms, rematch_of, expires_ms FROM challenges"
        " JOIN users AS sender ON sender.id = challenger LEFT JOIN users AS receiver ON receiver.id = opponent"
        f" WHERE {which} AND expires_ms > ? ORDER BY expires_ms LIMIT 1000",
        (*values, calendar_ms()),
    )
    return [Challenge(row[0], User(*row[1:3]), User(row[3], row[4] or ""), *row[5:]) for row in rows]


def _write(challenges: list[Challenge]) -> Transaction[Sequence[None]]:
    yield Sql("DELETE FROM challenges WHERE expires_ms <= ?", (calendar_ms(),))
    rows = [(token, sender.id, receiver.id, *rest) for token, sender, receiver, *rest in challenges]
    yield from insert("REPLACE INTO challenges (token, challenger, opponent, terms, rematch_of, expires_ms)", rows)
    return [None] * len(challenges)
