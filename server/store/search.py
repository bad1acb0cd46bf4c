"""Searching one user's games. No index helps with a part of a name, so the database tries each game in turn."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum

from infra.database import Dialect
from infra.sql import Sql, Transaction, Value
from server.store.dialects import of_last_step, seats_by_user
from server.store.game_facts import search_key

GAMES_A_SLICE = 2500

_DAY_MS = 24 * 3600 * 1000
# Subqueries, so that only the games which pass the earlier tests cost a visit to those rows.
_SIDE = (
    "CASE WHEN is_imported = 0 THEN"
    " (SELECT side FROM seats AS own WHERE own.game = seats.game AND own.user_id = seats.user_id) END"
)
_KIND, _STARTED_MS = (f"(SELECT {column} FROM games WHERE number = seats.game)" for column in ("kind", "started_ms"))
_NAME_KEY = (
    "(SELECT search_key FROM name_keys AS named WHERE named.game = seats.game AND named.user_id = seats.user_id)"
)
_FIRST_TURN = "(SELECT first_turn FROM matches WHERE matches.game = seats.game)"


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"
    WHITE_WON = "1-0"
    BLACK_WON = "0-1"
    UNFINISHED = "unfinished"


@dataclass(frozen=True, slots=True)
class Search:
    """A game must meet all that is given. A text is any part of one, in any case, with or without accents."""

    opponent: str = ""  # in an imported game, either player
    name: str = ""  # that the user gave the game, or its title
    kind: str = ""
    result: Outcome | None = None
    first_day: date | None = None
    last_day: date | None = None
    my_turn: bool = False
    zone: tzinfo = UTC  # in which those days begin and end


def conditions(user_id: str, search: Search) -> Sql:
    """For a WHERE over `seats` and `game_facts`. The cheaper tests come first."""
    parts = []
    if search.opponent:
        template = f"{{}} AND COALESCE({_SIDE}, 1) = 1 OR {{}} AND COALESCE({_SIDE}, 0) = 0"
        parts.append(_compose(template, *_players_holding(search.opponent)))
    if search.result:
        parts.append(_ended(search.result, user_id, search.opponent))
    if search.name:
        parts.append(_compose("{} OR {}", _holds("title_key", search.name), _holds(_NAME_KEY, search.name)))
    if search.kind:
        parts.append(Sql(f"{_KIND} = ?", [search.kind]))
    if search.first_day or search.last_day:
        parts.append(_dated(search.first_day or date.min, search.last_day or date.max, search.zone))
    if search.my_turn:
        parts.append(Sql(f"outcome IS NULL AND side = COALESCE({of_last_step('turn', 'seats.game')}, {_FIRST_TURN})"))
    return _compose(" AND ".join(["{}"] * len(parts)) or "1 = 1", *parts)


def read_slice(
    dialect: Dialect, user_id: str, finished: int, wanted: Sql, before: int, most: int
) -> Transaction[tuple[list[int], int | None]]:
    """Try the next games under `before`. Returns the newest that match, and where to go on unless that was all."""
    seats, own = seats_by_user(dialect), "user_id = ? AND finished = ? AND seats.game < ?"
    text = f"SELECT game FROM {seats} WHERE {own} ORDER BY game DESC LIMIT 1 OFFSET {GAMES_A_SLICE - 1}"
    ends = yield Sql(text, (user_id, finished, before))
    last: int | None = ends[0][0] if ends else None
    join = "STRAIGHT_JOIN" if dialect == "mysql" else "CROSS JOIN"  # each keeps its database from starting at the facts
    rows = yield Sql(
        f"SELECT seats.game FROM {seats} {join} game_facts ON game_facts.game = seats.game"
        f" WHERE {own} AND seats.game >= ? AND {wanted.text} ORDER BY seats.game DESC LIMIT ?",
        (user_id, finished, before, last or 0, *wanted.values, most),
    )
    return [game for (game,) in rows], last


def _ended(outcome: Outcome, user_id: str, opponent: str) -> Sql:
    if outcome is Outcome.UNFINISHED:
        return Sql("outcome IS NULL")
    if outcome not in (Outcome.WON, Outcome.LOST):
        return Sql("outcome = ?", ["1/2-1/2" if outcome is Outcome.DRAWN else outcome.value])
    # An imported game has no side. There the user is whoever faces the opponent that was asked for, or bears the id.
    if opponent:
        is_black, is_white = _players_holding(opponent)
    else:
        key = [search_key(user_id)]  # a game with one player has no Black, and no winner
        is_white, is_black = Sql("black_key <> '' AND white_key = ?", key), Sql("black_key = ?", key)
    as_white, as_black = ("1-0", "0-1") if outcome is Outcome.WON else ("0-1", "1-0")
    return _compose(
        f"outcome = '{as_white}' AND COALESCE({_SIDE} = 0, {{}})"
        f" OR outcome = '{as_black}' AND COALESCE({_SIDE} = 1, {{}})",
        is_white,
        is_black,
    )


def _dated(first: date, last: date, zone: tzinfo) -> Sql:
    """A tag without its day or month matches if it may lie within the days. A `?` sorts after every digit."""
    first_ms, last_ms = (round(1000 * datetime.combine(day, time(), zone).timestamp()) for day in (first, last))
    first_tag, last_tag = (day.isoformat().replace("-", ".") for day in (first, last))
    return Sql(
        f"REPLACE(date_tag, ?, '0') <= ? AND date_tag >= ? OR date_tag IS NULL AND {_STARTED_MS} BETWEEN ? AND ?",
        ["?", last_tag, first_tag, first_ms, last_ms + _DAY_MS - 1],
    )


def _players_holding(name: str) -> tuple[Sql, Sql]:
    """Whether White's name holds it, and whether Black's does. A game with one player has neither."""
    white = _compose("black_key <> '' AND {}", _holds("white_key", name))
    return white, _holds("black_key", name)


def _holds(key: str, text: str) -> Sql:
    return Sql(f"INSTR({key}, ?) > 0", [search_key(text)])


def _compose(template: str, *parts: Sql) -> Sql:
    values: list[Value] = [value for part in parts for value in part.values]
    return Sql(template.format(*(f"({part.text})" for part in parts)), values)
