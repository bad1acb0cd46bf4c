"""The ids in a class list, and what became of every row that gives none. Whoever shows it chooses the words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from server.class_list.columns import Column, id_column
from server.class_list.gradebook import lines_of_no_person
from server.class_list.layout import Layout, find_layout, may_be_header
from server.class_list.table import ClassListError, Row, read_rows, read_text, without_text_marks
from server.games.refusal import Refusal
from server.games.text import fold, whole_number

_EMAIL = re.compile(r"([^@ ]+)@[^@ ]+\.[^@ ]+")

CheckId = Callable[[str], object]  # raises a `Refusal` for a text that cannot be an id


class Why(Enum):
    # Nobody is left out.
    TITLE = auto()
    HEADER = auto()
    COMMENT = auto()
    NO_PERSON = auto()
    REPEAT = auto()

    # Someone gets no id.
    NO_ID = auto()
    BAD_ID = auto()
    ID_TAKEN = auto()
    EXTRA_CELLS = auto()


class Person(NamedTuple):
    id: str  # as it is written
    row: Row


class Unused(NamedTuple):
    row: Row
    why: Why
    earlier: Row | None = None  # the row that it repeats, or that took its id
    refusal: Refusal | None = None  # of a bad id


@dataclass
class ClassList:
    column: Column
    header: Row | None
    guessed_encoding: str | None
    possible_header: Row | None = None  # a first row that is taken for a person, though nothing shows that it is one
    people: list[Person] = field(default_factory=list)
    passed_over: list[Unused] = field(default_factory=list)  # all but the header
    problems: list[Unused] = field(default_factory=list)


def read_class_list(
    data: bytes,
    check_id: CheckId,
    *,
    column: str | None = None,
    encoding: str | None = None,
    has_header: bool | None = None,
) -> ClassList:
    """`column` is a heading, or a number from 1. A useless file raises `ClassListError` or `DecodingError`."""

    def is_id(cell: str) -> bool:
        return _refusal_of(cell, check_id) is None

    text, guessed = read_text(data, encoding)
    if not (rows := read_rows(text)):
        raise ClassListError("it is empty")
    heading = column if column and whole_number(column) is None else None
    titles, header, below = find_layout(rows, is_id, heading, has_header)
    passed_over = [Unused(row, Why.COMMENT if row.is_comment else Why.TITLE) for row in titles]
    body = []
    for row in below:
        if row.is_comment or (header and row.cells == header.cells):
            passed_over.append(Unused(row, Why.COMMENT if row.is_comment else Why.HEADER))
        else:
            body.append(row)
    if not body:
        raise ClassListError("it has a header, and no users under it" if header else "it has only comments")
    body = without_text_marks(body)
    found = ClassList(id_column(Layout(titles, header, body), is_id, column), header, guessed, passed_over=passed_over)
    if has_header is None and header is None and may_be_header(body[0]):
        found.possible_header = body[0]
    _read_body(body, check_id, found)
    found.passed_over.sort(key=lambda unused: unused.row.line)
    return found


def _read_body(body: Sequence[Row], check_id: CheckId, found: ClassList) -> None:
    at, header = found.column.number - 1, found.header
    nobody = lines_of_no_person(body, at)
    seen: dict[str, Row] = {}
    for row in body:
        if row.line in nobody:
            found.passed_over.append(Unused(row, Why.NO_PERSON))
        elif header and at and any(row.cells[len(header.cells) :]):
            found.problems.append(Unused(row, Why.EXTRA_CELLS))
        elif not (cell := row.cell(at)):
            found.problems.append(Unused(row, Why.NO_ID))
        elif refusal := _refusal_of(cell, check_id):
            found.problems.append(Unused(row, Why.BAD_ID, refusal=refusal))
        elif (first := seen.setdefault(fold(_id_in(cell)), row)) is row:
            found.people.append(Person(_id_in(cell), row))
        elif first.cells == row.cells:
            found.passed_over.append(Unused(row, Why.REPEAT, first))
        else:
            found.problems.append(Unused(row, Why.ID_TAKEN, first))


def _id_in(cell: str) -> str:
    """Of an e-mail address, the part before the @."""
    return address[1] if (address := _EMAIL.fullmatch(cell)) else cell


def _refusal_of(cell: str, check_id: CheckId) -> Refusal | None:
    try:
        check_id(_id_in(cell))
    except Refusal as refusal:
        return refusal.with_traceback(None)
    return None
