"""What lists and searches know of a game without a replay."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from infra.clock import calendar_ms
from infra.sql import Row, Transaction, Value, Write, insert, marks
from server.store.plain_ids import without_accents

_LONGEST_EVENT = 60
_DATE_WITH_YEAR = re.compile(r"[0-2].{3}\..{2}\..{2}")  # as in 1972.07.11 or 1972.??.??


class Facts(NamedTuple):
    """Those that are known at a game's start."""

    is_imported: bool = False
    variant: str | None = None  # this and the next three are the terms of a game with two sides
    time_control: str | None = None
    is_rated: bool = False
    has_position: bool = False
    event_tag: str | None = None  # this and the next are an imported game's, if they say anything
    date_tag: str | None = None

    @classmethod
    def imported(cls, tags: Mapping[str, str]) -> "Facts":
        event, date = tags.get("Event", ""), _DATE_WITH_YEAR.match(tags.get("Date", ""))
        if len(event) > _LONGEST_EVENT or not event.strip("?. "):  # a study's ends with the chapter, which must stay
            event = tags.get("ChapterName", event)
        event = event[:_LONGEST_EVENT]
        return cls(True, event_tag=event if event.strip("?. ") else None, date_tag=date[0] if date else None)


class StoredResult(NamedTuple):
    outcome: str
    reason: str  # in English, or in a game author's own words
    ending: str | None = None  # of a game with two sides
    wording: str | None = None  # JSON: the catalogue's entry and its values, where `ending` does not tell it all

    def __str__(self) -> str:
        return f"{self.outcome} {self.reason}"


class Summary(NamedTuple):
    """What every list has of a game."""

    number: int
    kind: str
    title: str  # in English, or a game author's own
    players: Sequence[str]
    started_ms: int
    setup: Mapping[str, Any]  # empty if it was imported or is a teacher's board, since that holds all of its notes
    facts: Facts
    result: StoredResult | None


_FACTS, _RESULT = ", ".join(Facts._fields), ", ".join(StoredResult._fields)
# The last columns of a query that has `JOIN_FACTS` after `games`. `summary_of` reads them.
SUMMARY = (
    f"games.number, kind, title, players, started_ms, CASE WHEN is_imported = 0 AND kind <> 'demo' THEN setup END,"
    f" {_FACTS}, {_RESULT}"
)
JOIN_FACTS = "LEFT JOIN game_facts ON game_facts.game = games.number"


def summary_of(columns: Sequence[Any]) -> Summary:
    number, kind, title, players, started_ms, setup, *rest = columns
    is_imported, variant, time_control, is_rated, has_position, event_tag, date_tag, *result = rest
    facts = Facts(bool(is_imported), variant, time_control, bool(is_rated), bool(has_position), event_tag, date_tag)
    ended = None if result[0] is None else StoredResult(*result)
    return Summary(number, kind, title, parsed(players) or (), started_ms, parsed(setup), facts, ended)


def parsed(text: str | None) -> Any:
    """A damaged game must not take a whole list with it."""
    try:
        return json.loads(text or "{}")
    except ValueError:
        return {}


def search_key(text: str) -> str:
    """It is stored, so a change here needs a migration that fills the keys anew."""
    return without_accents(unicodedata.normalize("NFKC", text).casefold())


def facts_of(title: str, players: Sequence[str], facts: Facts, result: StoredResult | None) -> Row:
    """A row for `write_facts`, but for the game's number."""
    white, black = (*map(search_key, players), "", "")[:2]
    known: list[Value] = [int(each) if isinstance(each, bool) else each for each in facts]
    return *known, white, black, search_key(title), *(result or (None,) * len(StoredResult._fields))


def write_facts(rows: Mapping[int, Row]) -> Transaction[None]:
    """By game."""
    head = f"INSERT INTO game_facts (game, {_FACTS}, white_key, black_key, title_key, {_RESULT})"
    yield from insert(head, [(game, *row) for game, row in rows.items()])


def write_result(games: Sequence[int], result: StoredResult) -> Transaction[None]:
    these, columns = marks(len(games)), ", ".join(f"{name} = ?" for name in result._fields)
    yield Write(f"UPDATE games SET result = ? WHERE number IN {these}", (str(result), *games))
    yield Write(
        f"UPDATE game_facts SET {columns}, ended_ms = ? WHERE game IN {these}", (*result, calendar_ms(), *games)
    )


def write_name_key(game: int, user_id: str, name: str) -> Write:
    """It does nothing if the seat has just gone."""
    seat = "SELECT game, user_id, ? FROM seats WHERE game = ? AND user_id = ?"
    return Write(f"REPLACE INTO name_keys (game, user_id, search_key) {seat}", (search_key(name), game, user_id))
