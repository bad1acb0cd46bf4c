"""The groups that a row names: its class, and any more, such as a school, a section or clubs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from server.class_list.columns import Column, ColumnNeeded, column_for, named_columns
from server.class_list.headings import YEAR_OF_A_CLASS, Detail, Grouping, grouping_of, key_of
from server.class_list.names import is_east_asian
from server.class_list.table import Row
from server.games.text import fold

NO_COLUMN = "0"

_SELDOM_A_CLASS = re.compile("section|team")  # so not the class, if it is chosen for more groups
_BARE = re.compile(r"[0-9]+[.ºª°]?|[A-Za-zΑ-ωА-я]|[IVX]{2,4}")
_SCHOOL_YEAR = re.compile("[0-9]{4}|[0-9]{2}[-/][0-9]{2}")  # as in Curso 2026/27
_WITHOUT_YEAR = re.compile("[0-9]+반?|[^0-9]+")  # 2반 or B, but not 3-2 or 1º ESO B
_YES = re.compile("x|y|yes|true|ja|oui|s[ií]|да|o|예|[✓✔]\ufe0f?", re.IGNORECASE)
_NO = re.compile("n|no|false|nein|nee|non|нет|아니[오요]", re.IGNORECASE)
_NOTHING = re.compile("[-\u2013\u2014?]*|n/a|none", re.IGNORECASE)


class NoGroupColumn(ColumnNeeded):
    """`GroupOptions` name a column that the list does not have."""


class GroupOptions(NamedTuple):
    """Columns are headings or numbers, with commas between, or `NO_COLUMN`. None leaves them to the headings."""

    class_column: str | None = None  # several are joined, as "5" and "A" give "5 A"
    group_columns: str | None = None
    merge_rows: bool = False  # whether rows with one name and different groups are one person


class GroupColumns:
    """Unless it is asked for more, it takes the class, and those headed like Groups or Group 2.

    An office's export has a year and a house whether or not the teacher wants them, so those are only `offered`.
    """

    def __init__(self, columns: Sequence[Column], header: Row | None, options: GroupOptions) -> None:
        self._kinds = {each.number: grouping_of(each.heading) for each in columns}
        lists = [each for each in columns if self._kinds[each.number] is Grouping.GROUPS]
        more = _chosen(columns, options.group_columns, lists)
        classes = [each for each in columns if not (each in more and _SELDOM_A_CLASS.fullmatch(key_of(each.heading)))]
        self.of_class = _chosen(columns, options.class_column, _class_columns(classes, more))
        self.more = [each for each in more if each not in self.of_class]
        self.offered = [each for each in columns if self._kinds[each.number] and each not in self.taken]
        self._last = len(header.cells) if header else None
        self._of_ticks = {each.number for each in self.more if _holds_ticks(each)}
        self._ambiguous = self._sharing_values()

    @property
    def taken(self) -> list[Column]:
        return [*self.of_class, *self.more]

    def read(self, row: Row) -> tuple[str, tuple[str, ...]]:
        """Its class, which may be empty, and its other groups."""
        joined = " ".join(filter(None, (_part_of_class(row, each) for each in self.of_class)))
        first, *others = _parts(joined, ";|") or [""]  # a class's own name may hold a comma
        more = (name for column in self.more for name in self._names(row, column))
        return first, distinct([*others, *more], but=first)

    def _names(self, row: Row, column: Column) -> list[str]:
        cell = row.cell(column.number - 1)
        if column.number in self._of_ticks:
            return [column.heading] if _YES.fullmatch(cell) or cell == "1" else []
        if column.number == self._last:  # a list that is typed by hand has no quotation marks round the cell
            cell = ", ".join(filter(None, row.cells[column.number - 1 :]))
        values = _values(cell, self._kinds[column.number])
        if not column.heading or self._kinds[column.number] is Grouping.GROUPS:
            return values
        is_ambiguous = column.number in self._ambiguous
        return [_headed(each, column.heading) if is_ambiguous or _BARE.fullmatch(each) else each for each in values]

    def _sharing_values(self) -> set[int]:
        """The house Red is not the team Red, but Chess is the same under Club 1 and Club 2."""
        by_value: defaultdict[str, list[Column]] = defaultdict(list)
        for column in self.taken:
            if (kind := self._kinds[column.number]) is not Grouping.GROUPS and column.number not in self._of_ticks:
                for value in {fold(value) for cell in {*column.cells} for value in _values(cell, kind)}:
                    by_value[value].append(column)
        return {
            column.number
            for value, columns in by_value.items()
            if not _BARE.fullmatch(value) and len({key_of(each.heading).rstrip("0123456789") for each in columns}) > 1
            for column in columns
        }


def distinct(names: Iterable[str], but: str = "") -> tuple[str, ...]:
    """Each in its first spelling."""
    found = {"": "", fold(but): but}
    known = len(found)
    for name in names:
        found.setdefault(fold(name), name)
    return tuple(found.values())[known:]


def _chosen(columns: Sequence[Column], wanted: str | None, usual: list[Column]) -> list[Column]:
    if wanted is None:
        return usual
    if wanted.strip() == NO_COLUMN:
        return []
    try:
        return [*{each.number: each for each in named_columns(columns, wanted)}.values()]
    except ColumnNeeded as error:
        raise NoGroupColumn(error.message, columns) from None


def _class_columns(columns: Sequence[Column], more: Sequence[Column]) -> list[Column]:
    own = column_for(columns, Detail.GROUP)
    if own and not _WITHOUT_YEAR.fullmatch(own.cells[0]):
        return [own]
    years = (each for each in columns if each not in more and re.fullmatch(YEAR_OF_A_CLASS, key_of(each.heading)))
    year = next((each for each in years if not _SCHOOL_YEAR.search(each.cells[0])), None)
    return [each for each in (year, own) if each]


def _part_of_class(row: Row, column: Column) -> str:
    """In Korean the heading is the number's unit, as in 3학년 2반."""
    cell = row.cell(column.number - 1)
    return cell + unit if cell.isdecimal() and (unit := key_of(column.heading)) in ("학년", "반") else cell


def _holds_ticks(column: Column) -> bool:
    """Such as Chess club: yes, no, yes. Sections X and Y are not that."""
    cells = {cell for cell in column.cells if not _NOTHING.fullmatch(cell)}
    if not column.heading or cells == {"0", "1"}:
        return bool(column.heading)
    if any(len(cell) > 1 and _YES.fullmatch(cell) for cell in cells):  # whatever else it holds, such as "maybe"
        return True
    marks = [cell for cell in cells if not _NO.fullmatch(cell)]
    return all(map(_YES.fullmatch, marks)) and (
        grouping_of(column.heading) is None or any(len(cell) > 1 for cell in cells)
    )


def _values(cell: str, kind: Grouping | None) -> list[str]:
    separators = ";|" if kind is Grouping.SCHOOL else ";|,"  # as in St Mary's, Leeds
    return [
        each
        for each in _parts(cell, separators)
        if not (_NOTHING.fullmatch(each) or (each[1:] and _NO.fullmatch(each)))
    ]


def _parts(cell: str, separators: str) -> list[str]:
    return [part for each in re.split(f"[{separators}]", cell) if (part := each.strip())]


def _headed(value: str, heading: str) -> str:
    heading = heading.rstrip(": ")
    if fold(heading) in fold(value):
        return value
    return f"{value}{heading}" if is_east_asian(heading) else f"{heading} {value}"
