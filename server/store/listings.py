"""The DAO for lists of games: a user's own, those that a search finds, and those that anyone may watch."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.fair_share import FairShare
from infra.sql import Sql, Transaction, marks, query
from server.store.dialects import of_last_step, seats_by_user
from server.store.game_facts import JOIN_FACTS, SUMMARY, Summary, parsed, summary_of
from server.store.pauses import PAUSE
from server.store.search import Search, conditions, read_slice


class ListedGame(NamedTuple):
    game: Summary
    paused: str | None  # the reason
    name: str | None = None  # this and the rest are only in a user's own list
    side: int | None = None
    steps: int | None = None  # None between two, where offers are stored among the steps but not counted
    my_turn: bool | None = None  # None unless it is an unfinished game between two

    @property
    def number(self) -> int:
        return self.game.number


class Players(NamedTuple):
    number: int  # of their game
    names: Sequence[str]


class ListingDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        # All searches together hold one connection, a slice at a time, so that the others stay free for play.
        self._searching = FairShare(places=1)

    async def newest(self, user_id: str, *, finished: Sequence[bool], before: int, most: int) -> list[ListedGame]:
        """The user's games with a number under `before`, newest first. Either value in `finished` will do."""
        return await self._database.read(partial(_read_newest, self._database.dialect, user_id, finished, before, most))

    async def search(
        self, user_id: str, search: Search, *, finished: Sequence[bool], before: int, most: int
    ) -> list[ListedGame]:
        """As `newest`, of the games that match."""
        dialect, wanted, found = self._database.dialect, conditions(user_id, search), set[int]()
        for each in sorted(finished):  # in this order, a game that ends meanwhile is found twice rather than never
            under: int | None = before
            missing = most
            while under is not None and missing:
                async with self._searching.place(user_id):
                    read = partial(read_slice, dialect, user_id, int(each), wanted, under, missing)
                    numbers, under = await self._database.read(read)
                found.update(numbers)
                missing -= len(numbers)
        if not (newest := sorted(found, reverse=True)[:most]):
            return []
        text = f"SELECT game, name, side FROM seats WHERE user_id = ? AND game IN {marks(len(newest))}"
        return _newest_first(await self._database.read(partial(_read_listed, Sql(text, (user_id, *newest)))))

    async def running_between_two(self, *, before: int, most: int) -> list[Players]:
        """Newest first."""
        text = (
            "SELECT game, (SELECT players FROM games WHERE number = game) FROM matches"
            " WHERE finished = 0 AND game < ? ORDER BY game DESC LIMIT ?"
        )
        rows = await self._database.read(partial(query, text, before, most))
        return [Players(game, parsed(names) or ()) for game, names in rows]

    async def running_among(self, games: Sequence[int]) -> list[ListedGame]:
        """Newest first."""
        text = f"SELECT {PAUSE}, {SUMMARY} FROM games {JOIN_FACTS} WHERE number IN {marks(len(games))}"
        rows = await self._database.read(partial(query, text, *games)) if games else []
        return _newest_first([ListedGame(summary_of(rest), pause) for pause, *rest in rows])


def _read_newest(
    dialect: Dialect, user_id: str, finished: Sequence[bool], before: int, most: int
) -> Transaction[list[ListedGame]]:
    games: list[ListedGame] = []
    # The page is cut before the joins, or MySQL may join every game first and sort them afterwards.
    page = (
        f"SELECT game, name, side FROM {seats_by_user(dialect)}"
        " WHERE user_id = ? AND finished = ? AND game < ? ORDER BY game DESC LIMIT ?"
    )
    # Two walks down the index, where one query would sort all of the user's games.
    for each in sorted(finished):
        games += yield from _read_listed(Sql(page, (user_id, int(each), before, most)))
    return _newest_first(games)[:most]


def _newest_first(games: Sequence[ListedGame]) -> list[ListedGame]:
    """Each once, as it was last read."""
    return sorted({game.number: game for game in games}.values(), key=lambda game: -game.number)


def _read_listed(seats: Sql) -> Transaction[list[ListedGame]]:
    rows = yield Sql(
        "SELECT name, side,"
        f" CASE WHEN matches.game IS NULL THEN COALESCE({of_last_step('number', 'page.game')}, 0) END,"
        f" CASE WHEN matches.finished = 0 THEN COALESCE({of_last_step('turn', 'page.game')}, first_turn) END,"
        f" CASE WHEN matches.finished = 0 THEN {PAUSE} END, {SUMMARY} FROM ({seats.text}) AS page"
        f" JOIN games ON games.number = page.game {JOIN_FACTS} LEFT JOIN matches ON matches.game = page.game",
        seats.values,
    )
    return [
        ListedGame(summary_of(rest), pause, name, side, steps, None if turn is None else side == turn)
        for name, side, steps, turn, pause, *rest in rows
    ]
