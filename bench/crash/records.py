"""The database, read directly and in one snapshot, with none of the server's storage code."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import pymysql  # type: ignore[import-untyped]

from bench.processes import DB_PASSWORD

Query = Callable[[str], list[Any]]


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


@dataclass
class Snapshot:
    games: dict[int, Record]
    users: set[str]
    games_by_user: dict[str, int]
    ratings: dict[str, tuple[int, ...]]  # rating, deviation and volatility in billionths, then games
    materials: dict[str, list[str]]


@contextlib.contextmanager
def reading(db: str) -> Iterator[Query]:
    if db.startswith("mysql://"):
        url = urlsplit(db)
        link = pymysql.connect(
            host=url.hostname, port=url.port, user=url.username, password=DB_PASSWORD.encode(), database=url.path[1:]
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


def read_snapshot(db: str, numbers: Collection[int] | None) -> Snapshot:
    """With these games, or with all."""
    with reading(db) as query:
        among = "> 0"
        if numbers is not None:
            among = f"IN ({', '.join(map(str, [0, *numbers]))})"
        columns = "number, kind, rules_version, setup, material, players, started_ms, result"
        games = {row[0]: Record(*row) for row in query(f"SELECT {columns} FROM games WHERE number {among}")}
        for game, *row in query(f"SELECT game, number, step, at_ms FROM steps WHERE game {among} ORDER BY 1, 2"):
            games[game].rows.append(Row(*row))
        columns = "game, user_id, finished, name, rating_before, rating_after"
        for game, *seat in query(f"SELECT {columns} FROM seats WHERE game {among} ORDER BY game, side"):
            games[game].seats.append(Seat(*seat))
        materials = defaultdict(list)
        for digest, part in query("SELECT digest, part FROM materials ORDER BY digest, number"):
            materials[digest].append(part)
        ratings = query("SELECT user_id, rating, deviation, volatility, games FROM ratings")
        return Snapshot(
            games,
            {user for (user,) in query("SELECT id FROM users")},
            dict(query("SELECT user_id, COUNT(*) FROM seats GROUP BY user_id")),
            {user: tuple(rating) for user, *rating in ratings},
            materials,
        )


def damage(db: str) -> list[str]:
    """What the database's own check finds wrong with its files."""
    with reading(db) as query:
        if db.startswith("mysql://"):
            tables = ", ".join(table for (table,) in query("SHOW TABLES"))
            return [f"{row[0]}: {row[3]}" for row in query(f"CHECK TABLE {tables}") if row[3] != "OK"]
        rows = query("PRAGMA integrity_check") + query("PRAGMA foreign_key_check")
        return [str(row) for row in rows if row != ("ok",)]
