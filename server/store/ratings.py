"""The DAO for ratings. They change only in the transaction that stores a game's last step, and so exactly once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Sql, Transaction, Value, insert, marks, query
from server.store.dialects import for_update, keep_existing
from server.store.glicko import Rating, after_period

# Stored as whole billionths, which both stores hold exactly.
_UNIT = 10**9


class Change(NamedTuple):
    before: int
    after: int


class LadderEntry(NamedTuple):
    user_id: str
    name: str
    rating: Rating
    games: int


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
    first: list[tuple[Value, ...]] = [(user_id, *_stored(Rating()), 0) for user_id in ids]
    head = "INSERT INTO ratings (user_id, rating, deviation, volatility, games)"
    yield from insert(head, first, keep_existing(dialect, "games"))
    ratings = yield from _read(ids, for_update(dialect))
    for game, (white, black) in pairs.items():
        score, whites, blacks = white_scores[game], ratings[white], ratings[black]
        for user_id, own, other, points in ((white, whites, blacks, score), (black, blacks, whites, 1 - score)):
            stored = _stored(after_period(own, [(other, points)]))
            ratings[user_id] = _loaded(stored)
            yield Sql(
                "UPDATE ratings SET rating = ?, deviation = ?, volatility = ?, games = games + 1 WHERE user_id = ?",
                (*stored, user_id),
            )
            yield Sql(
                "UPDATE seats SET rating_before = ?, rating_after = ? WHERE game = ? AND user_id = ?",
                (round(own.rating), round(ratings[user_id].rating), game, user_id),
            )


class RatingDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, user_ids: Sequence[str]) -> list[Rating]:
        found = await self._database.read(partial(_read, user_ids, ""))
        return [found.get(user_id, Rating()) for user_id in user_ids]

    async def changes(self, game: int) -> dict[int, Change]:
        """What a game did to its players' ratings, by side."""
        text = "SELECT side, rating_before, rating_after FROM seats WHERE game = ? AND rating_after IS NOT NULL"
        return {side: Change(*change) for side, *change in await self._database.read(lambda: query(text, game))}

    async def top(self, most: int) -> list[LadderEntry]:
        return await self._entries("ORDER BY rating DESC, user_id DESC LIMIT ?", most)

    async def place_of(self, user_id: str) -> tuple[int, LadderEntry] | None:
        if not (entries := await self._entries("WHERE user_id = ?", user_id)):
            return None
        text = "SELECT COUNT(*) FROM ratings WHERE rating > ?"
        [(above,)] = await self._database.read(lambda: query(text, _stored(entries[0].rating)[0]))
        return above + 1, entries[0]

    async def _entries(self, which: str, value: int | str) -> list[LadderEntry]:
        text = f"SELECT id, name, rating, deviation, volatility, games FROM ratings JOIN users ON id = user_id {which}"
        rows = await self._database.read(lambda: query(text, value))
        return [LadderEntry(user_id, name, _loaded(rating), games) for user_id, name, *rating, games in rows]


def _read(user_ids: Sequence[str], lock: str) -> Transaction[dict[str, Rating]]:
    text = f"SELECT user_id, rating, deviation, volatility FROM ratings WHERE user_id IN {marks(len(user_ids))}{lock}"
    return {user_id: _loaded(rating) for user_id, *rating in (yield Sql(text, user_ids))}


def _stored(rating: Rating) -> list[int]:
    return [round(value * _UNIT) for value in rating]


def _loaded(stored: Sequence[int]) -> Rating:
    return Rating(*(value / _UNIT for value in stored))
