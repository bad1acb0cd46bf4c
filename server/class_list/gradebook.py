"""The rows that a gradebook puts above and below its people, such as the points possible or an average."""

import re
from collections.abc import Sequence
from itertools import takewhile

from server.class_list.headings import key_of
from server.class_list.table import MEASURE, Row

_SUMMARY = re.compile(
    "(class|group|overall|grand)?(average|mean|median|total|maximum|minimum)s?|(max|maximum|total)?points(possible)?"
    "|durchschnitt|mittelwert|summe|moyenne|promedio|среднее|итого|평균|합계"
)
_FIGURE = re.compile(r"[-+]?[0-9][-0-9 ,.'/%]*")  # a sum may be far larger than any mark


def lines_of_no_person(rows: Sequence[Row], id_at: int) -> set[int]:
    """Only rows at either end can be such. A person who merely lacks an id is not among them."""
    people = [row for row in rows if row.cell(id_at) and not _is_summary(row)]
    if not people:
        return set()
    # The columns that say who someone is: everyone has them filled, and not with marks.
    personal = [
        at
        for at in range(len(people[0].cells))
        if at != id_at and all(row.cell(at) and not _is_mark(row.cell(at)) for row in people)
    ]

    def is_nobody(row: Row) -> bool:
        if _is_summary(row):
            return True
        filled = sum(bool(row.cell(at)) for at in personal)
        has_marks = any(map(_is_mark, row.cells))
        return not row.cell(id_at) and 2 * filled < len(personal) and (has_marks or not filled)

    return {row.line for end in (rows, reversed(rows)) for row in takewhile(is_nobody, end)}


def _is_summary(row: Row) -> bool:
    """Its label, and nothing else but figures."""
    label, *others = filter(None, row.cells)
    is_labelled = _SUMMARY.fullmatch(key_of(label)) is not None
    return is_labelled and bool(others) and all(map(_FIGURE.fullmatch, others))


def _is_mark(cell: str) -> bool:
    return MEASURE.fullmatch(cell.rstrip(" %").replace(",", ".")) is not None
