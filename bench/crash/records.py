"""The database, read directly and in one snapshot, with none of the server's storage code."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import pymysql  # type: ignore[import-untyped]

from bench.crash.ledger import Thing
from harness.processes import DB_PASSWORD

Query = Callable[[str], list[Any]]

WORK = ("solved", "wrong", "hints", "skips")  # the counts in the table `progress`


class Row(NamedTuple):
    number: int
    step: str
    at_ms: int


class Seat(NamedTuple):
    user: str
    finished: int
    name: str | None
    rating_before: int | None
    rating_after: int | None


@dataclass
class Record:
    number: int
    kind: str
    rules_version: int
    setup: str
    material: str | None
    players: str
    started_ms: int
    result: str | None
    rows: list[Row] = field(default_factory=list)
    seats: list[Seat] = field(default_factory=list)  # by side
    rated_from: list[tuple[int, ...]] = field(default_factory=list)  # by side: rating, deviation and volatility
    is_paused: bool = False
    clocks: list[str] = field(default_factory=list)  # its rows in that table
    answers: dict[tuple[int, str], str] = field(default_factory=dict)  # by question and pupil


class Board(NamedTuple):
    round: int
    board: int
    white: str
    black: str | None
    game: int | None
    result: str | None
    is_late: int

    @property
    def players(self) -> tuple[str, ...]:
        return (self.white, self.black) if self.black else (self.white,)


@dataclass
class Tournament:
    number: int
    format: str
    length: int  # in rounds, cycles or minutes
    state: str
    ending: str | None
    started_ms: int
    boards: list[Board] = field(default_factory=list)  # by round and board


@dataclass
class Snapshot:
    games: dict[int, Record]
    users: dict[str, str | None]  # with the hash of each one's password
    things: set[Thing]  # the games above, and all of the other kinds. A pack counts only if it is whole
    remains: set[int]  # games with steps, seats or answers, and no row of their own
    games_by_user: dict[str, int]
    ratings: dict[str, tuple[int, ...]]  # rating, deviation and volatility in billionths, then games
    materials: dict[str, list[str]]
    tournaments: dict[int, Tournament]
    progress: dict[tuple[str, str], tuple[int, ...]]  # by user and task
    starred: set[tuple[str, str]]  # each user's exercises that have stars


@contextlib.contextmanager
def reading(db: str) -> Iterator[Query]:
    if db.startswith("mysql://"):
        url = urlsplit(db)
        link = pymysql.connect(
            host=url.hostname,
            port=url.port,
            user=url.username,
            password=DB_PASSWORD.encode(),
            database=url.path[1:],
            autocommit=True,
        )
    else:
        link = sqlite3.connect(f"file:{quote(db)}?mode=ro", uri=True, isolation_level=None)
    with contextlib.closing(link):
        cursor = link.cursor()
        cursor.execute("BEGIN")

        def query(text: str) -> list[Any]:
            cursor.execute(text)
            return list(cursor.fetchall())

        yield query


def read_snapshot(db: str, numbers: Collection[int] = (), known: Mapping[int, int] | None = None) -> Snapshot:
    """With all games. Or, given the count of rows `known` of each, with `numbers` and all that are new or longer."""
    with reading(db) as query:
        among = "> 0"
        if known is not None:
            lengths = {number: 0 for (number,) in query("SELECT number FROM games")}
            lengths |= query("SELECT game, MAX(number) FROM steps GROUP BY game")
            changed = [number for number, rows in lengths.items() if known.get(number) != rows]
            among = f"IN ({', '.join(map(str, [0, *numbers, *changed]))})"
        columns = "number, kind, rules_version, setup, material, players, started_ms, result"
        games = {row[0]: Record(*row) for row in query(f"SELECT {columns} FROM games WHERE number {among}")}
        steps = query(f"SELECT game, number, step, at_ms FROM steps WHERE game {among} ORDER BY 1, 2")
        columns = "game, user_id, finished, name, rating_before, rating_after"
        seats = query(f"SELECT {columns} FROM seats WHERE game {among} ORDER BY game, side")
        for game, *row in steps:
            if game in games:
                games[game].rows.append(Row(*row))
        for game, *seat in seats:
            if game in games:
                games[game].seats.append(Seat(*seat))
        columns = "game, rating, deviation, volatility"
        for game, *rating in query(f"SELECT {columns} FROM rating_bases WHERE game {among} ORDER BY game, side"):
            if game in games:
                games[game].rated_from.append(tuple(rating))
        for (game,) in query(f"SELECT game FROM pauses WHERE game {among}"):
            if game in games:
                games[game].is_paused = True
        for game, state in query(f"SELECT game, state FROM clocks WHERE game {among}"):
            if game in games:
                games[game].clocks.append(state)
        answers = query(f"SELECT game, question, user_id, move FROM answers WHERE game {among}")
        for game, question, user, move in answers:
            if game in games:
                games[game].answers[question, user] = move
        users = dict(query("SELECT id, password_hash FROM users"))
        things = {Thing("game", number) for number in games} | {Thing("user", user) for user in users}
        things |= {Thing("seek", token) for (token,) in query("SELECT token FROM challenges")}
        things |= {Thing("cookie", digest) for (digest,) in query("SELECT digest FROM cookies")}
        things |= {Thing("token", digest) for (digest,) in query("SELECT digest FROM tokens")}
        materials = defaultdict(list)
        for digest, part in query("SELECT digest, part FROM materials ORDER BY digest, number"):
            materials[digest].append(part)
        packs = query("SELECT name, digest, size FROM packs")
        things |= {Thing("pack", name) for name, digest, size in packs if len(materials[digest]) == size}
        ratings = query("SELECT user_id, rating, deviation, volatility, games FROM ratings")
        progress = query(f"SELECT user_id, task, {', '.join(WORK)} FROM progress")
        return Snapshot(
            games,
            users,
            things,
            {row[0] for row in steps + seats + answers} - games.keys(),
            dict(query("SELECT user_id, COUNT(*) FROM seats GROUP BY user_id")),
            {user: tuple(rating) for user, *rating in ratings},
            materials,
            _read_tournaments(query),
            {(user, task): tuple(work) for user, task, *work in progress},
            set(query("SELECT user_id, task FROM bests WHERE kind = 'learn'")),
        )


def read_games_by_challenge(db: str) -> dict[int, int]:
    with reading(db) as query:
        return dict(query("SELECT token, game FROM accepted_challenges"))


def _read_tournaments(query: Query) -> dict[int, Tournament]:
    rows = query("SELECT number, format, length, state, ending, dated_ms FROM tournaments")
    tournaments = {row[0]: Tournament(*row) for row in rows}
    name = "(SELECT name FROM entrants WHERE entrants.tournament = pairings.tournament AND number = {})"
    columns = f"tournament, round, board, {name.format('white')}, {name.format('black')}, game, result, is_late"
    for number, *board in query(f"SELECT {columns} FROM pairings ORDER BY tournament, round, board"):
        tournaments[number].boards.append(Board(*board))
    return tournaments


def tables_in(db: str, query: Query) -> list[str]:
    text = "SHOW TABLES" if db.startswith("mysql://") else "SELECT name FROM sqlite_master WHERE type = 'table'"
    return [table for (table,) in query(text)]


def damage(db: str) -> list[str]:
    """What the database's own check finds wrong with its files."""
    with reading(db) as query:
        if db.startswith("mysql://"):
            tables = ", ".join(tables_in(db, query))
            return [f"{row[0]}: {row[3]}" for row in query(f"CHECK TABLE {tables}") if row[3] != "OK"]
        rows = query("PRAGMA integrity_check") + query("PRAGMA foreign_key_check")
        return [str(row) for row in rows if row != ("ok",)]
