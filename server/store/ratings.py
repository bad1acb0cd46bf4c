"""The DAO for ratings. They change only in the transaction that stores a game's result, and so exactly once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Sql, Transaction, Value, Write, insert, marks, query
from server.store.dialects import for_update, keep_existing
from server.store.glicko import Rating, after_period

# Stored as whole billionths, which both stores hold exactly.
UNIT = 10**9
# What each side's rating was when a game was rated, and what it gained, so that the result can be corrected.
WRITE_BASES = "REPLACE INTO rating_bases (game, side, rating, deviation, volatility, gain)"
_IS_BOT = "EXISTS (SELECT 1 FROM profiles WHERE profiles.user_id = ratings.user_id AND role = 'bot')"


class Change(NamedTuple):
    before: int
    after: int


class LadderEntry(NamedTuple):
    user_id: str
    name: str
    rating: Rating
    games: int
    real_name: str | None
    is_bot: bool


def rate(dialect: Dialect, white_scores: Mapping[int, float]) -> Transaction[None]:
    """Rate these games, each as a period of its own. One whose player has been removed changes nothing."""
    numbers = sorted(white_scores)
    seats = yield Sql(
        f"SELECT game, user_id FROM seats WHERE game IN {marks(len(numbers))} ORDER BY game, side", numbers
    )
    players: defaultdict[int, list[str]] = defaultdict(list)
    for game, user_id in seats:
        players[game].append(user_id)
    pairs = {game: ids for game, ids in players.items() if len(ids) == 2}
    ids = sorted({user_id for pair in pairs.values() for user_id in pair})
    if not ids:
        return
    yield from start_ratings(dialect, dict.fromkeys(ids, Rating()))
    ratings = yield from read_ratings(ids, for_update(dialect))
    bases: list[Sequence[int]] = []
    for game, pair in pairs.items():
        before = [ratings[user_id] for user_id in pair]
        for side, user_id in enumerate(pair):
            own, stored = before[side], stored_rating(after_game(before, side, white_scores[game]))
            bases.append((game, side, *stored_rating(own), stored[0] - stored_rating(own)[0]))
            ratings[user_id] = loaded_rating(stored)
            yield Write(
                "UPDATE ratings SET rating = ?, deviation = ?, volatility = ?, games = games + 1 WHERE user_id = ?",
                (*stored, user_id),
            )
            yield Write(
                "UPDATE seats SET rating_before = ?, rating_after = ? WHERE game = ? AND user_id = ?",
                (round(own.rating), round(ratings[user_id].rating), game, user_id),
            )
    yield from insert(WRITE_BASES, bases)


def after_game(before: Sequence[Rating], side: int, white_score: float) -> Rating:
    return after_period(before[side], [(before[1 - side], 1 - white_score if side else white_score)])


def start_ratings(dialect: Dialect, ratings: Mapping[str, Rating]) -> Transaction[None]:
    """For those of these ids that have none yet."""
    rows: list[Sequence[Value]] = [(user_id, *stored_rating(ratings[user_id]), 0) for user_id in sorted(ratings)]
    head = "INSERT INTO ratings (user_id, rating, deviation, volatility, games)"
    yield from insert(head, rows, keep_existing(dialect, "games"))


class RatingDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def changes(self, game: int) -> dict[int, Change]:
        """What a game did to its players' ratings, by side."""
        text = "SELECT side, rating_before, rating_after FROM seats WHERE game = ? AND rating_after IS NOT NULL"
        return {side: Change(*change) for side, *change in await self._database.read(lambda: query(text, game))}

    async def top(
        self, most: int, *, skip: int = 0, group_key: str | None = None, bots: bool = True
    ) -> list[LadderEntry]:
        members = "" if group_key is None else "AND user_id IN (SELECT user_id FROM memberships WHERE group_key = ?)"
        which = f"{_which(bots)} {members} ORDER BY rating DESC, user_id DESC LIMIT ? OFFSET ?"
        return await self._entries(which, *filter(None, [group_key]), most, skip)

    async def place_of(self, user_id: str, *, bots: bool = True) -> tuple[int, LadderEntry] | None:
        if not (entries := await self._entries(f"{_which(bots)} AND user_id = ?", user_id)):
            return None
        text = f"SELECT COUNT(*) FROM ratings WHERE {_which(bots)} AND rating > ?"
        [(above,)] = await self._database.read(lambda: query(text, stored_rating(entries[0].rating)[0]))
        return above + 1, entries[0]

    async def _entries(self, which: str, *values: Value) -> list[LadderEntry]:
        text = (
            "SELECT id, name, rating, deviation, volatility, games,"
            f" (SELECT real_name FROM profiles WHERE profiles.user_id = id), {_IS_BOT}"
            f" FROM ratings JOIN users ON id = user_id WHERE {which}"
        )
        rows = await self._database.read(lambda: query(text, *values))
        return [LadderEntry(row[0], row[1], loaded_rating(row[2:5]), row[5], row[6], bool(row[7])) for row in rows]


def _which(bots: bool) -> str:
    return "1 = 1" if bots else f"NOT {_IS_BOT}"


def read_ratings(user_ids: Sequence[str], lock: str) -> Transaction[dict[str, Rating]]:
    text = f"SELECT user_id, rating, deviation, volatility FROM ratings WHERE user_id IN {marks(len(user_ids))}{lock}"
    return {user_id: loaded_rating(rating) for user_id, *rating in (yield Sql(text, user_ids))}


def stored_rating(rating: Rating) -> list[int]:
    return [round(value * UNIT) for value in rating]


def loaded_rating(stored: Sequence[int]) -> Rating:
    return Rating(*(value / UNIT for value in stored))
