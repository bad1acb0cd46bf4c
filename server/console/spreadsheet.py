"""Tables as CSV files for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from server.words import ENGLISH, Language, Sentence, reading_in, trc

# A class list's reader must know these three in every language, so that a download can be uploaded again.
ID = trc("a spreadsheet's heading, over what pupils log in with", "id")
NAME = trc("a spreadsheet's heading", "name")
RATING = trc("a spreadsheet's heading", "rating")

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_TAKEN_FOR_A_DATE_OR_NUMBER = re.compile("[0-9][-0-9 ./:eE]*")  # the id 3-2-15, or 0412


class Spreadsheet(NamedTuple):
    """What the reader's Excel expects. Where the decimal mark is a comma, semicolons separate the cells."""

    language: Language = ENGLISH
    decimal_mark: str = "."

    @classmethod
    def in_country(cls, language: Language, *places: str) -> "Spreadsheet":
        """By the first of those time zones or countries in which the language is spoken."""
        marks = language.decimal_marks
        return cls(language, next(filter(None, map(marks.get, [*filter(None, places), ""])), "."))

    def csv(self, rows: Iterable[Sequence[object]]) -> bytes:
        """Users' text stays text. The byte order mark is how Excel learns that this is UTF-8."""
        file = io.StringIO()
        separator, other = ";," if self.decimal_mark == "," else ",;"
        with reading_in(self.language):
            csv.writer(file, delimiter=separator).writerows([self._cell(each, other) for each in row] for row in rows)
        return file.getvalue().encode("utf-8-sig")

    def _cell(self, value: object, other_separator: str) -> object:
        if isinstance(value, float):
            return str(value).replace(".", self.decimal_mark)
        if not isinstance(value, str | Sentence):
            return value
        text = str(value)
        if self.language is not ENGLISH and _TAKEN_FOR_A_DATE_OR_NUMBER.fullmatch(text):  # programs read the English
            return f'="{text}"'
        # A spreadsheet that expects the other separator would begin a new cell after each.
        return other_separator.join(
            f"'{part}" if part.lstrip(' "').startswith(_STARTS_A_FORMULA) else part
            for part in text.split(other_separator)
        )


def as_date(day: str | None) -> date | None:
    """It is written as YYYY-MM-DD, which Excel reads as a date in every country."""
    return date.fromisoformat(day) if day else None
