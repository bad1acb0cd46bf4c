"""Tables as CSV files for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Users' text stays text. The byte order mark is how Excel learns that this is UTF-8."""
    file = io.StringIO()
    csv.writer(file).writerows([_cell(each) for each in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    # Where semicolons separate the cells, a spreadsheet would begin a new one after each.
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_STARTS_A_FORMULA) else part for part in value.split(";")
    )
