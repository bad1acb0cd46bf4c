"""The DAO for challenges. A seek is a challenge to anyone."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Conflict, Row, Sql, Transaction, Value, Write, insert, marks
from server.store.dialects import insist_on_changes
from server.store.glicko import Rating
from server.store.named_ids import Missing, Naming, read_missing
from server.store.numbers import reserve
from server.store.paging import BEYOND_EVERY_NUMBER, batched
from server.store.ratings import read_ratings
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
    rating_range: range | None = None  # of the opponents that a seek will take


def take(dialect: Dialect, tokens: Sequence[int]) -> Transaction[None]:
    """Remove them, or raise `Conflict` if one is no longer open or is claimed twice."""
    yield Write(f"DELETE FROM challenges WHERE token IN {marks(len(tokens))}", tokens)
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

    async def post(self, challenge: StoredChallenge, credential_version: int) -> Missing | None:
        """It replaces the challenger's last one to that opponent. Nothing is stored if one of the two is missing."""
        return await self._commits.submit(self._write, (challenge, credential_version))

    async def withdraw(self, token: int) -> bool:
        """False if it was no longer open."""
        try:
            await self._commits.submit(self._take, token)
        except Conflict:
            return False
        return True

    async def find(self, token: int) -> list[StoredChallenge]:
        return await self._database.read(partial(_read, "challenges.token = ?", (token,)))

    async def between(self, challenger: str, opponent: str) -> list[StoredChallenge]:
        """One at most."""
        return await self._database.read(partial(_read, "challenger = ? AND opponent = ?", (challenger, opponent)))

    async def sent_by(self, user_id: str) -> list[StoredChallenge]:
        return _oldest_first(await self._database.read(partial(_read, "challenger = ?", (user_id,))))

    async def sent_to(self, user_id: str, after: str, most: int) -> list[StoredChallenge]:
        """From the first challengers whose ids follow `after`, oldest first."""
        which = f"opponent = ? AND NOT {_IS_BLOCKED}"
        return _oldest_first(await self._database.read(partial(_read_page, which, (user_id,), after, most)))

    async def seeks(
        self, *terms: str, here: Callable[[], Sequence[str]] = list, after: str = "", most: int = BEYOND_EVERY_NUMBER
    ) -> list[StoredChallenge]:
        """As `sent_to`, on any of these terms if some are given. It may lack the seeks of those who are not online.

        A crash leaves seeks behind, in any number. So if there are more than a few, they are looked up by who is
        online: those whom `here` names on this server, and the visitors of all the servers of a cluster.
        """
        # Lapsed or not, and in no order: to filter or sort them, the database would read them all.
        seeks = await self._database.read(partial(_select, f"opponent = '' LIMIT {FEW_SEEKS + 1}", ()))
        if len(seeks) > FEW_SEEKS:
            seeks = await self._database.read(partial(_read_seeks_of_the_online, terms, here(), after, most))
        now_ms = calendar_ms()
        wanted = {
            seek.challenger.id: seek
            for seek in seeks
            if seek.expires_ms > now_ms and seek.challenger.id > after and (seek.terms in terms or not terms)
        }
        return _oldest_first([wanted[each] for each in sorted(wanted)[:most]])

    async def ratings(self, user_ids: Sequence[str]) -> dict[str, int]:
        """For comparing with a seek's range."""
        ratings = dict.fromkeys(user_ids, Rating())
        for some in batched(user_ids, _IDS_A_READ):
            ratings |= await self._database.read(partial(read_ratings, some, ""))
        return {user_id: round(each.rating) for user_id, each in ratings.items()}

    def _write(self, posts: list[tuple[StoredChallenge, int]]) -> Transaction[Sequence[Missing | None]]:
        namings = [Naming(each.challenger.id, version, each.opponent.id) for each, version in posts]
        missing = yield from read_missing(self._database.dialect, namings)
        # Of two between the same ids the later stands, and the earlier must not leave its range behind.
        kept = {each[1:3]: each for (each, _), who in zip(posts, missing, strict=True) if not who}.values()
        yield Write("DELETE FROM challenges WHERE expires_ms <= ?", (calendar_ms(),))
        rows = [(c.token, c.challenger.id, c.opponent.id, c.terms, c.rematch_of, c.expires_ms) for c in kept]
        yield from insert("REPLACE INTO challenges (token, challenger, opponent, terms, rematch_of, expires_ms)", rows)
        ranges = [(each.token, ratings[0], ratings[-1]) for each in kept if (ratings := each.rating_range)]
        yield from insert("INSERT INTO rating_ranges (token, least_rating, most_rating)", ranges)
        return missing

    def _take(self, tokens: list[int]) -> Transaction[Sequence[None]]:
        yield from take(self._database.dialect, tokens)
        return [None] * len(tokens)


def _reserve_tokens(counts: list[int]) -> Transaction[Sequence[range]]:
    return reserve(counts, "challenge")


def _oldest_first(challenges: Sequence[StoredChallenge]) -> list[StoredChallenge]:
    return sorted(challenges, key=attrgetter("expires_ms", "token"))


def _read(which: str, values: Sequence[Value]) -> Transaction[list[StoredChallenge]]:
    return _select(f"{which} AND expires_ms > ?", (*values, calendar_ms()))


def _read_page(which: str, values: Sequence[Value], after: str, most: int) -> Transaction[list[StoredChallenge]]:
    """In the order of the index, and cut before the joins, or MySQL would join and sort them all."""
    page = f"{which} AND expires_ms > ? AND challenger > ? ORDER BY challenger LIMIT ?"
    return _select(
        "1 = 1", (*values, calendar_ms(), after, most), f"(SELECT * FROM challenges WHERE {page}) AS challenges"
    )


def _read_seeks_of_the_online(
    terms: Sequence[str], here: Sequence[str], after: str, most: int
) -> Transaction[list[StoredChallenge]]:
    which = f"opponent = '' AND terms IN {marks(len(terms))}" if terms else "opponent = ''"
    seeks: list[StoredChallenge] = []
    for some in batched(sorted(each for each in here if each > after), min(most, _IDS_A_READ)):
        if len(seeks) < most:
            seeks += yield from _read(f"{which} AND challenger IN {marks(len(some))}", (*terms, *some))
    return seeks + (
        yield from _read_page(f"{which} AND challenger IN (SELECT user_id FROM visits)", terms, after, most)
    )


def _select(where: str, values: Sequence[Value], source: str = "challenges") -> Transaction[list[StoredChallenge]]:
    rows = yield Sql(
        "SELECT challenges.token, challenger, sender.name, opponent, receiver.name, terms, rematch_of, expires_ms,"
        f" least_rating, most_rating FROM {source} JOIN users AS sender ON sender.id = challenger"
        " LEFT JOIN users AS receiver ON receiver.id = opponent"
        f" LEFT JOIN rating_ranges ON rating_ranges.token = challenges.token WHERE {where}",
        values,
    )
    return [*map(_stored, rows)]


def _stored(row: Row) -> StoredChallenge:
    token, sender_id, sender, receiver_id, receiver, terms, rematch_of, expires_ms, least, most = row
    ratings = None if least is None else range(least, most + 1)
    users = User(sender_id, sender), User(receiver_id, receiver or "")
    return StoredChallenge(token, *users, terms, rematch_of, expires_ms, ratings)
