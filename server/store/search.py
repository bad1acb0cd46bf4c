"""Searching one user's games. No index helps with a part of a name, so the database tries each game in turn."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum

from infra.database import Dialect
from infra.sql import Sql, Transaction, Value
from server.store.dialects import seats_by_user

# An imported game's `Date` tag, cut out of its setup. Within a JSON text every quote is escaped, so only a key matches.
DATE_TAG = """SUBSTR(setup, INSTR(setup, '"Date": "') + 9, 10)"""
# As in 1972.07.11 or 1972.??.??. A game whose tag gives no year goes by the day on which it was stored.
HAS_DATE_TAG = f"({DATE_TAG} LIKE '____.__.__' AND {DATE_TAG} < '3')"

IS_IMPORTED = "(kind = 'chess' AND title LIKE '%, imported')"

GAMES_A_SLICE = 2500

_DAY_MS = 24 * 3600 * 1000
# A subquery, so that only played games which pass the earlier tests cost a visit to their row in `seats`.
_SIDE = (
    f"CASE WHEN NOT {IS_IMPORTED} THEN"
    " (SELECT side FROM seats AS own WHERE own.game = games.number AND own.user_id = seats.user_id) END"
)


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"
    WHITE_WON = "1-0"
    BLACK_WON = "0-1"
    UNFINISHED = "unfinished"


@dataclass(frozen=True, slots=True)
class Search:
    """A game must meet all that is given. A text is any part of one, in any case."""

    opponent: str = ""  # in an imported game, either player
    name: str = ""  # that the user gave the game, or its title
    kind: str = ""
    result: Outcome | None = None
    first_day: date | None = None
    last_day: date | None = None
    zone: tzinfo = UTC  # in which those days begin and end


def conditions(dialect: Dialect, user_id: str, search: Search) -> Sql:
    """For a WHERE over `seats` and `games`. The cheaper tests come first."""
    parts = []
    if search.kind:
        parts.append(Sql("kind = ?", [search.kind]))
    if search.name:
        parts.append(_named(dialect, user_id, search.name))
    if search.first_day or search.last_day:
        parts.append(_dated(search.first_day or date.min, search.last_day or date.max, search.zone))
    if search.opponent:
        parts.append(_against(dialect, search.opponent))
    if search.result:
        parts.append(_ended(dialect, search.result, user_id, search.opponent))
    return _compose(" AND ".join(["{}"] * len(parts)) or "1 = 1", *parts)


def read_slice(
    dialect: Dialect, user_id: str, finished: int, wanted: Sql, before: int, most: int
) -> Transaction[tuple[list[int], int | None]]:
    """Try the next games under `before`. Returns the newest that match, and where to go on unless that was all."""
    seats, own = seats_by_user(dialect), "user_id = ? AND finished = ? AND game < ?"
    text = f"SELECT game FROM {seats} WHERE {own} ORDER BY game DESC LIMIT 1 OFFSET {GAMES_A_SLICE - 1}"
    ends = yield Sql(text, (user_id, finished, before))
    last: int | None = ends[0][0] if ends else None
    join = "STRAIGHT_JOIN" if dialect == "mysql" else "CROSS JOIN"  # each keeps its database from starting at `games`
    rows = yield Sql(
        f"SELECT game FROM {seats} {join} games ON games.number = seats.game"
        f" WHERE {own} AND game >= ? AND {wanted.text} ORDER BY game DESC LIMIT ?",
        (user_id, finished, before, last or 0, *wanted.values, most),
    )
    return [game for (game,) in rows], last


def _against(dialect: Dialect, name: str) -> Sql:
    return _compose(
        f"{{}} AND ({{}} AND COALESCE({_SIDE}, 1) = 1 OR {{}} AND COALESCE({_SIDE}, 0) = 0)",
        _matches(dialect, "players", "", _as_in_json(name), ""),
        *_players_holding(dialect, name),
    )


def _ended(dialect: Dialect, outcome: Outcome, user_id: str, opponent: str) -> Sql:
    if outcome is Outcome.UNFINISHED:
        return Sql("result IS NULL")
    if outcome not in (Outcome.WON, Outcome.LOST):
        return Sql("result LIKE ?", ["1/2-1/2 %" if outcome is Outcome.DRAWN else f"{outcome} %"])
    # An imported game has no side. There the user is whoever faces the opponent that was asked for, or bears the id.
    if opponent:
        is_black, is_white = _players_holding(dialect, opponent)
    else:
        name = _as_in_json(user_id)
        is_white = _matches(dialect, "players", f'["{name}", "', "")
        is_black = _matches(dialect, "players", "", f'", "{name}"]')
    as_white, as_black = ("1-0", "0-1") if outcome is Outcome.WON else ("0-1", "1-0")
    return _compose(
        f"result LIKE '{as_white} %' AND COALESCE({_SIDE} = 0, {{}})"
        f" OR result LIKE '{as_black} %' AND COALESCE({_SIDE} = 1, {{}})",
        is_white,
        is_black,
    )


def _named(dialect: Dialect, user_id: str, name: str) -> Sql:
    return _compose(
        "{} OR games.number IN (SELECT game FROM seats AS named WHERE {} AND name_key IS NOT NULL AND {})",
        _matches(dialect, "title", "", name, ""),
        Sql("named.user_id = ?", [user_id]),
        _matches(dialect, "name_key", "", name.casefold(), ""),
    )


def _dated(first: date, last: date, zone: tzinfo) -> Sql:
    """A tag without its day or month matches if it may lie within the days. A `?` sorts after every digit."""
    first_ms, last_ms = (round(1000 * datetime.combine(day, time(), zone).timestamp()) for day in (first, last))
    first_tag, last_tag = (day.isoformat().replace("-", ".") for day in (first, last))
    return Sql(
        f"REPLACE({DATE_TAG}, ?, '0') <= ? AND {DATE_TAG} >= ? AND {HAS_DATE_TAG}"
        f" OR started_ms >= ? AND started_ms < ? AND NOT {HAS_DATE_TAG}",
        ["?", last_tag, first_tag, first_ms, last_ms + _DAY_MS],
    )


def _players_holding(dialect: Dialect, name: str) -> tuple[Sql, Sql]:
    """Whether White's name holds it, and whether Black's does. They are stored as `["White", "Black"]`."""
    name = _as_in_json(name)
    return _matches(dialect, "players", '["', name, '", "', ""), _matches(dialect, "players", "", '", "', name, '"]')


def _as_in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _matches(dialect: Dialect, column: str, *pieces: str) -> Sql:
    """Whether the column consists of these pieces, in any case, with anything between them."""
    if dialect == "sqlite" and not "".join(pieces).isascii():  # its LIKE knows the case of ASCII letters only
        return Sql(f"{column} GLOB ?", ["*".join("".join(map(_in_any_case, piece)) for piece in pieces)])
    pattern = "%".join(re.sub("[%_!]", r"!\g<0>", piece) for piece in pieces)
    return Sql(
        f"LOWER({column}) LIKE LOWER(?) ESCAPE '!'" if dialect == "mysql" else f"{column} LIKE ? ESCAPE '!'", [pattern]
    )


def _in_any_case(character: str) -> str:
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    return f"[{''.join(sorted(forms))}]" if len(forms) > 1 or character in "*?[" else character


def _compose(template: str, *parts: Sql) -> Sql:
    values: list[Value] = [value for part in parts for value in part.values]
    return Sql(template.format(*(f"({part.text})" for part in parts)), values)
