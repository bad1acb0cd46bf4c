"""The DAO for a player's games against others, which anyone may see, and against the computer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct

from infra.database import Database, Dialect
from infra.fair_share import FairShare
from infra.sql import Sql, Transaction
from server.store.dialects import seats_by_user
from server.store.game_facts import JOIN_FACTS, SUMMARY, Summary, parsed, summary_of
from server.store.paging import upper_bound
from server.store.ratings import Change

MOST_RATINGS = 500

_MATCH = "(SELECT 1 FROM matches WHERE matches.game = seats.game)"
_AGAINST_OTHERS = f"side IS NOT NULL AND {_MATCH} IS NOT NULL"
_AGAINST_THE_COMPUTER = f"side IS NOT NULL AND {_MATCH} IS NULL"


class Tally(Struct):
    won: int
    drawn: int
    lost: int


class PlayedGame(NamedTuple):
    game: Summary
    side: int
    change: Change | None


class RatedGame(NamedTuple):
    number: int
    started_ms: int
    gain: int


class Results(NamedTuple):
    tally: Tally
    rated: Sequence[RatedGame]  # the last MOST_RATINGS, newest first


class History(NamedTuple):
    tally: Tally
    rated: Sequence[RatedGame]
    games: Sequence[PlayedGame]  # a page, newest first


class Selection(NamedTuple):
    """A game must meet all that is given."""

    started_ms: range
    finished: Sequence[bool]  # either will do
    opponent: str | None
    side: int | None
    analysed: bool | None
    oldest_first: bool


class PlayerGameDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = FairShare(places=1)  # a long history is counted whole, so all of these share one connection

    async def history(self, user_id: str, asker: str, *, before: int, most: int) -> History:
        async with self._reading.place(asker):
            return await self._database.read(partial(_read_history, self._database.dialect, user_id, before, most))

    async def results(self, user_id: str, asker: str) -> Results:
        async with self._reading.place(asker):
            return await self._database.read(partial(_read_results, self._database.dialect, user_id))

    async def against_the_computer(self, user_id: str, asker: str, *, before: int, most: int) -> list[PlayedGame]:
        own = _own(self._database.dialect, _AGAINST_THE_COMPUTER)
        async with self._reading.place(asker):
            return await self._database.read(partial(_read_page, own, user_id, before, most))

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


def _own(dialect: Dialect, opponents: str) -> str:
    return f"FROM {seats_by_user(dialect)} WHERE user_id = ? AND finished = ? AND {opponents}"


def _read_history(dialect: Dialect, user_id: str, before: int, most: int) -> Transaction[History]:
    results = yield from _read_results(dialect, user_id)
    return History(*results, (yield from _read_page(_own(dialect, _AGAINST_OTHERS), user_id, before, most)))


def _read_results(dialect: Dialect, user_id: str) -> Transaction[Results]:
    own = _own(dialect, _AGAINST_OTHERS)
    outcome = "(SELECT outcome FROM game_facts WHERE game_facts.game = seats.game)"
    rows = yield Sql(f"SELECT side, {outcome} AS ended, COUNT(*) {own} GROUP BY side, ended", (user_id, 1))
    counts = Counter({(side, ended): count for side, ended, count in rows})
    won, lost = counts[0, "1-0"] + counts[1, "0-1"], counts[0, "0-1"] + counts[1, "1-0"]
    rated = yield Sql(
        f"SELECT game, (SELECT started_ms FROM games WHERE number = game), rating_after - rating_before {own}"
        " AND rating_after IS NOT NULL ORDER BY game DESC LIMIT ?",
        (user_id, 1, MOST_RATINGS),
    )
    return Results(Tally(won, counts[0, "1/2-1/2"] + counts[1, "1/2-1/2"], lost), [*map(RatedGame._make, rated)])


def _read_page(own: str, user_id: str, before: int, most: int) -> Transaction[list[PlayedGame]]:
    games = {}
    for finished in (0, 1):
        page = f"SELECT game, side, rating_before, rating_after {own} AND game < ? ORDER BY game DESC LIMIT ?"
        for side, rating_before, rating_after, *summary in (
            yield Sql(
                f"SELECT side, rating_before, rating_after, {SUMMARY}"
                f" FROM ({page}) AS page JOIN games ON number = page.game {JOIN_FACTS}",
                (user_id, finished, before, most),
            )
        ):
            game, change = summary_of(summary), None if rating_after is None else Change(rating_before, rating_after)
            games[game.number] = PlayedGame(game, side, change)
    return [games[number] for number in sorted(games, reverse=True)[:most]]
