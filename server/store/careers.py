"""The DAO for what anyone may see of a player's games against others."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from infra.database import Database, Dialect
from infra.fair_share import FairShare
from infra.sql import Sql, Transaction
from server.store.dialects import seats_by_user
from server.store.listings import parsed
from server.store.paging import upper_bound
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


class Selection(NamedTuple):
    """A game must meet all that is given."""

    started_ms: range
    finished: Sequence[bool]  # either will do
    opponent: str | None
    side: int | None
    analysed: bool | None
    oldest_first: bool


class CareerDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = FairShare(places=1)  # a long career is read whole, so all of these share one connection

    async def of(self, user_id: str, asker: str, *, before: int, most: int) -> Career:
        async with self._reading.place(asker):
            return await self._database.read(partial(_read_career, self._database.dialect, user_id, before, most))

    async def select(
        self, user_id: str, wanted: Selection, last: int | None, most: int
    ) -> list[tuple[int, Mapping[str, Any]]]:
        """The numbers and setups of the games that follow the game `last`."""
        return await self._database.read(partial(_read_selected, self._database.dialect, user_id, wanted, last, most))


def _read_selected(
    dialect: Dialect, user_id: str, wanted: Selection, last: int | None, most: int
) -> Transaction[list[tuple[int, Mapping[str, Any]]]]:
    started_ms = wanted.started_ms
    tests = [
        Sql("game > ?", [last or 0]) if wanted.oldest_first else Sql("game < ?", [upper_bound(last)]),
        Sql(
            "(SELECT started_ms FROM games WHERE number = game) BETWEEN ? AND ?",
            [started_ms.start, started_ms.stop - 1],
        ),
    ]
    if wanted.side is not None:
        tests.append(Sql("side = ?", [wanted.side]))
    if wanted.opponent is not None:
        other = "SELECT other.side FROM seats AS other WHERE other.game = seats.game AND other.user_id = ?"
        tests.append(Sql(f"({other}) <> side", [wanted.opponent]))
    if wanted.analysed is not None:
        count = "SELECT COUNT(*) FROM analyses WHERE analyses.game = seats.game"
        tests.append(Sql(f"({count}) = ?", [int(wanted.analysed)]))
    text = (
        f"SELECT game, (SELECT setup FROM games WHERE number = game) FROM {seats_by_user(dialect)}"
        f" WHERE user_id = ? AND finished = ? AND {_AGAINST_OTHERS} AND {' AND '.join(test.text for test in tests)}"
        f" ORDER BY game {'ASC' if wanted.oldest_first else 'DESC'} LIMIT ?"
    )
    values, setups = [value for test in tests for value in test.values], dict[int, Mapping[str, Any]]()
    for finished in sorted(wanted.finished):  # in this order, a game that ends meanwhile is found twice and not never
        setups |= {game: parsed(setup) for game, setup in (yield Sql(text, (user_id, int(finished), *values, most)))}
    return [(game, setups[game]) for game in sorted(setups, reverse=not wanted.oldest_first)[:most]]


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
