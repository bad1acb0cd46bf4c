"""The DAO for unfinished games between two: who sits at which, and whether it stands still."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Conflict, Sql, Transaction, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import for_update, of_last_step, seats_by_user
from server.store.paging import batched
from server.store.pauses import PAUSE, has_clock, pause_of

_A_READ = 200


class OpenMatch(NamedTuple):
    number: int
    kind: str
    players: Sequence[str]  # their names
    has_clock: bool
    paused: str | None
    active_ms: int  # of its last step, or its start

    @property
    def binds(self) -> bool:
        """Whether its players are not free for another game."""
        return self.has_clock and not self.paused


class OpenMatchDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def numbers(self, user_ids: Sequence[str] | None, most: int = 2**31) -> list[int]:
        """Those of these users, or of anyone. Newest first."""
        if user_ids is not None:
            return sorted({game for _, game in await self._seats(user_ids)}, reverse=True)[:most]
        text = "SELECT game FROM matches WHERE finished = 0 ORDER BY game DESC LIMIT ?"
        return [game for (game,) in await self._database.read(lambda: query(text, most))]

    async def paused(self) -> set[int]:
        """The games that an organiser has paused."""
        return {game for (game,) in await self._database.read(lambda: query("SELECT game FROM pauses"))}

    async def of(self, user_ids: Sequence[str]) -> dict[str, list[OpenMatch]]:
        """By user id, newest first."""
        seats = await self._seats(user_ids)
        numbers, matches = sorted({game for _, game in seats}), dict[int, OpenMatch]()
        for some in batched(numbers, _A_READ):
            matches |= await self._database.read(partial(_read_matches, some))
        found: dict[str, list[OpenMatch]] = {user_id: [] for user_id in user_ids}
        for user_id, game in sorted(seats, reverse=True):
            if game in matches:
                found[user_id].append(matches[game])
        return found

    def reserve_players(
        self, user_ids: Sequence[str], known: Collection[int], log: Sequence[LogEntry] = ()
    ) -> Transaction[None]:
        """To go before new games. Raises `Conflict` if one of the users has an open match besides the known."""
        dialect = self._database.dialect
        yield Sql(f"SELECT 1 FROM users WHERE id IN {marks(len(user_ids))}{for_update(dialect)}", user_ids)
        if any(game not in known for _, game in (yield from _read_seats(dialect, user_ids))):
            raise Conflict("a player has just begun another game")
        yield from write_log(log)

    async def _seats(self, user_ids: Sequence[str]) -> list[tuple[str, int]]:
        seats: list[tuple[str, int]] = []
        for some in batched(user_ids, _A_READ):
            seats += await self._database.read(partial(_read_seats, self._database.dialect, some))
        return seats


def _read_seats(dialect: Dialect, user_ids: Sequence[str]) -> Transaction[Sequence[tuple[str, int]]]:
    text = (
        f"SELECT user_id, game FROM {seats_by_user(dialect)} WHERE user_id IN {marks(len(user_ids))} AND finished = 0"
        " AND (SELECT 1 FROM matches WHERE matches.game = seats.game) IS NOT NULL"
    )
    return (yield Sql(text, user_ids))


def _read_matches(numbers: Sequence[int]) -> Transaction[dict[int, OpenMatch]]:
    rows = yield Sql(
        f"SELECT number, kind, players, setup, {PAUSE}, COALESCE({of_last_step('at_ms', 'games.number')}, started_ms)"
        f" FROM games WHERE number IN {marks(len(numbers))} AND result IS NULL",
        numbers,
    )
    matches = {}
    for number, kind, players, text, pause, active_ms in rows:
        try:
            setup, names = json.loads(text), json.loads(players)
        except ValueError:  # it is damaged, and so binds nobody
            setup, names = {}, []
        matches[number] = OpenMatch(number, kind, names, has_clock(setup), pause_of(pause, setup), active_ms)
    return matches
