"""The DAO for unfinished games between two: who sits at which, and whether it stands still."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Conflict, Sql, Transaction, marks, query
from server.store.audit import LogEntry, write_log
from server.store.clocks import Clock
from server.store.dialects import for_update, of_last_step, seats_by_user
from server.store.game_facts import parsed
from server.store.paging import batched
from server.store.pauses import HAS_CLOCK, PAUSE

SHOWN_OF_A_PERSON = 3
_A_READ = 200
_IS_A_MATCH = "((SELECT 1 FROM matches WHERE matches.game = seats.game) IS NOT NULL)"


class OpenMatch(NamedTuple):
    number: int
    kind: str
    players: Sequence[str]  # their names
    has_clock: bool
    paused: str | None
    clock: Clock
    active_ms: int  # of its last step, or its start

    @property
    def keeps_players_busy(self) -> bool:
        return self.clock is Clock.RUNS


class EndedMatch(NamedTuple):
    number: int
    kind: str
    players: Sequence[str]
    outcome: str
    ended_ms: int  # or was corrected


class Foremost(NamedTuple):
    """Those of one person's unfinished games that matter most, however many they have. Any may be None."""

    running: int | None  # the newest whose clock runs
    front: int | None
    others: Sequence[int | None]  # the newest that waits for a player, and the newest of all

    @property
    def _numbers(self) -> list[int]:
        return [*dict.fromkeys(filter(None, (self.running, self.front, *self.others)))]

    @property
    def shown(self) -> list[int]:
        return self._numbers[:SHOWN_OF_A_PERSON]

    @property
    def has_more(self) -> bool:
        return len(self._numbers) > SHOWN_OF_A_PERSON


class OpenMatchDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def foremost(self, user_ids: Sequence[str]) -> dict[str, Foremost]:
        """By user id. One who has been removed is missing."""
        found: dict[str, Foremost] = {}
        for some in batched(user_ids, _A_READ):
            found |= await self._database.read(partial(_read_foremost, self._database.dialect, some))
        return found

    async def shown(self, foremost: dict[str, Foremost]) -> dict[str, list[OpenMatch]]:
        """By user id, newest first."""
        matches: dict[int, OpenMatch] = {}
        for some in batched(sorted({game for each in foremost.values() for game in each.shown}), _A_READ):
            matches |= await self._database.read(partial(_read_matches, some))
        return {
            user_id: [matches[game] for game in sorted(each.shown, reverse=True) if game in matches]
            for user_id, each in foremost.items()
        }

    async def of(self, user_ids: Sequence[str]) -> dict[str, list[OpenMatch]]:
        """Each one's foremost games, which include one that keeps them busy if there is any."""
        return await self.shown(await self.foremost(user_ids))

    async def ended_since(self, since_ms: int, group_keys: Sequence[str] | None, most: int) -> list[EndedMatch]:
        """The latest first. With groups, those in which one of their members played."""
        if group_keys is not None and not group_keys:
            return []
        member = "SELECT 1 FROM seats JOIN memberships USING (user_id) WHERE seats.game = facts.game AND group_key IN"
        theirs = f" AND EXISTS ({member} {marks(len(group_keys))})" if group_keys else ""
        text = (
            "SELECT game, kind, players, outcome, ended_ms FROM game_facts AS facts JOIN games ON number = game"
            f" WHERE ended_ms > ?{theirs} AND (SELECT 1 FROM matches WHERE matches.game = facts.game) IS NOT NULL"
            " ORDER BY ended_ms DESC, game DESC LIMIT ?"
        )
        rows = await self._database.read(partial(query, text, since_ms, *group_keys or (), most))
        return [EndedMatch(game, kind, parsed(players) or (), *end) for game, kind, players, *end in rows]

    async def latest_players(self, most: int) -> list[str]:
        """Those of the newest games."""
        text = (
            "SELECT user_id FROM (SELECT game FROM matches WHERE finished = 0 ORDER BY game DESC LIMIT ?) AS newest"
            " JOIN seats ON seats.game = newest.game GROUP BY user_id ORDER BY MAX(newest.game) DESC LIMIT ?"
        )
        return [user_id for (user_id,) in await self._database.read(lambda: query(text, 10 * most, most))]

    async def on_the_clock(self, user_id: str) -> list[int]:
        """The user's games whose clocks run against a person, newest first."""
        text = f"SELECT game FROM clocks WHERE state = '{Clock.RUNS}' AND user_id = ? ORDER BY game DESC"
        return [game for (game,) in await self._database.read(lambda: query(text, user_id))]

    async def stored_steps(self, user_id: str) -> dict[int, int]:
        """How many each of the user's games has."""
        text = (
            f"SELECT game, {of_last_step('number', 'seats.game')} FROM {seats_by_user(self._database.dialect)}"
            f" WHERE user_id = ? AND finished = 0 AND {_IS_A_MATCH}"
        )
        return {game: steps or 0 for game, steps in await self._database.read(lambda: query(text, user_id))}

    async def unpaused(self, user_ids: Sequence[str] | None) -> set[int]:
        """What a pause of these users, or of everyone, stops. That includes games with a clock against the computer."""
        unpaused = "NOT EXISTS (SELECT 1 FROM pauses WHERE pauses.game = {}.game)"
        alone = f"SELECT game FROM clocks WHERE state = '{Clock.RUNS_ALONE}'"
        if user_ids is None:
            between_two = f"SELECT game FROM matches WHERE finished = 0 AND {unpaused.format('matches')}"
        else:
            between_two = f"{self._unfinished} AND {_IS_A_MATCH} AND {unpaused.format('seats')}"
        return await self._games(between_two, user_ids) | await self._games(alone, user_ids)

    async def paused(self, user_ids: Sequence[str] | None = None) -> set[int]:
        """By an organiser."""
        is_paused = "(SELECT 1 FROM pauses WHERE pauses.game = seats.game) IS NOT NULL"
        text = "SELECT game FROM pauses" if user_ids is None else f"{self._unfinished} AND {is_paused}"
        return await self._games(text, user_ids)

    async def in_tournaments_of(self, teacher: str, *, paused: bool) -> set[int]:
        text = (
            "SELECT game FROM tournament_owners JOIN pairings USING (tournament) JOIN matches USING (game)"
            " WHERE user_id = ? AND finished = 0 AND (SELECT COUNT(*) FROM pauses WHERE pauses.game = matches.game) = ?"
        )
        return {game for (game,) in await self._database.read(lambda: query(text, teacher, int(paused)))}

    async def in_paused_tournaments(self) -> set[int]:
        tables = "pauses JOIN pairings USING (game) JOIN tournaments ON number = tournament"
        return await self._games(f"SELECT game FROM {tables} WHERE is_paused = 1", None)

    async def friendly(self, user_ids: Sequence[str] | None) -> list[OpenMatch]:
        """The games of these users, or of everyone, that are in no tournament. Newest first."""
        text = (
            "SELECT game FROM matches AS seats WHERE finished = 0"
            if user_ids is None
            else f"{self._unfinished} AND {_IS_A_MATCH}"
        )
        numbers = await self._games(f"{text} AND NOT EXISTS (SELECT 1 FROM pairings WHERE game = seats.game)", user_ids)
        found: list[OpenMatch] = []
        for some in batched(sorted(numbers), _A_READ):
            found += (await self._database.read(partial(_read_matches, some))).values()
        return sorted(found, reverse=True)

    async def against_computer(self, user_ids: Sequence[str]) -> dict[str, int]:
        """The newest unfinished game of each who has one."""
        newest = (
            f"{self._unfinished} AND seats.user_id = users.id AND side IS NOT NULL AND NOT {_IS_A_MATCH}"
            " ORDER BY seats.user_id DESC, finished DESC, game DESC LIMIT 1"
        )
        found: dict[str, int] = {}
        for some in batched(user_ids, _A_READ):
            text = f"SELECT id, ({newest}) FROM users WHERE id IN {marks(len(some))}"
            found |= {user_id: game for user_id, game in await self._database.read(partial(query, text, *some)) if game}
        return found

    async def is_paused(self, game: int) -> bool:
        return bool(await self._database.read(lambda: query("SELECT 1 FROM pauses WHERE game = ?", game)))

    def reserve_players(
        self, user_ids: Sequence[str], known: Collection[int], log: Sequence[LogEntry] = ()
    ) -> Transaction[None]:
        """To go before new games. Raises `Conflict` if one of the users has just turned to a game that is not known."""
        dialect = self._database.dialect
        yield Sql(f"SELECT 1 FROM users WHERE id IN {marks(len(user_ids))}{for_update(dialect)}", user_ids)
        foremost = yield from _read_foremost(dialect, user_ids)
        if any(game and game not in known for each in foremost.values() for game in (each.running, each.front)):
            raise Conflict("a player has just begun another game")
        yield from write_log(log)

    @property
    def _unfinished(self) -> str:
        return f"SELECT game FROM {seats_by_user(self._database.dialect)} WHERE finished = 0"

    async def _games(self, text: str, user_ids: Sequence[str] | None) -> set[int]:
        if user_ids is None:
            return {game for (game,) in await self._database.read(partial(query, text))}
        games: set[int] = set()
        for some in batched(user_ids, _A_READ):
            rows = await self._database.read(partial(query, f"{text} AND user_id IN {marks(len(some))}", *some))
            games.update(game for (game,) in rows)
        return games


