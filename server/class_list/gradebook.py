"""The rows that a gradebook or a report puts among its people, such as due dates, the points possible or a total."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from server.class_list.headings import key_of
from server.class_list.table import Row

_SAMPLE, _MOST_AT_AN_END = 100, 20  # rows
_HIGHEST_MARK = 100
_MONTHS = "january february march april may june july august september october november december"
_PEOPLE = (
    "(pupils|students|children|people|members|players|records|rows|boys|girls|schüler|élèves|alumn[oa]s|leerlingen)"
)
_SUM = re.compile(
    "(class|group|overall|grand|sub)?(average|total)s?|durchschnitt|summe|moyenne|promedio|итого|평균|합계"
)
_BARE_LABEL = re.compile(f"{_SUM.pattern}|boys|girls")
_LABEL = re.compile(
    f"{_SUM.pattern}|(class|group|overall)?(mean|median|maximum|minimum)s?"
    f"|(total|count|number|no)?(of|de)?{_PEOPLE}(intotal|total|listed)?|(total|number)(inclass|onroll)"
    "|(max|maximum|total|highest|possible)?points|(max|maximum|total|highest|possible)(marks?|score|possible)"
    "|(points|marks)(possible|available)|outof|weight(ing)?"
    "|due(date|on)?|date(due|set)?|deadline|(printed|generated|exported)(on|at)?|pageof"
    "|mittelwert|gesamt|anzahl|datum|punkte|effectif|barème|fecha|totaal|среднее|всего|дата|총원|총명|만점|合計|合计"
)
_HEAD_COUNT = re.compile("((남|여|남자|여자|합?계|총?인원|총원?|재적)[0-9]+명)+")
_NO_VALUE = re.compile(r"[-\u2013\u2014]*|n/a|no due date|\(read only\)", re.IGNORECASE)
_MONTH = "(" + "|".join(f"{name[:3]}({name[3:]})?" for name in _MONTHS.split()) + r")\b"
_DATE = re.compile(
    rf"[0-9]{{1,4}}([-./] ?[0-9]{{1,4}}){{2}}|[0-9]{{1,2}}(st|nd|rd|th|\.)?[- ]{_MONTH}|\b{_MONTH}[-. ]+[0-9]",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[-+/(]?[0-9][-0-9 ,.:'/%)]*[명人名]?")  # a sum may be far larger than any mark


def is_summary(row: Row) -> bool:
    """A label with figures or dates, and nothing else: `Average,,8.5`, `Total: 8` or `8 pupils`."""
    label, *values = filter(None, row.cells)
    if _HEAD_COUNT.fullmatch(key_of(label)):
        return True
    if not all(_is_value(cell) or _NO_VALUE.fullmatch(cell) for cell in values):
        return False
    if (_LABEL if values else _BARE_LABEL).fullmatch(key_of(label)):
        return True
    # An id has no space or colon, so `total8` is someone.
    words = re.sub("[0-9]", "", key_of(_DATE.sub("", label)))
    return bool(re.search("[ :]", label) and re.search("[0-9]", label) and _LABEL.fullmatch(words))


def lines_of_no_person(rows: Sequence[Row], at: int, *, has_ids: bool) -> set[int]:
    """The rows at either end that are nobody by their shape, whatever their words. `at` holds the ids or the names.

    A person who merely lacks an id, or has a name of one word, is not among them.
    """
    if not (people := [row for row in rows if row.cell(at)]):
        return set()
    sample = people[:: 1 + len(people) // _SAMPLE]
    # The columns that say who someone is: most have them filled, and not with marks.
    personal = [
        column
        for column in range(len(sample[len(sample) // 2].cells))
        if column != at and _most(row.cell(column) and not _is_value(row.cell(column)) for row in sample)
    ]

    def is_nobody(row: Row) -> bool:
        filled, others = sum(bool(row.cell(column)) for column in personal), [each for each in sample if each != row]
        label, *values = filter(None, row.cells)
        if not row.cell(at) and 2 * filled < len(personal) and (not filled or any(map(_is_value, row.cells))):
            return True
        if not all(map(_is_value, values)):
            is_bare = row.cell(at) in ("", label) and 2 * filled <= len(personal) and any(map(_is_value, values))
            return is_bare and bool(_LABEL.fullmatch(key_of(label)))
        return (
            (_is_remark(label) and _most(not _is_remark(each.cell(at)) for each in others))
            or _has_dates_for_marks(row, others)
            or (not (has_ids and row.cell(at)) and _has_full_marks(row, others))
        )

    ends = (rows[:_MOST_AT_AN_END], reversed(rows[-_MOST_AT_AN_END:]))
    return {row.line for end in ends for row in takewhile(is_nobody, end)}


def _is_remark(cell: str) -> bool:
    """A label with a colon, or a date with other words."""
    return bool(re.search(":( |$|[0-9])", cell) or (" " in cell and _DATE.search(cell) and key_of(_DATE.sub("", cell))))


def _has_dates_for_marks(row: Row, others: Sequence[Row]) -> bool:
    below = (each.cell(at) for at, cell in enumerate(row.cells) if _DATE.match(cell) for each in others)
    return _most(_is_value(cell) and not _DATE.match(cell) for cell in below if cell)


def _has_full_marks(row: Row, others: Sequence[Row]) -> bool:
    """One word where others have a whole name, and then round marks that nobody beats."""
    marks = {at: _mark_in(cell) for at, cell in enumerate(row.cells) if _is_value(cell)}
    return (
        bool(marks)
        and _words_in(row) == 1
        and _most(_words_in(each) > 1 for each in others)
        and all(0 < mark <= _HIGHEST_MARK and mark % 5 == 0 for mark in marks.values())
        and all(_mark_in(each.cell(at)) <= mark for at, mark in marks.items() for each in others)
    )


def _mark_in(cell: str) -> int:
    return int(digits[0]) if (digits := re.search("[0-9]+", cell)) else 0


def _words_in(row: Row) -> int:
    return sum(len(cell.split()) for cell in row.cells if not _is_value(cell))


def _most(facts: Iterable[object]) -> bool:
    counts = Counter(map(bool, facts))
    return counts[True] > counts[False]


def _is_value(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell) or _DATE.match(cell))
