"""The DAO for what anyone may see of a player's games against others."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.fair_share import FairShare
from infra.sql import Sql, Transaction, query
from server.store.dialects import seats_by_user
from server.store.ratings import Change

MOST_RATINGS = 500

_AGAINST_OTHERS = "side IS NOT NULL AND (SELECT 1 FROM matches WHERE matches.game = seats.game) IS NOT NULL"


class Record(NamedTuple):
    won: int
    drawn: int
    lost: int


class PlayedGame(NamedTuple):
    number: int
    kind: str
    title: str
    players: Sequence[str]
    side: int
    started_ms: int
    outcome: str | None
    change: Change | None


class RatedGame(NamedTuple):
    number: int
    started_ms: int
    gain: int


class Career(NamedTuple):
    record: Record
    rated: Sequence[RatedGame]  # the last MOST_RATINGS, newest first
    games: Sequence[PlayedGame]  # a page, newest first


class CareerDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = FairShare(places=1)  # a long career is read whole, so all of these share one connection

    async def of(self, user_id: str, asker: str, *, before: int, most: int) -> Career:
        async with self._reading.place(asker):
            return await self._database.read(partial(_read_career, self._database.dialect, user_id, before, most))

    async def finished(self, user_id: str, started_ms: range, *, before: int, most: int) -> list[int]:
        """The numbers of those begun within that time, newest first."""
        text = (
            f"SELECT game FROM {seats_by_user(self._database.dialect)} WHERE user_id = ? AND finished = 1 AND game < ?"
            f" AND {_AGAINST_OTHERS} AND (SELECT started_ms FROM games WHERE number = game) BETWEEN ? AND ?"
            " ORDER BY game DESC LIMIT ?"
        )
        read = partial(query, text, user_id, before, started_ms.start, started_ms.stop - 1, most)
        return [game for (game,) in await self._database.read(read)]


def _read_career(dialect: Dialect, user_id: str, before: int, most: int) -> Transaction[Career]:
    own = f"FROM {seats_by_user(dialect)} WHERE user_id = ? AND finished = ? AND {_AGAINST_OTHERS}"
    outcome = "(SELECT SUBSTR(result, 1, 3) FROM games WHERE number = game)"
    counts: Counter[tuple[int, str]] = Counter()
    for side, start, count in (
        yield Sql(f"SELECT side, {outcome} AS outcome, COUNT(*) {own} GROUP BY side, outcome", (user_id, 1))
    ):
        counts[side, start] = count
    won, lost = counts[0, "1-0"] + counts[1, "0-1"], counts[0, "0-1"] + counts[1, "1-0"]
    rated = yield Sql(
        f"SELECT game, (SELECT started_ms FROM games WHERE number = game), rating_after - rating_before {own}"
        " AND rating_after IS NOT NULL ORDER BY game DESC LIMIT ?",
        (user_id, 1, MOST_RATINGS),
    )
    games = {}
    for finished in (0, 1):
        page = f"SELECT game, side, rating_before, rating_after {own} AND game < ? ORDER BY game DESC LIMIT ?"
        for number, kind, title, players, side, started_ms, result, *ratings in (
            yield Sql(
                "SELECT number, kind, title, players, side, started_ms, result, rating_before, rating_after"
                f" FROM ({page}) AS page JOIN games ON number = page.game",
                (user_id, finished, before, most),
            )
        ):
            change, outcome = None if ratings[1] is None else Change(*ratings), result and result.partition(" ")[0]
            games[number] = PlayedGame(number, kind, title, json.loads(players), side, started_ms, outcome, change)
    newest = [games[number] for number in sorted(games, reverse=True)[:most]]
    return Career(Record(won, counts[0, "1/2"] + counts[1, "1/2"], lost), [*map(RatedGame._make, rated)], newest)
