"""The arguments of `games`: which games to list, and from where on."""

import calendar
import contextlib
import re
import unicodedata
from collections.abc import Collection
from datetime import UTC, date, datetime, tzinfo
from typing import NamedTuple

from server.games.refusal import Code, Refusal, quoted
from server.store.search import Outcome, Search

LONGEST_TEXT = 100

_FILTERS = ("opponent", "name", "result", "date", "from", "to", "kind", "zone")
# Within quotes a quote is written twice, so that any text can be given.
_ARGUMENT = re.compile(
    r'(?:all|before +(?P<before>[0-9]{1,18})|(?P<key>\w+): *(?:"(?P<quoted>(?:[^"]|"")*)"|(?P<bare>[^" ]\S*)))(?: +|$)',
    re.IGNORECASE,
)
_DATE = re.compile(r"([0-9]{4})(?:[-./]([0-9]{1,2})(?:[-./]([0-9]{1,2}))?)?")
_OTHER_SPELLINGS = {"win": "won", "loss": "lost", "draw": "drawn", "1/2-1/2": "drawn"}


class Listing(NamedTuple):
    finished_too: bool
    before: int | None
    search: Search | None
    filters: str  # as they were typed


def read_listing(text: str, kinds: Collection[str]) -> Listing:
    finished_too, before, values, typed = False, None, dict[str, str](), []
    text, place = text.strip(), 0
    while place < len(text):
        match = _ARGUMENT.match(text, place)
        if not match or (match["key"] and match["key"].lower() not in _FILTERS):
            raise _bad(
                f"{quoted(text[place:])} is no filter: say `games`, `games all`, or for example"
                ' `games opponent:bob name:"club night" result:won date:2024-05`'
            )
        if match["key"]:
            if (key := match["key"].lower()) in values:
                raise _bad(f"`{key}:` is given twice")
            values[key] = _tidy(key, match["bare"] or match["quoted"].replace('""', '"'))
            typed.append(match[0].strip())
        elif match["before"]:
            before = int(match["before"])
        else:
            finished_too = True
        place = match.end()
    return Listing(finished_too, before, _search(values, kinds) if values else None, " ".join(typed))


def _search(values: dict[str, str], kinds: Collection[str]) -> Search:
    if (kind := values.get("kind", "").lower()) and kind not in kinds:
        raise _bad(f"{quoted(kind)} is none of {', '.join(kinds)}")
    firsts = [_days(values[key])[0] for key in ("date", "from") if key in values]
    lasts = [_days(values[key])[1] for key in ("date", "to") if key in values]
    if firsts and lasts and max(firsts) > min(lasts):
        raise _bad("those dates end before they begin")
    return Search(
        values.get("opponent", ""),
        values.get("name", ""),
        kind,
        _outcome(values["result"].lower()) if "result" in values else None,
        max(firsts, default=None),
        min(lasts, default=None),
        _zone(values["zone"]) if "zone" in values else UTC,
    )


def _tidy(key: str, value: str) -> str:
    if not 0 < len(value := " ".join(value.split())) <= LONGEST_TEXT:
        raise _bad(f"`{key}:` takes 1 to {LONGEST_TEXT} characters")
    return unicodedata.normalize("NFC", value)


def _outcome(word: str) -> Outcome:
    try:
        return Outcome(_OTHER_SPELLINGS.get(word, word))
    except ValueError:
        raise _bad(f"{quoted(word)} is none of {', '.join(Outcome)}") from None


def _days(text: str) -> tuple[date, date]:
    """The first and the last of a year, a month or a day."""
    if match := _DATE.fullmatch(text):
        year, month, day = match.groups()
        with contextlib.suppress(ValueError):
            first, last_month = date(int(year), int(month or 1), int(day or 1)), int(month or 12)
            return first, first if day else date(first.year, last_month, calendar.monthrange(first.year, last_month)[1])
    raise _bad(f"{quoted(text)} is no date: write 2024, 2024-05 or 2024-05-31")


def _zone(text: str) -> tzinfo:
    try:
        return datetime.strptime(text, "%z").tzinfo or UTC
    except ValueError:
        raise _bad(f"{quoted(text)} is no distance from UTC: write +02:00 or -05:00") from None


def _bad(message: str) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, message)
