"""Reading a game back: what it started from, and its steps.

A long game comes a page at a time, so that it holds neither a connection, the event loop nor much memory.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from infra.sql import Row, Sql, Transaction, marks

STEPS_A_PAGE = 1000
GAMES_A_READ = 100
_FIRST_PAGE = 200
# A step can be a whole line of keys. A long one ends the page, unless it is among the first few of a later page.
_LONG_STEP = 200
_LONG_STEPS_A_PAGE = 16


class Page(NamedTuple):
    steps: Sequence[tuple[int, str, int | None]]  # number, step, and when the clock started that ran after it
    more: bool


class StoredGame(NamedTuple):
    kind: str
    rules_version: int
    setup: str  # JSON
    material: str | None
    players: str  # JSON: their names
    started_ms: int
    first_page: Page


def read_games(numbers: list[int]) -> Transaction[Sequence[StoredGame | None]]:
    # A game's steps come as one value: fetching them row by row would take longer than replaying them.
    step = f"JSON_ARRAY(steps.number, CASE WHEN LENGTH(step) <= {_LONG_STEP} THEN step END, clock_ms)"
    steps = f"SELECT GROUP_CONCAT({step}) FROM steps WHERE game = games.number AND steps.number <= {_FIRST_PAGE}"
    columns = f"number, kind, rules_version, setup, material, players, started_ms, ({steps})"
    games = {}
    for number, *facts, text in (
        yield Sql(f"SELECT {columns} FROM games WHERE number IN {marks(len(numbers))}", numbers)
    ):
        first_page = _page(sorted(json.loads(f"[{text or ''}]")), _FIRST_PAGE)
        games[number] = StoredGame._make((*facts, first_page))
    return [games.get(number) for number in numbers]


def read_page(game: int, after: int) -> Transaction[Page]:
    rows = yield Sql(
        f"SELECT number, CASE WHEN number <= ? OR LENGTH(step) <= {_LONG_STEP} THEN step END, clock_ms FROM steps"
        " WHERE game = ? AND number > ? ORDER BY number LIMIT ?",
        (after + _LONG_STEPS_A_PAGE, game, after, STEPS_A_PAGE),
    )
    if rows and rows[0][0] != after + 1:
        raise ValueError("the step is missing")
    return _page(rows, STEPS_A_PAGE)


def _page(rows: Sequence[Row], full: int) -> Page:
    for index, row in enumerate(rows):
        if row[1] is None:
            return Page(rows[:index], more=True)
    return Page(rows, more=len(rows) == full)
