"""The DAO for searches of pupils' games for mistakes: which games each has yet to go through, and how it ended."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Value, Write, insert, marks, query
from server.store.dialects import for_update, seats_by_user
from server.store.numbers import reserve
from server.store.paging import batched
from server.store.users import Role

T = TypeVar("T")

_SEATS_LOOKED_AT = 200  # of each pupil, the newest. Most may be of other games
_PUPILS_A_READ = 10
_WAITING = "(SELECT COUNT(DISTINCT game) FROM mistake_sources WHERE search = number AND found IS NULL)"


class Source(NamedTuple):
    """One pupil's side of one game."""

    game: int
    user_id: str
    side: int


class Search(NamedTuple):
    number: int
    user_id: str
    name: str  # of the pack
    games: int
    waiting: int  # of those
    ended_ms: int | None
    size: int
    has_no_room: bool


class MistakeDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def pupils(self) -> list[str]:
        """The members of all classes, less staff."""
        text = (
            "SELECT DISTINCT memberships.user_id FROM memberships LEFT JOIN profiles USING (user_id)"
            " WHERE COALESCE(role, ?) = ?"
        )
        rows = await self._database.read(partial(query, text, Role.PLAYER.value, Role.PLAYER.value))
        return [user_id for (user_id,) in rows]

    async def recent_games(self, user_ids: Sequence[str], since_ms: int, most: int) -> list[list[Source]]:
        """For each of them, their finished games of standard chess against someone or the computer, newest first."""
        text = (
            f"SELECT newest.game, user_id, side FROM (SELECT game, user_id, side FROM"
            f" {seats_by_user(self._database.dialect)} WHERE user_id = ? AND finished = 1 ORDER BY game DESC LIMIT ?)"
            " AS newest JOIN games ON number = newest.game JOIN game_facts ON game_facts.game = newest.game"
            " WHERE side IS NOT NULL AND kind = 'chess' AND variant = 'standard'"
            " AND COALESCE(ended_ms, started_ms) >= ? ORDER BY newest.game DESC LIMIT ?"
        )

        def read(some: Sequence[str]) -> Transaction[list[list[Source]]]:
            found = []
            for user_id in some:
                found.append([*map(Source._make, (yield Sql(text, (user_id, _SEATS_LOOKED_AT, since_ms, most))))])
            return found

        batches = batched(user_ids, _PUPILS_A_READ)
        return [own for some in batches for own in await self._database.read(partial(read, some))]

    async def add(
        self, user_id: str, name: str, sources: Sequence[Source], objection: Callable[[Sequence[Search]], T | None]
    ) -> T | int:
        """Returns how many of the games are still there, or else the objection.

        That is asked for with the user's running searches, while nobody else can add one. Their ended ones go.
        """
        lock, wanted = for_update(self._database.dialect), {(each.game, each.user_id) for each in sources}
        games = sorted({game for game, _ in wanted})

        def write() -> Transaction[T | int]:
            [[number]] = yield from reserve([1], "mistake searches")
            running = yield from _select("user_id = ? AND ended_ms IS NULL", user_id)
            if (objected := objection(running)) is not None:
                return objected
            seats = f"SELECT game, user_id FROM seats WHERE game IN {marks(len(games))}{lock}"
            rows = [(number, *seat) for seat in ((yield Sql(seats, games)) if games else ()) if tuple(seat) in wanted]
            yield Write("DELETE FROM mistake_searches WHERE user_id = ? AND is_told = 1", (user_id,))
            search = number, user_id, name, len({game for _, game, _ in rows})
            yield from insert("INSERT INTO mistake_searches (number, user_id, name, games)", [search])
            yield from insert("INSERT INTO mistake_sources (search, game, user_id)", rows)
            return search[-1]

        return await self._commits.run(write)

    async def of(self, user_id: str) -> list[Search]:
        return await self._database.read(partial(_select, "user_id = ?", user_id))

    async def cancel(self, number: int) -> bool:
        """False if it is too late."""
        return await self._write_if(number, "puzzles IS NULL AND ended_ms IS NULL", "DELETE FROM mistake_searches")

    async def drop(self, number: int) -> None:
        await self._commits.run(partial(query, "DELETE FROM mistake_searches WHERE number = ?", number))

    async def forget_ended(self, user_id: str) -> None:
        text = "DELETE FROM mistake_searches WHERE user_id = ? AND ended_ms IS NOT NULL"
        await self._commits.run(partial(query, text, user_id))

    async def running(self) -> list[Search]:
        return await self._database.read(partial(_select, "ended_ms IS NULL"))

    async def hold(self, server: int, for_ms: int) -> list[Search]:
        """The running searches that the server held already, and those that no other holds any more."""

        def write() -> Transaction[list[Search]]:
            now_ms = calendar_ms()
            yield Write(
                "UPDATE mistake_searches SET held_by = ?, held_until_ms = ?"
                " WHERE ended_ms IS NULL AND (held_by = ? OR held_until_ms <= ?)",
                (server, now_ms + for_ms, server, now_ms),
            )
            return (yield from _select("ended_ms IS NULL AND held_by = ?", server))

        return await self._commits.run(write)

    async def next_source(self, number: int) -> Source | None:
        text = (
            "SELECT game, user_id, side FROM mistake_sources JOIN seats USING (game, user_id)"
            " WHERE search = ? AND found IS NULL ORDER BY game DESC, user_id DESC LIMIT 1"
        )
        return next(map(Source._make, await self._database.read(partial(query, text, number))), None)

    async def note_found(self, number: int, source: Source, found: str) -> None:
        text = "UPDATE mistake_sources SET found = ? WHERE search = ? AND game = ? AND user_id = ?"
        await self._commits.run(partial(query, text, found, number, source.game, source.user_id), len(found))

    async def findings(self, number: int) -> dict[str, list[str]]:
        """By pupil, but for any who is being forgotten."""
        text = (
            "SELECT user_id, found FROM mistake_sources WHERE search = ? AND found IS NOT NULL"
            " AND user_id NOT IN (SELECT user_id FROM forgettings) ORDER BY user_id, game"
        )
        found: dict[str, list[str]] = {}
        for user_id, each in await self._database.read(partial(query, text, number)):
            found.setdefault(user_id, []).append(each)
        return found

    async def settle(self, number: int, puzzles: Sequence[str]) -> list[str] | None:
        """The pack's puzzles, which are those of the first call. None if the search is cancelled, or has ended."""
        body = json.dumps(puzzles)

        def write() -> Transaction[list[str] | None]:
            this = "WHERE number = ? AND ended_ms IS NULL"
            yield Write(f"UPDATE mistake_searches SET puzzles = COALESCE(puzzles, ?) {this}", (body, number))
            yield Write("DELETE FROM mistake_sources WHERE search = ?", (number,))
            rows = yield Sql(f"SELECT puzzles FROM mistake_searches {this}", (number,))
            return json.loads(rows[0][0]) if rows else None

        return await self._commits.run(write, len(body))

    async def end(self, number: int, name: str, size: int, has_no_room: bool) -> None:
        text = (
            "UPDATE mistake_searches SET ended_ms = ?, name = ?, size = ?, has_no_room = ?, puzzles = NULL"
            " WHERE number = ? AND ended_ms IS NULL"
        )
        await self._commits.run(partial(query, text, calendar_ms(), name, size, int(has_no_room), number))

    async def untold(self, user_id: str) -> list[Search]:
        return await self._database.read(
            partial(_select, "user_id = ? AND ended_ms IS NOT NULL AND is_told = 0", user_id)
        )

    async def note_told(self, number: int) -> bool:
        """True for only one caller."""
        return await self._write_if(number, "is_told = 0", "UPDATE mistake_searches SET is_told = 1")

    async def _write_if(self, number: int, condition: str, change: str) -> bool:
        this, lock = f"WHERE number = ? AND {condition}", for_update(self._database.dialect)

        def write() -> Transaction[bool]:
            rows = yield Sql(f"SELECT 1 FROM mistake_searches {this}{lock}", (number,))
            yield Write(f"{change} {this}", (number,))
            return bool(rows)

        return await self._commits.run(write)


def _select(condition: str, *values: Value) -> Transaction[list[Search]]:
    columns = f"number, user_id, name, games, {_WAITING}, ended_ms, size, has_no_room"
    rows = yield Sql(f"SELECT {columns} FROM mistake_searches WHERE {condition} ORDER BY number", values)
    return [Search._make((*row[:-1], bool(row[-1]))) for row in rows]
