"""The people in a class list, and what became of every row that gives none. Whoever shows it chooses the words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from server.class_list.columns import (
    Column,
    ColumnNeeded,
    column_for,
    columns_of,
    holds_ids,
    holds_names,
    id_column,
    is_no_id,
    name_columns,
)
from server.class_list.gradebook import lines_of_no_person
from server.class_list.headings import Detail, detail_of
from server.class_list.layout import IsId, Layout, find_layout, may_be_header
from server.class_list.names import ids_for, whole_name
from server.class_list.table import ClassListError, Row, read_rows, read_text, without_text_marks
from server.games.refusal import Refusal
from server.games.text import fold, whole_number

RATINGS = range(100, 3501)

_RATING = re.compile(r"(?:([1-3])[ ,.']?)?([0-9]{3})(?:[.,]0{1,2})?\??")  # a spreadsheet may write 1,200 or 1200.00
_EMAIL = re.compile(r"([^@ ]+)@[^@ ]+\.[^@ ]+")

CheckId = Callable[[str], object]  # raises a `Refusal` for a text that cannot be an id


class Why(Enum):
    # Nobody is left out.
    TITLE = auto()
    HEADER = auto()
    COMMENT = auto()
    NO_PERSON = auto()
    REPEAT = auto()
    BAD_RATING = auto()  # only that cell is passed over

    # Someone gets no id.
    NO_ID = auto()
    NO_NAME = auto()
    BAD_ID = auto()
    ID_TAKEN = auto()
    EXTRA_CELLS = auto()


class Person(NamedTuple):
    id: str | None  # as it is written; None if it is to be made from the name
    row: Row
    name: str
    group: str
    rating: int | None


class Unused(NamedTuple):
    row: Row
    why: Why
    earlier: Row | None = None  # the row that it repeats, or that took its id
    refusal: Refusal | None = None  # of a bad id


@dataclass
class ClassList:
    columns: Sequence[Column]
    column: Column | None  # of the ids; None if they are to be made from names
    name_columns: Sequence[Column]
    group_column: Column | None
    rating_column: Column | None
    header: Row | None
    guessed_encoding: str | None
    possible_header: Row | None = None  # a first row that is taken for a person, though nothing shows that it is one
    people: list[Person] = field(default_factory=list)
    passed_over: list[Unused] = field(default_factory=list)  # all but the header
    problems: list[Unused] = field(default_factory=list)

    @property
    def ids_are_names(self) -> bool:
        """A name of one word is a good id too, until two people share it."""
        return self.column in self.name_columns


def read_class_list(
    data: bytes,
    check_id: CheckId,
    *,
    column: str | None = None,
    encoding: str | None = None,
    has_header: bool | None = None,
    from_names: bool = False,
) -> ClassList:
    """`column` is a heading, or a number from 1. A useless file raises `ClassListError` or `DecodingError`.

    Ids are left to be made from names if `from_names` says so, or if the list plainly has names and no ids.
    """

    def is_id(cell: str) -> bool:
        return _refusal_of(cell, check_id) is None

    text, guessed = read_text(data, encoding)
    if not (rows := read_rows(text)):
        raise ClassListError("it is empty")
    heading = column if column and whole_number(column) is None else None
    titles, header, below = find_layout(rows, is_id, heading, has_header, from_names)
    passed_over = [Unused(row, Why.COMMENT if row.is_comment else Why.TITLE) for row in titles]
    body = []
    for row in below:
        if row.is_comment or (header and row.cells == header.cells):
            passed_over.append(Unused(row, Why.COMMENT if row.is_comment else Why.HEADER))
        else:
            body.append(row)
    if not body:
        raise ClassListError("it has a header, and no users under it" if header else "it has only comments")
    layout = Layout(titles, header, body := without_text_marks(body))
    columns = columns_of(layout)
    ids, names = _ids_and_names(layout, is_id, column, from_names)
    if not (ids or from_names):  # under rules for ids, the first names may have been taken for titles
        return read_class_list(data, check_id, column=column, encoding=encoding, has_header=has_header, from_names=True)
    group, rating = (column_for(columns, detail) for detail in (Detail.GROUP, Detail.RATING))
    found = ClassList(columns, ids, names, group, rating, header, guessed, passed_over=passed_over)
    if has_header is None and header is None and may_be_header(body[0]):
        found.possible_header = body[0]
    _read_body(body, check_id, found)
    found.passed_over.sort(key=lambda unused: unused.row.line)
    return found


def _ids_and_names(
    layout: Layout, is_id: IsId, wanted: str | None, from_names: bool
) -> tuple[Column | None, list[Column]]:
    columns = columns_of(layout)
    unheaded = [each for each in columns if holds_names(each) and not detail_of(each.heading)]
    names = name_columns(columns, wanted if from_names else None) or (unheaded if len(unheaded) == 1 else [])
    if from_names:
        if not (names or len(columns) == 1):
            raise ColumnNeeded("cannot tell which columns hold the names", columns)
        return None, names or columns
    try:
        ids = id_column(layout, is_id, wanted)
    except ColumnNeeded as doubt:
        rivals = [each for each in doubt.columns if not (each in names or detail_of(each.heading))]
        if wanted is None and names and not any(holds_ids(each, is_id) for each in rivals):
            return None, names
        raise
    if wanted is None and names and layout.header and is_no_id(ids, layout.header):
        return None, names
    return (None, [ids]) if holds_names(ids) else (ids, names if layout.header else [])


def _read_body(body: Sequence[Row], check_id: CheckId, found: ClassList) -> None:
    at, header = (found.column or found.name_columns[0]).number - 1, found.header
    nobody = lines_of_no_person(body, at)
    seen: dict[str, Row] = {}
    for row in body:
        name, cell = whole_name([_cell(row, each) for each in found.name_columns]), row.cell(at)
        rating = _cell(row, found.rating_column)
        person = Person(found.column and _id_in(cell), row, name, _cell(row, found.group_column), _rating_in(rating))
        if row.line in nobody:
            found.passed_over.append(Unused(row, Why.NO_PERSON))
        elif header and at and any(row.cells[len(header.cells) :]):
            found.problems.append(Unused(row, Why.EXTRA_CELLS))
        elif person.id is None:
            if next(ids_for(name), None):
                found.people.append(person)  # two equal rows are namesakes
            else:
                found.problems.append(Unused(row, Why.NO_NAME))
        elif not cell:
            found.problems.append(Unused(row, Why.NO_ID))
        elif refusal := _refusal_of(cell, check_id):
            found.problems.append(Unused(row, Why.BAD_ID, refusal=refusal))
        elif (first := seen.setdefault(fold(person.id), row)) is row:
            found.people.append(person)
        elif first.cells == row.cells:
            found.passed_over.append(Unused(row, Why.REPEAT, first))
        else:
            found.problems.append(Unused(row, Why.ID_TAKEN, first))
        if found.people and found.people[-1] is person and person.rating is None and rating.strip("-0 "):
            found.passed_over.append(Unused(row, Why.BAD_RATING))


def _cell(row: Row, column: Column | None) -> str:
    return row.cell(column.number - 1) if column else ""


def _rating_in(cell: str) -> int | None:
    digits = _RATING.fullmatch(cell)
    number = int("".join(digits.groups(""))) if digits else None
    return number if number in RATINGS else None


def _id_in(cell: str) -> str:
    """Of an e-mail address, the part before the @."""
    return address[1] if (address := _EMAIL.fullmatch(cell)) else cell


def _refusal_of(cell: str, check_id: CheckId) -> Refusal | None:
    try:
        check_id(_id_in(cell))
    except Refusal as refusal:
        return refusal.with_traceback(None)
    return None
