"""The DAO for what running servers share: a heartbeat, who is connected where, and notices to each other.

None of it outlives the servers, and only those with a bus, and so on MySQL, put rows in it.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.dialects import of_last_step, seats_by_user

# The database's own clock, since the servers' may differ.
_NOW_MS = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000"
_DEAD_AFTER_MS = 4000
_NOTICES_A_READ = 500


class Beat(NamedTuple):
    play_ms: int  # time that passed while any server could store a beat
    restarted_ms: int  # when, in play time, a server last started and found no other
    joined: bool  # this server was not listed, or no longer: its visits are to be written afresh
    buried: bool  # another server has died or left


class Visit(NamedTuple):
    """Some connection of a user on one server."""

    game: int  # that it attends, if that has two sides; else 0
    side: int | None


class Head(NamedTuple):
    """What other servers may have changed in a game."""

    stored_steps: int
    sides_elsewhere: frozenset[int]


class ClusterDao:
    def __init__(self, database: Database, commits: GroupCommit, server: int) -> None:
        self._database = database
        self._commits = commits
        self._server = server

    async def join(self, name_if_new: str, gap_ms: int) -> str:
        """Returns a name that all servers of this database share, and no others."""
        return await self._database.run_each(partial(_join, name_if_new, gap_ms))

    async def beat(self, gap_ms: int) -> Beat:
        """In no transaction: a server that froze in one would keep the lock on the row that all of them need."""
        return await self._database.run_each(partial(self._beat, gap_ms))

    async def restart_if_all_slept(self, awake_ms: int, sleep_ms: int) -> None:
        """If play time has not run on through this server's sleep, every clock counts as from before a restart."""
        text = "UPDATE cluster SET play_ms = play_ms + ?, restarted_ms = play_ms WHERE play_ms < ?"
        await self._database.run_each(lambda: query(text, sleep_ms, awake_ms + sleep_ms))

    async def leave(self) -> None:
        await self._database.run_each(lambda: query("UPDATE servers SET seen_ms = 0 WHERE id = ?", self._server))

    async def clear_after_the_dead(self) -> None:
        await self._database.run_each(_clear_after_the_dead)

    async def set_visits(self, visits: Mapping[str, Iterable[Visit]]) -> None:
        """Replace those of these users."""
        await self._commits.submit(self._write_visits, visits)

    async def elsewhere(self, user_ids: Sequence[str]) -> set[str]:
        """Those of these users who are connected to another server."""
        text = f"SELECT user_id FROM visits WHERE server <> ? AND user_id IN {marks(len(user_ids))}"
        return {user_id for (user_id,) in await self._database.read(lambda: query(text, self._server, *user_ids))}

    async def opponents_elsewhere(self, user_id: str) -> dict[int, int]:
        """The user's unfinished games that only the opponent attends, on another server, each with that side."""
        text = (
            f"SELECT seats.game, visits.side FROM {seats_by_user(self._database.dialect)}"
            " JOIN visits ON visits.game = seats.game AND visits.side = 1 - seats.side AND server <> ?"
            " WHERE seats.user_id = ? AND finished = 0"
            " AND NOT EXISTS (SELECT 1 FROM visits AS own WHERE own.game = seats.game AND own.side = seats.side)"
        )
        return {row[0]: row[1] for row in await self._database.read(lambda: query(text, self._server, user_id))}

    async def online(self, most: int) -> tuple[int, Sequence[tuple[str, int | None]]]:
        """How many users are connected anywhere, and the first of them: names, and games being played."""
        return await self._database.read(partial(_read_online, most))

    async def heads(self, games: Sequence[int]) -> dict[int, Head]:
        """A deleted game is missing."""
        text = (
            f"SELECT number, {of_last_step('number', 'games.number')},"
            " (SELECT BIT_OR(1 << side) FROM visits WHERE game = games.number AND server <> ?)"
            f" FROM games WHERE number IN {marks(len(games))}"
        )
        rows = await self._database.read(lambda: query(text, self._server, *games))
        return {
            game: Head(last or 0, frozenset(side for side in (0, 1) if sides >> side & 1)) for game, last, sides in rows
        }

    async def unattended_clocks(self, since_ms: int) -> list[int]:
        """Games whose clock has run since then, and which nobody has in front."""
        text = (
            "SELECT game FROM matches WHERE finished = 0"
            " AND NOT EXISTS (SELECT 1 FROM visits WHERE visits.game = matches.game)"
            f" AND {of_last_step('clock_ms', 'matches.game')} >= ?"
        )
        return [game for (game,) in await self._database.read(lambda: query(text, since_ms))]

    async def send(self, body: str, user_id_or_game: str | int | None) -> Sequence[int]:
        """Leave a notice for each other server that has that user, or that game in front, or with None for all.

        Returns those servers.
        """
        wanted = Sql("SELECT id FROM servers WHERE id <> ?", [self._server])
        if user_id_or_game is not None:
            column = "user_id" if isinstance(user_id_or_game, str) else "game"
            text = f"SELECT DISTINCT server FROM visits WHERE {column} = ? AND server <> ?"
            wanted = Sql(text, [user_id_or_game, self._server])
        servers = [server for (server,) in await self._database.read(lambda: query(wanted.text, *wanted.values))]
        if servers:
            await self._commits.submit(_write_notices, [(server, body) for server in servers], len(body))
        return servers

    def write_for_all(self, bodies: Sequence[str]) -> Transaction[None]:
        """Notices for every other server, since a user could come to any of them before this commits."""
        servers = yield Sql("SELECT id FROM servers WHERE id <> ?", [self._server])
        yield from _write_notices([[(server, body) for body in bodies] for (server,) in servers])

    async def notices(self) -> Sequence[tuple[int, str]]:
        """This server's oldest, each with its number."""
        text = "SELECT number, body FROM notices WHERE server = ? ORDER BY number LIMIT ?"
        return await self._database.read(lambda: query(text, self._server, _NOTICES_A_READ))

    async def drop_notices(self, numbers: Sequence[int]) -> None:
        await self._database.write(
            lambda: query(f"DELETE FROM notices WHERE number IN {marks(len(numbers))}", *numbers)
        )

    def _beat(self, gap_ms: int) -> Transaction[Beat]:
        # A statement reads the time before it waits for the row, so a step back by a little is no gap.
        since = f"{_NOW_MS} - beat_ms"
        yield Write(
            f"UPDATE cluster SET play_ms = play_ms + IF(ABS({since}) > ?, 0, {since}), beat_ms = {_NOW_MS}", (gap_ms,)
        )
        yield Write("UPDATE servers SET seen_ms = (SELECT play_ms FROM cluster) WHERE id = ?", (self._server,))
        rows = yield Sql("SELECT play_ms, restarted_ms, servers.id, seen_ms FROM cluster LEFT JOIN servers ON 1")
        play_ms, restarted_ms = rows[0][:2]
        seen = {server: seen_ms for _, _, server, seen_ms in rows if server is not None}
        if joined := self._server not in seen:
            yield Write("INSERT IGNORE INTO servers (id, seen_ms) VALUES (?, ?)", (self._server, play_ms))
        if buried := min(seen.values(), default=play_ms) < play_ms - _DEAD_AFTER_MS:
            yield Write("DELETE FROM servers WHERE seen_ms < ?", (play_ms - _DEAD_AFTER_MS,))
        return Beat(play_ms, restarted_ms, joined, buried)

    def _write_visits(self, changes: list[Mapping[str, Iterable[Visit]]]) -> Transaction[Sequence[None]]:
        visits = {user_id: each for change in changes for user_id, each in change.items()}
        yield Write(f"DELETE FROM visits WHERE server = ? AND user_id IN {marks(len(visits))}", (self._server, *visits))
        rows = [(self._server, user_id, game, side) for user_id, each in visits.items() for game, side in each]
        yield from insert("REPLACE INTO visits (server, user_id, game, side)", rows)
        return [None] * len(changes)