def _read_foremost(dialect: Dialect, user_ids: Sequence[str]) -> Transaction[dict[str, Foremost]]:
    running, waiting = (
        f"(SELECT MAX(game) FROM clocks WHERE state = '{clock}' AND clocks.user_id = users.id)"
        for clock in (Clock.RUNS, Clock.WAITS)
    )
    front = (
        "(SELECT seats.game FROM fronts JOIN seats ON seats.game = fronts.game AND seats.user_id = fronts.user_id"
        f" WHERE fronts.user_id = users.id AND finished = 0 AND {_IS_A_MATCH})"
    )
    newest = ", ".join(
        f"(SELECT game FROM {seats_by_user(dialect)} WHERE seats.user_id = users.id AND finished = 0 AND {_IS_A_MATCH}"
        f" ORDER BY seats.user_id DESC, finished DESC, game DESC LIMIT 1 OFFSET {place})"
        for place in range(SHOWN_OF_A_PERSON + 1)
    )
    text = f"SELECT id, {running}, {front}, {waiting}, {newest} FROM users WHERE id IN {marks(len(user_ids))}"
    return {row[0]: Foremost(row[1], row[2], row[3:]) for row in (yield Sql(text, user_ids))}


def _read_matches(numbers: Sequence[int]) -> Transaction[dict[int, OpenMatch]]:
    rows = yield Sql(
        f"SELECT number, kind, players, {HAS_CLOCK}, {PAUSE},"
        " (SELECT MAX(state) FROM clocks WHERE game = games.number),"
        f" COALESCE({of_last_step('at_ms', 'games.number')}, started_ms)"
        f" FROM games WHERE number IN {marks(len(numbers))} AND result IS NULL",
        numbers,
    )
    matches = {}
    for number, kind, players, has_clock, pause, state, active_ms in rows:
        names = parsed(players) or ()
        clock = Clock(state) if state and names else Clock.STANDS  # a damaged game keeps nobody busy
        matches[number] = OpenMatch(number, kind, names, bool(has_clock), pause, clock, active_ms)
    return matches
