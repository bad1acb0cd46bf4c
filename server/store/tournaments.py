"""The DAO for tournaments. A change names the revision that it was decided on, so rivals conflict harmlessly."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Conflict, Row, Sql, Transaction, Value, Write, insert, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import for_update, insist_on_changes
from server.store.numbers import reserve
from server.store.scores import void_unfinished, write_board
from server.store.tournament_rows import (
    Entrant,
    Format,
    Header,
    Pairing,
    PauseCause,
    Settings,
    State,
    TournamentEnding,
    TournamentPause,
    Withdrawal,
)
from server.store.users import AccountKey

_SETTINGS = "name, format, length, is_manual, break_s, noshow_s, terms"
_PROGRESS = ("state", "last_round", "is_asked", "is_paused", "ending", "dated_ms", "epoch", "left_ms", "since_ms")
_COLUMNS = f"number, {_SETTINGS}, {', '.join(_PROGRESS)}, revision, version"
_HEADER = f"{_COLUMNS}, COALESCE(rules_version, 1), tournament_owners.user_id, cause, named"
_HEADERS = (
    "tournaments LEFT JOIN tournament_rules ON tournament_rules.tournament = number"
    " LEFT JOIN tournament_pauses ON tournament_pauses.tournament = number AND is_paused = 1"
    " LEFT JOIN tournament_owners ON tournament_owners.tournament = number"
)
_ENTRANT = "number, user_id, name, rating, start_rank, withdrawn, joined_after, bye_round, is_bot"
_PAIRING = "round, board, white, black, game, result, is_late"


class Change(NamedTuple):
    header: Header  # as it is to be, but with the revision and version that were read
    entrants: Sequence[Entrant] = ()  # new or changed
    pairings: Sequence[Pairing] = ()  # new
    log: Sequence[LogEntry] = ()
    heeds_results: bool = False  # it also conflicts with a result that was stored since
    admits: Collection[AccountKey] = ()  # and with a suspension or removal of one of these


class Listed(NamedTuple):
    header: Header
    players: int
    joined: bool


class TournamentDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._headers = GroupRead(database, _read_headers, most=500)

    async def create(
        self,
        settings: Settings,
        entrants: Sequence[Entrant],
        admits: Collection[AccountKey],
        log: Sequence[LogEntry],
        owner: str | None = None,
    ) -> int | None:
        """None, and nothing is made, if one of `admits` has been suspended or removed. Details get the new number."""

        def write() -> Transaction[int]:
            [[number]] = yield from reserve([1], "tournament")
            header = Header(number, settings, dated_ms=calendar_ms())
            row = _plain(number, *settings, *_progress(header), header.revision, header.version)
            yield from insert(f"INSERT INTO tournaments ({_COLUMNS})", [row])
            yield from insert(
                "INSERT INTO tournament_rules (tournament, rules_version)", [(number, header.rules_version)]
            )
            yield from insert("INSERT INTO tournament_owners (tournament, user_id)", [(number, owner)] if owner else [])
            if entrants:
                yield from self.write(Change(header, entrants, admits=admits))
            yield from write_log([each._replace(detail=f"{each.detail} {number}") for each in log])
            return number

        try:
            return await self._commits.run(write, 100 * len(entrants))
        except Conflict:
            return None

    async def header(self, number: int) -> Header | None:
        return await self._headers.get(number)

    async def rows_after(self, number: int, version: int) -> tuple[list[Entrant], list[Pairing]]:
        """Those that a later version has changed."""
        return await self._database.read(partial(_read_rows, number, version))

    async def numbers(self, state: State) -> list[int]:
        text = "SELECT number FROM tournaments WHERE state = ?"
        return [number for (number,) in await self._database.read(partial(query, text, state.value))]

    async def newest(self, state: State, user_id: str, *, before: int, most: int) -> list[Listed]:
        entered = "FROM entrants WHERE entrants.tournament = tournaments.number"
        text = (
            f"SELECT {_HEADER}, (SELECT COUNT(*) {entered} AND (withdrawn IS NULL OR start_rank IS NOT NULL)),"
            f" (SELECT COUNT(*) {entered} AND user_id = ? AND withdrawn IS NULL)"
            f" FROM {_HEADERS} WHERE state = ? AND number < ? ORDER BY number DESC LIMIT ?"
        )
        rows = await self._database.read(partial(query, text, user_id, state.value, before, most))
        return [Listed(_header(row[:-2]), row[-2], bool(row[-1])) for row in rows]

    async def entries(self) -> dict[str, list[tuple[int, Withdrawal | None]]]:
        """By id, the unfinished tournaments that it has entered, each with why it has left, if it has."""
        text = (
            "SELECT user_id, tournament, withdrawn FROM tournaments JOIN entrants ON tournament = tournaments.number"
            " WHERE state IN (?, ?) AND user_id IS NOT NULL"
        )
        entries: dict[str, list[tuple[int, Withdrawal | None]]] = {}
        rows = await self._database.read(partial(query, text, State.OPEN.value, State.RUNNING.value))
        for user_id, number, why in rows:
            entries.setdefault(user_id, []).append((number, why and Withdrawal(why)))
        return entries

    async def admissible(self, user_ids: Sequence[str]) -> set[AccountKey]:
        """The accounts that have these ids now, less the suspended."""
        return await self._database.read(partial(_read_admissible, user_ids))

    async def change(self, change: Change) -> bool:
        """False, and nothing changes, if the tournament has moved on."""
        return await self._unless_in_conflict(partial(self.write, change), 100 * len(change.entrants))

    def write(self, change: Change) -> Transaction[None]:
        """The statements of `change`, to share a commit with a round's games. They raise `Conflict` instead."""
        header, counter = change.header, "version" if change.heeds_results else "revision"
        if user_ids := [each.user_id for each in change.admits]:
            # A suspension or removal takes these locks too, so either it has been stored or it will find the entrant.
            lock = for_update(self._database.dialect)
            yield Sql(f"SELECT 1 FROM users WHERE id IN {marks(len(user_ids))}{lock}", user_ids)
            if {*change.admits} - (yield from _read_admissible(user_ids)):
                raise Conflict("an entrant has been suspended or removed")
        yield Write(
            f"UPDATE tournaments SET {' = ?, '.join(_PROGRESS)} = ?, revision = revision + 1, version = version + 1"
            f" WHERE number = ? AND {counter} = ?",
            _plain(*_progress(header), header.number, getattr(header, counter)),
        )
        yield insist_on_changes(self._database.dialect, 1)
        [(version,)] = yield Sql("SELECT version FROM tournaments WHERE number = ?", (header.number,))
        for verb, table, columns, rows in (
            ("REPLACE", "entrants", _ENTRANT, change.entrants),
            ("INSERT", "pairings", _PAIRING, change.pairings),
        ):
            head = f"{verb} INTO {table} (tournament, {columns}, version)"
            yield from insert(head, [_plain(header.number, *row, version) for row in rows])
        if pause := header.pause:
            row = _plain(header.number, pause.cause, " ".join(map(str, pause.named)))
            yield from insert("REPLACE INTO tournament_pauses (tournament, cause, named)", [row])
        if header.state is State.FINISHED:
            text = "UPDATE pairings SET is_late = 1, version = ? WHERE tournament = ? AND result IS NULL"
            yield Write(text, (version, header.number))
        yield from write_log(change.log)

    async def note_countdown(self, header: Header) -> None:
        """Store how much of the countdown is left, so that after a kill it goes on from about where it was."""
        text = "UPDATE tournaments SET left_ms = ?, since_ms = ? WHERE number = ? AND revision = ?"
        await self._commits.run(partial(query, text, header.left_ms, header.since_ms, header.number, header.revision))

    async def of_deleted_game(self, game: int) -> tuple[int, int, int] | None:
        """Its tournament, round and board. None unless it is a tournament game that has been deleted."""
        is_gone = "NOT EXISTS (SELECT 1 FROM games WHERE games.number = pairings.game)"
        text = f"SELECT tournament, round, board FROM pairings WHERE game = ? AND {is_gone}"
        rows = await self._database.read(partial(query, text, game))
        return (rows[0][0], rows[0][1], rows[0][2]) if rows else None

    async def rule(self, number: int, pairing: Pairing, result: str, log: LogEntry) -> bool:
        """For a board that has no game. False, and nothing changes, if it no longer has the result of `pairing`."""

        def write() -> Transaction[None]:
            yield from write_board(number, pairing, result)
            yield insist_on_changes(self._database.dialect, 1)
            yield from write_log([log])

        return await self._unless_in_conflict(write)

    async def void(self, game: int) -> None:
        await self._commits.run(partial(void_unfinished, [game]))

    async def _unless_in_conflict(self, write: Callable[[], Transaction[None]], characters: int = 0) -> bool:
        try:
            await self._commits.run(write, characters)
        except Conflict:
            return False
        return True


