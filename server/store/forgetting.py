"""The DAO for forgettings. Each has a row from when it is asked for until the child's name is nowhere else."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import Sql, Transaction, Write, insert, marks, query
from infra.sqlite import SqliteFile
from server.store.audit import Deed, LogEntry, write_log
from server.store.game_facts import parsed
from server.store.numbers import reserve
from server.store.paging import BEYOND_EVERY_NUMBER
from server.store.removal import remove_user
from server.store.scores import rename_entrant
from server.store.users import NOTE_ACCOUNT_CHANGE, NOTE_UNANNOUNCED_CHANGE, User

LABEL = "Former pupil"  # with a number. No id has a space

_ROWS_A_READ = 1000
_LARGEST_SMALL = 32 * 2**20  # it is rebuilt well within the time that a write may wait
_LAST = "name = 'last forgetting'"


class Forgetting(NamedTuple):
    label: str
    id: str
    real_name: str | None
    user_id: str | None  # while they have their account
    # An id can change hands. A game in which it names a player who has no seat is theirs if it began within these.
    since_ms: int
    until_ms: int
    was_removed: int  # 1 if that was done before


class Standing(NamedTuple):
    last_ended_ms: int  # it grows with each, whichever server or shell ended it. 0 before the first
    is_under_way: bool


class ForgettingDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    def write(self, present: Sequence[User], removed: Sequence[User], by: str | None) -> Transaction[None]:
        """The statements that begin them. `removed` means whoever had those ids before. `by` is for the log."""
        yield NOTE_ACCOUNT_CHANGE  # whose lock makes a second request find the rows of the first
        begun = {*(yield Sql("SELECT id, was_removed FROM forgettings WHERE was_removed = 1 OR user_id IS NOT NULL"))}
        wanted = [*((user.id, 0) for user in present), *((user.id, 1) for user in removed)]
        if not (wanted := [each for each in wanted if each not in begun]):
            return
        accounts = yield Sql(
            "SELECT id, real_name, created_ms FROM users LEFT JOIN profiles ON user_id = id"
            f" WHERE id IN {marks(len(wanted))}",
            [user_id for user_id, _ in wanted],
        )
        holders, rows = {user_id: rest for user_id, *rest in accounts}, []
        for label, (user_id, was_removed) in zip((yield from _new_labels(len(wanted))), wanted, strict=True):
            real_name, created_ms = holders.get(user_id, (None, BEYOND_EVERY_NUMBER))
            theirs = (
                (None, None, 0, created_ms) if was_removed else (real_name, user_id, created_ms, BEYOND_EVERY_NUMBER)
            )
            rows.append(Forgetting._make((label, user_id, *theirs, was_removed)))
        yield from insert(f"INSERT INTO forgettings ({', '.join(Forgetting._fields)})", rows)
        if by:
            yield from write_log([LogEntry(by, Deed.FORGET, row.user_id, detail=row.label) for row in rows])

    async def begin_for_removed(self, removed: Sequence[User], by: str | None) -> None:
        await self._database.write(partial(self.write, (), removed, by))

    async def unfinished(self) -> list[Forgetting]:
        text = f"SELECT {', '.join(Forgetting._fields)} FROM forgettings ORDER BY id, label"
        return [*map(Forgetting._make, await self._database.read(partial(query, text)))]

    async def remove(self, user_id: str) -> None:
        """As any removal. If another server has been quicker, the id's next owner is left alone."""
        await remove_user(self._database, user_id, only_if_forgotten=True)

    async def end(self, labels: Sequence[str], removed_ids: Collection[str]) -> None:
        """`removed_ids` are spelled as in that table."""

        def write() -> Transaction[None]:
            yield NOTE_ACCOUNT_CHANGE
            yield NOTE_UNANNOUNCED_CHANGE
            for name in removed_ids:
                yield Write("DELETE FROM removed_ids WHERE name = ?", (name,))
            yield Write(f"DELETE FROM forgettings WHERE label IN {marks(len(labels))}", labels)
            text = (
                f"UPDATE counters SET last_used = CASE WHEN last_used < ? THEN ? ELSE last_used + 1 END WHERE {_LAST}"
            )
            yield Write(text, [calendar_ms()] * 2)

        await self._database.write(write)

    async def standing(self) -> Standing:
        text = f"SELECT last_used, EXISTS (SELECT 1 FROM forgettings) FROM counters WHERE {_LAST}"
        [(at_ms, is_under_way)] = await self._database.read(partial(query, text))
        return Standing(at_ms, bool(is_under_way))

    async def wipe_traces(self) -> bool:
        """Those in SQLite's write-ahead log. False if that must be tried again, as during a backup."""
        driver = self._database.driver
        return not isinstance(driver, SqliteFile) or await asyncio.to_thread(driver.empty_the_log)

    async def rebuild_file(self, ended_ms: int, *, if_small: bool) -> bool:
        """Once after each forgetting, if it is SQLite's. All writers wait meanwhile. False if it failed."""
        driver, which = self._database.driver, "name = 'rebuilt' AND last_used <> ?"
        if isinstance(driver, SqliteFile) and not (if_small and driver.size() > _LARGEST_SMALL):
            due = await self._database.read(partial(query, f"SELECT 1 FROM counters WHERE {which}", ended_ms))
            if due:
                if not await asyncio.to_thread(driver.rebuild):
                    return False
                note = partial(query, f"UPDATE counters SET last_used = ? WHERE {which}", ended_ms, ended_ms)
                await self._database.write(note)
        return True

    async def everyones_names(self) -> dict[str, str | None]:
        """Each id with its real name."""
        text = "SELECT id, real_name FROM users LEFT JOIN profiles ON user_id = id WHERE id > ? ORDER BY id LIMIT ?"
        names: dict[str, str | None] = {}
        while rows := await self._database.read(partial(query, text, next(reversed(names), ""), _ROWS_A_READ)):
            names |= {row[0]: row[1] for row in rows}
        return names

    async def unseated_players(self) -> set[str]:
        """The players of games between two who have no seats. Before format 8 a shell's removal left no other trace."""
        names, last = set[str](), 0
        while True:
            rows, last = await self._database.read(partial(_read_unseated, last))
            names |= {name for players, side in rows for name in parsed(players)[1 - side :][:1] if " " not in name}
            if not last:
                return names

    async def removed_entrants(self) -> set[str]:
        """Their names."""
        text = "SELECT DISTINCT name FROM entrants WHERE user_id IS NULL"
        return {name for (name,) in await self._database.read(partial(query, text))}

    async def relabel_removed_entrants(self, names: Sequence[str], label: str) -> None:
        """An id can have entered one tournament for several children in turn, and then each gets a label."""

        def write() -> Transaction[None]:
            yield NOTE_ACCOUNT_CHANGE
            which = f"user_id IS NULL AND name IN {marks(len(names))}"
            previous = None
            for tournament, entrant in sorted(
                (yield Sql(f"SELECT tournament, number FROM entrants WHERE {which}", names))
            ):
                [own] = (yield from _new_labels(1)) if tournament == previous else [label]
                yield from rename_entrant(tournament, entrant, own)
                previous = tournament

        await self._database.write(write)


def _new_labels(count: int) -> Transaction[list[str]]:
    [numbers] = yield from reserve([count], "forgotten")
    return [f"{LABEL} {number}" for number in numbers]


def _read_unseated(after: int) -> Transaction[tuple[list[tuple[str, int]], int]]:
    """Of the next games, those with one seat: their players and its side. Then where to go on, or 0 at the end."""
    ends = yield Sql(f"SELECT game FROM matches WHERE game > ? ORDER BY game LIMIT 1 OFFSET {_ROWS_A_READ}", (after,))
    rows = yield Sql(
        "SELECT (SELECT players FROM games WHERE number = seats.game), MIN(side) FROM seats"
        " WHERE game IN (SELECT game FROM matches WHERE game > ? AND game <= ?) GROUP BY game HAVING COUNT(*) = 1",
        (after, ends[0][0] if ends else BEYOND_EVERY_NUMBER),
    )
    return [(players, side) for players, side in rows if parsed(players)], ends[0][0] if ends else 0