def _join(name: str, gap_ms: int) -> Transaction[str]:
    # Play time starts from the calendar's, and so above any that the steps of a copied database hold.
    columns = "id, name, beat_ms, play_ms, restarted_ms"
    yield Write(f"INSERT IGNORE INTO cluster ({columns}) VALUES (1, ?, 0, {_NOW_MS}, 0)", (name,))
    # If no server is beating, time leaps past all that they last did: they count as dead, and their clocks as old.
    yield Write(
        f"UPDATE cluster SET play_ms = play_ms + ?, restarted_ms = play_ms, beat_ms = {_NOW_MS}"
        f" WHERE ABS({_NOW_MS} - beat_ms) > ? OR NOT EXISTS (SELECT 1 FROM servers WHERE seen_ms > 0)",
        (2 * _DEAD_AFTER_MS, gap_ms),
    )
    [(stored, schema)] = yield Sql("SELECT name, DATABASE() FROM cluster")
    return f"{schema}:{stored}"


def _clear_after_the_dead() -> Transaction[None]:
    for table in ("visits", "notices"):
        for (server,) in (
            yield Sql(f"SELECT DISTINCT server FROM {table} WHERE server NOT IN (SELECT id FROM servers)")
        ):
            yield Write(f"DELETE FROM {table} WHERE server = ? AND server NOT IN (SELECT id FROM servers)", (server,))


def _read_online(most: int) -> Transaction[tuple[int, Sequence[tuple[str, int | None]]]]:
    [(count,)] = yield Sql("SELECT COUNT(DISTINCT user_id) FROM visits")
    first = yield Sql(
        "SELECT name, MAX(matches.game) FROM visits JOIN users ON users.id = user_id"
        " LEFT JOIN matches ON matches.game = visits.game AND finished = 0 AND side IS NOT NULL"
        " GROUP BY user_id, name ORDER BY user_id LIMIT ?",
        (most,),
    )
    return count, first


def _write_notices(notices: list[list[tuple[int, str]]]) -> Transaction[Sequence[None]]:
    yield from insert("INSERT INTO notices (server, body)", [row for rows in notices for row in rows])
    return [None] * len(notices)