def _plain(*values: object) -> list[Value]:
    """Without enums and booleans, which a driver would not take."""
    return [None if each is None else int(each) if isinstance(each, int) else str(each) for each in values]


def _progress(header: Header) -> tuple[object, ...]:
    """The values of `_PROGRESS`."""
    countdown = header.epoch, header.left_ms, header.since_ms
    return header.state, header.round, header.is_asked, bool(header.pause), header.ending, header.dated_ms, *countdown


def _header(row: Row) -> Header:
    number, name, form, length, is_manual, break_s, noshow_s, terms, *progress, cause, named = row
    state, last_round, is_asked, is_paused, ending, *rest = progress
    settings = Settings(name, Format(form), length, bool(is_manual), break_s, noshow_s, terms)
    ending = ending and TournamentEnding(ending)
    # A pause from before stored format 8 has no row.
    pause = (
        TournamentPause(PauseCause(cause or PauseCause.ORGANISER), [*map(int, (named or "").split())])
        if is_paused
        else None
    )
    return Header(number, settings, State(state), last_round, bool(is_asked), pause, ending, *rest)


def _read_headers(numbers: list[int]) -> Transaction[list[Header | None]]:
    rows = yield Sql(f"SELECT {_HEADER} FROM {_HEADERS} WHERE number IN {marks(len(numbers))}", numbers)
    found = {row[0]: _header(row) for row in rows}
    return [found.get(number) for number in numbers]


def _read_admissible(user_ids: Sequence[str]) -> Transaction[set[AccountKey]]:
    if not user_ids:
        return set()
    rows = yield Sql(
        "SELECT id, COALESCE(serial, 0) FROM users LEFT JOIN account_keys ON account_keys.user_id = id"
        " LEFT JOIN profiles ON profiles.user_id = id"
        f" WHERE id IN {marks(len(user_ids))} AND COALESCE(suspended_until_ms, 0) <= ?",
        (*user_ids, calendar_ms()),
    )
    return {*map(AccountKey._make, rows)}


def _read_rows(number: int, version: int) -> Transaction[tuple[list[Entrant], list[Pairing]]]:
    # Pairings first, so that all whom they name are among the entrants.
    pairings = yield Sql(f"SELECT {_PAIRING} FROM pairings WHERE tournament = ? AND version > ?", (number, version))
    entrants = yield Sql(f"SELECT {_ENTRANT} FROM entrants WHERE tournament = ? AND version > ?", (number, version))
    return (
        [Entrant._make((*row[:5], row[5] and Withdrawal(row[5]), *row[6:-1], bool(row[-1]))) for row in entrants],
        [Pairing._make((*row[:-1], bool(row[-1]))) for row in pairings],
    )
