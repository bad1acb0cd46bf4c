"""The DAO for tournaments. A change names the revision that it was decided on, so rivals conflict harmlessly."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Conflict, Row, Sql, Transaction, Value, insert, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import insist_on_changes
from server.store.numbers import reserve
from server.store.scores import Score, void_unfinished, write_score
from server.store.tournament_rows import Entrant, Format, Header, Pairing, Settings, State, TournamentEnding, Withdrawal

_SETTINGS = "name, format, length, is_manual, break_s, noshow_s, terms"
_PROGRESS = ("state", "last_round", "is_asked", "is_paused", "ending", "dated_ms", "epoch", "left_ms", "since_ms")
_HEADER = f"number, {_SETTINGS}, {', '.join(_PROGRESS)}, revision, version"
_ENTRANT = "number, user_id, name, rating, start_rank, withdrawn, joined_after, bye_round, is_bot"
_PAIRING = "round, board, white, black, game, result, is_late"


class Change(NamedTuple):
    header: Header  # as it is to be, but with the revision and version that were read
    entrants: Sequence[Entrant] = ()  # new or changed
    pairings: Sequence[Pairing] = ()  # new
    log: Sequence[LogEntry] = ()
    heeds_results: bool = False  # it also conflicts with a result that was stored since


class Listed(NamedTuple):
    header: Header
    players: int
    joined: bool


class TournamentDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._headers = GroupRead(database, _read_headers, most=500)

    async def create(self, settings: Settings, log: LogEntry) -> int:
        def write() -> Transaction[int]:
            [[number]] = yield from reserve([1], "tournament")
            header = Header(number, settings, dated_ms=calendar_ms())
            yield from insert(f"INSERT INTO tournaments ({_HEADER})", [_plain(number, *settings, *header[2:])])
            yield from write_log([log._replace(detail=f"{log.detail} {number}")])
            return number

        return await self._commits.run(write)

    async def header(self, number: int) -> Header | None:
        return await self._headers.get(number)

    async def rows_after(self, number: int, version: int) -> tuple[list[Entrant], list[Pairing]]:
        """Those that a later version has changed."""
        return await self._database.read(partial(_read_rows, number, version))

    async def numbers(self, state: State) -> list[int]:
        text = "SELECT number FROM tournaments WHERE state = ?"
        return [number for (number,) in await self._database.read(partial(query, text, state.value))]

    async def newest(self, state: State, user_id: str, most: int) -> list[Listed]:
        entered = "FROM entrants WHERE tournament = tournaments.number"
        text = (
            f"SELECT {_HEADER}, (SELECT COUNT(*) {entered} AND (withdrawn IS NULL OR start_rank IS NOT NULL)),"
            f" (SELECT COUNT(*) {entered} AND user_id = ? AND withdrawn IS NULL)"
            " FROM tournaments WHERE state = ? ORDER BY number DESC LIMIT ?"
        )
        rows = await self._database.read(partial(query, text, user_id, state.value, most))
        return [Listed(_header(row[:-2]), row[-2], bool(row[-1])) for row in rows]

    async def change(self, change: Change) -> bool:
        """False, and nothing changes, if the tournament has moved on."""
        try:
            await self._commits.run(partial(self.write, change), 100 * len(change.entrants))
        except Conflict:
            return False
        return True

    def write(self, change: Change) -> Transaction[None]:
        """The statements of `change`, to share a commit with a round's games. They raise `Conflict` instead."""
        header, counter = change.header, "version" if change.heeds_results else "revision"
        yield Sql(
            f"UPDATE tournaments SET {' = ?, '.join(_PROGRESS)} = ?, revision = revision + 1, version = version + 1"
            f" WHERE number = ? AND {counter} = ?",
            _plain(*header[2:-2], header.number, getattr(header, counter)),
        )
        yield insist_on_changes(self._database.dialect, 1)
        [(version,)] = yield Sql("SELECT version FROM tournaments WHERE number = ?", (header.number,))
        for verb, table, columns, rows in (
            ("REPLACE", "entrants", _ENTRANT, change.entrants),
            ("INSERT", "pairings", _PAIRING, change.pairings),
        ):
            head = f"{verb} INTO {table} (tournament, {columns}, version)"
            yield from insert(head, [_plain(header.number, *row, version) for row in rows])
        if header.state is State.FINISHED:
            text = "UPDATE pairings SET is_late = 1, version = ? WHERE tournament = ? AND result IS NULL"
            yield Sql(text, (version, header.number))
        yield from write_log(change.log)

    async def note_countdown(self, header: Header) -> None:
        """Store how much of the countdown is left, so that after a kill it goes on from about where it was."""
        text = "UPDATE tournaments SET left_ms = ?, since_ms = ? WHERE number = ? AND revision = ?"
        await self._commits.run(partial(query, text, header.left_ms, header.since_ms, header.number, header.revision))

    async def rule_on_deleted(self, game: int, result: str, log: LogEntry) -> bool | None:
        """Whether the result is another now. None unless it is a tournament game that has been deleted."""

        def write() -> Transaction[bool | None]:
            is_gone = "NOT EXISTS (SELECT 1 FROM games WHERE games.number = pairings.game)"
            rows = yield Sql(f"SELECT tournament, result FROM pairings WHERE game = ? AND {is_gone}", (game,))
            if not rows:
                return None
            [(tournament, before)] = rows
            if before == result:
                return False
            yield from write_score(game, Score(tournament, result))
            yield from write_log([log])
            return True

        return await self._commits.run(write)

    async def void(self, game: int) -> None:
        await self._commits.run(partial(void_unfinished, [game]))


def _plain(*values: object) -> list[Value]:
    """Without enums and booleans, which a driver would not take."""
    return [None if each is None else int(each) if isinstance(each, int) else str(each) for each in values]


def _header(row: Row) -> Header:
    number, name, form, length, is_manual, break_s, noshow_s, terms, *progress = row
    state, last_round, is_asked, is_paused, ending, *rest = progress
    settings = Settings(name, Format(form), length, bool(is_manual), break_s, noshow_s, terms)
    ending = ending and TournamentEnding(ending)
    return Header(number, settings, State(state), last_round, bool(is_asked), bool(is_paused), ending, *rest)


def _read_headers(numbers: list[int]) -> Transaction[list[Header | None]]:
    rows = yield Sql(f"SELECT {_HEADER} FROM tournaments WHERE number IN {marks(len(numbers))}", numbers)
    found = {row[0]: _header(row) for row in rows}
    return [found.get(number) for number in numbers]


def _read_rows(number: int, version: int) -> Transaction[tuple[list[Entrant], list[Pairing]]]:
    # Pairings first, so that all whom they name are among the entrants.
    pairings = yield Sql(f"SELECT {_PAIRING} FROM pairings WHERE tournament = ? AND version > ?", (number, version))
    entrants = yield Sql(f"SELECT {_ENTRANT} FROM entrants WHERE tournament = ? AND version > ?", (number, version))
    return (
        [Entrant._make((*row[:5], row[5] and Withdrawal(row[5]), *row[6:-1], bool(row[-1]))) for row in entrants],
        [Pairing._make((*row[:-1], bool(row[-1]))) for row in pairings],
    )
