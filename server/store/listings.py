"""The DAO for lists of games: a user's own, those that a search finds, and those that anyone may watch."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from infra.database import Database, Dialect
from infra.fair_share import FairShare
from infra.sql import Sql, Transaction, marks, query
from server.store.dialects import of_last_step, seats_by_user
from server.store.pauses import PAUSE, pause_of
from server.store.search import DATE_TAG, HAS_DATE_TAG, IS_IMPORTED, Search, conditions, read_slice


class ListedGame(NamedTuple):
    number: int
    kind: str
    title: str
    name: str | None
    steps: int | None  # None between two, where offers are stored among the steps but not counted
    started_ms: int
    result: str | None
    my_turn: bool | None  # None unless it is an unfinished game between two
    paused: str | None  # the reason
    players: Sequence[str]
    side: int | None
    setup: Mapping[str, Any] | None  # None if it was imported: that holds all of its annotations
    date_tag: str | None  # of an imported game, if it gives at least the year

    @property
    def outcome_and_reason(self) -> tuple[str, str] | None:
        """A result is stored as the two, with a space between."""
        return self.result.partition(" ")[::2] if self.result else None


class Players(NamedTuple):
    number: int  # of their game
    names: Sequence[str]


class RunningGame(NamedTuple):
    number: int
    kind: str
    title: str
    paused: str | None
    players: Sequence[str]
    setup: Mapping[str, Any]


class ListingDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        # All searches together hold one connection, a slice at a time, so that the others stay free for play.
        self._searching = FairShare(places=1)

    async def newest(self, user_id: str, *, finished_too: bool, before: int, most: int) -> list[ListedGame]:
        """The user's games with a number under `before`, newest first."""
        return await self._database.read(
            partial(_read_newest, self._database.dialect, user_id, finished_too, before, most)
        )

    async def search(self, user_id: str, search: Search, *, before: int, most: int) -> list[ListedGame]:
        """As `newest`, of the games that match, finished or not."""
        dialect, found = self._database.dialect, set[int]()
        wanted = conditions(dialect, user_id, search)
        for finished in (0, 1):  # in this order, a game that ends meanwhile is found twice rather than never
            under: int | None = before
            missing = most
            while under is not None and missing:
                async with self._searching.place(user_id):
                    read = partial(read_slice, dialect, user_id, finished, wanted, under, missing)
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

    async def running_among(self, games: Sequence[int]) -> list[RunningGame]:
        """Newest first."""
        return await self._database.read(partial(_read_running, games)) if games else []


def _read_newest(
    dialect: Dialect, user_id: str, finished_too: bool, before: int, most: int
) -> Transaction[list[ListedGame]]:
    games: list[ListedGame] = []
    # The page is cut before the joins, or MySQL may join every game first and sort them afterwards.
    page = (
        f"SELECT game, name, side FROM {seats_by_user(dialect)}"
        " WHERE user_id = ? AND finished = ? AND game < ? ORDER BY game DESC LIMIT ?"
    )
    # Two walks down the index, where one query would sort all of the user's games.
    for finished in (0, 1) if finished_too else (0,):
        games += yield from _read_listed(Sql(page, (user_id, finished, before, most)))
    return _newest_first(games)[:most]


def _newest_first(games: Sequence[ListedGame]) -> list[ListedGame]:
    """Each once, as it was last read."""
    return sorted({game.number: game for game in games}.values(), key=lambda game: -game.number)


def _read_listed(seats: Sql) -> Transaction[list[ListedGame]]:
    rows = yield Sql(
        f"SELECT games.number, kind, title, name, started_ms, result, players, side,"
        f" CASE WHEN matches.game IS NULL THEN COALESCE({of_last_step('number', 'page.game')}, 0) END,"
        f" CASE WHEN matches.finished = 0 THEN COALESCE({of_last_step('turn', 'page.game')}, first_turn) END,"
        f" CASE WHEN matches.finished = 0 THEN {PAUSE} END,"
        f" CASE WHEN NOT {IS_IMPORTED} THEN setup END, CASE WHEN {HAS_DATE_TAG} THEN {DATE_TAG} END"
        f" FROM ({seats.text}) AS page"
        " JOIN games ON games.number = page.game LEFT JOIN matches ON matches.game = page.game",
        seats.values,
    )
    games = []
    for number, kind, title, name, started_ms, result, players, side, steps, turn, pause, text, date_tag in rows:
        my_turn, setup = None if turn is None else side == turn, parsed(text)
        games.append(
            ListedGame(
                number, kind, title, name, steps, started_ms, result, my_turn, pause_of(pause, setup or {}),
                parsed(players) or (), side, setup, date_tag,
            )
        )  # fmt: skip
    return games


def _read_running(numbers: Sequence[int]) -> Transaction[list[RunningGame]]:
    rows = yield Sql(
        f"SELECT number, kind, title, {PAUSE}, players, setup FROM games"
        f" WHERE number IN {marks(len(numbers))} ORDER BY number DESC",
        numbers,
    )
    games = []
    for number, kind, title, pause, players, text in rows:
        setup = parsed(text) or {}
        games.append(RunningGame(number, kind, title, pause_of(pause, setup), parsed(players) or (), setup))
    return games


def parsed(text: str | None) -> Any:
    """A damaged game must not take the whole list with it."""
    try:
        return None if text is None else json.loads(text)
    except ValueError:
        return {}
