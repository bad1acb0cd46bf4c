"""Dates, numbers and lists in a sentence, as its reader's language writes them. Not for what programs read."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import reduce

from server.words import Sentence, Words, joined, trc


def day(iso: str) -> Sentence:
    year, month, day = iso.split("-")
    return trc("a date in digits, as in 2027-01-31", "{year}-{month}-{day}", year=year, month=month, day=day)


def day_at(at_ms: int) -> Sentence:
    """In UTC, the one time zone that sentences know."""
    return day(f"{datetime.fromtimestamp(at_ms / 1000, UTC):%Y-%m-%d}")


def moment(at_ms: int) -> Sentence:
    return joined(" ", [day_at(at_ms), f"{datetime.fromtimestamp(at_ms / 1000, UTC):%H:%M}"])


def decimal(number: float, spec: str = "g") -> Words:
    whole, _, fraction = format(number, spec).partition(".")
    if not fraction:
        return whole
    return trc("a number with the decimal mark, as in 2.5", "{whole}.{fraction}", whole=whole, fraction=fraction)


def thousands(number: int) -> Words:
    pair = trc("a number with the mark between thousands, as in 65,536", "{thousands},{units}")
    groups: list[Words] = [*f"{number:,}".split(",")]
    return reduce(lambda high, low: pair.filled(thousands=high, units=low), groups)


def all_of(items: Iterable[Words]) -> Words:
    return _listed(trc("the end of a list: use your word for 'and', if lists have one", "{others}, {last}"), items)


def one_of(items: Iterable[Words]) -> Words:
    return _listed(trc("the end of a list of choices: use your word for 'or'", "{others}, {last}"), items)


def _listed(ending: Sentence, items: Iterable[Words]) -> Words:
    *others, last = [*items] or [""]
    return ending.filled(others=joined(", ", others), last=last) if others else last
