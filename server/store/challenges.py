"""The DAO for challenges. A seek is a challenge to anyone."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Conflict, Sql, Transaction, Value, insert, marks
from server.store.dialects import insist_on_changes
from server.store.numbers import reserve
from server.store.paging import batched
from server.store.users import User

ANYONE = User("", "")
FEW_SEEKS = 100
_IDS_A_READ = 500
_TOKENS_AT_A_TIME = 1000
# A challenge can be on its way while its sender is being blocked.
_IS_BLOCKED = "EXISTS (SELECT 1 FROM blocks WHERE blocks.user_id = opponent AND blocked = challenger)"


class StoredChallenge(NamedTuple):
    token: int  # from a stored counter, so that none is used twice
    challenger: User
    opponent: User
    terms: str
    rematch_of: int | None
    expires_ms: int


def take(dialect: Dialect, tokens: Sequence[int]) -> Transaction[None]:
    """Remove them, or raise `Conflict` if one is no longer open or is claimed twice."""
    yield Sql(f"DELETE FROM challenges WHERE token IN {marks(len(tokens))}", tokens)
    yield insist_on_changes(dialect, len(tokens))


class ChallengeDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._tokens: Iterator[int] = iter(())

    async def new_token(self) -> int:
        while (token := next(self._tokens, None)) is None:
            self._tokens = iter(await self._commits.submit(_reserve_tokens, _TOKENS_AT_A_TIME))
        return token

    async def post(self, challenge: StoredChallenge) -> None:
        """It replaces the challenger's last one to that opponent."""
        await self._commits.submit(_write, challenge)

    async def withdraw(self, token: int) -> bool:
        """False if it was no longer open."""
        try:
            await self._commits.submit(self._take, token)
        except Conflict:
            return False
        return True

    async def find(self, token: int) -> list[StoredChallenge]:
        return await self._database.read(partial(_read, "token = ?", (token,)))

    async def sent_by(self, user_id: str) -> list[StoredChallenge]:
        return await self._database.read(partial(_read, "challenger = ?", (user_id,)))

    async def sent_to(self, user_id: str) -> list[StoredChallenge]:
        return await self._database.read(partial(_read, f"opponent = ? AND NOT {_IS_BLOCKED}", (user_id,)))

    async def seeks(self, terms: str | None = None, here: Callable[[], Sequence[str]] = list) -> list[StoredChallenge]:
        """Oldest first. It has the seek of everyone who is online, and may lack those of the others.

        A crash leaves seeks behind, in any number. So if there are more than a few, they are looked up by who is
        online: those whom `here` names on this server, and the visitors of all the servers of a cluster.
        """
        seeks = await self._database.read(partial(_read_seeks, f"LIMIT {FEW_SEEKS + 1}", ()))
        if len(seeks) > FEW_SEEKS:
            seeks = await self._database.read(partial(_read_seeks_of_the_online, here()))
        now_ms = calendar_ms()
        wanted = {seek for seek in seeks if seek.expires_ms > now_ms and terms in (None, seek.terms)}
        return sorted(wanted, key=attrgetter("expires_ms", "token"))

    def _take(self, tokens: list[int]) -> Transaction[Sequence[None]]:
        yield from take(self._database.dialect, tokens)
        return [None] * len(tokens)


def _reserve_tokens(counts: list[int]) -> Transaction[Sequence[range]]:
    return reserve(counts, "challenge")


def _read(which: str, values: Sequence[Value]) -> Transaction[list[StoredChallenge]]:
    """Oldest first."""
    return _select(f"{which} AND expires_ms > ? ORDER BY expires_ms LIMIT 1000", (*values, calendar_ms()))


def _read_seeks(rest: str, values: Sequence[Value]) -> Transaction[list[StoredChallenge]]:
    """Lapsed or not, and in no order: to filter or sort them, the database would read them all."""
    return _select(f"opponent = '' {rest}", values)


def _read_seeks_of_the_online(here: Sequence[str]) -> Transaction[list[StoredChallenge]]:
    seeks = yield from _read_seeks("AND challenger IN (SELECT user_id FROM visits)", ())
    for some in batched(here, _IDS_A_READ):
        seeks += yield from _read_seeks(f"AND challenger IN {marks(len(some))}", some)
    return seeks


def _select(where: str, values: Sequence[Value]) -> Transaction[list[StoredChallenge]]:
    rows = yield Sql(
        "SELECT token, challenger, sender.name, opponent, receiver.name, terms, rematch_of, expires_ms FROM challenges"
        " JOIN users AS sender ON sender.id = challenger LEFT JOIN users AS receiver ON receiver.id = opponent"
        f" WHERE {where}",
        values,
    )
    return [StoredChallenge(row[0], User(*row[1:3]), User(row[3], row[4] or ""), *row[5:]) for row in rows]


def _write(challenges: list[StoredChallenge]) -> Transaction[Sequence[None]]:
    yield Sql("DELETE FROM challenges WHERE expires_ms <= ?", (calendar_ms(),))
    rows = [(token, sender.id, receiver.id, *rest) for token, sender, receiver, *rest in challenges]
    yield from insert("REPLACE INTO challenges (token, challenger, opponent, terms, rematch_of, expires_ms)", rows)
    return [None] * len(challenges)
