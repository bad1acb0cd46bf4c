"""The people in a class list, and what became of every row that gives none. Whoever shows it chooses the words."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from server.class_list.columns import (
    Column,
    ColumnNeeded,
    column_for,
    columns_of,
    holds_first_names,
    holds_names,
    id_column,
    name_columns,
)
from server.class_list.gradebook import is_summary, lines_of_no_person
from server.class_list.groups import GroupColumns, GroupOptions, distinct
from server.class_list.headings import (
    FAMILY_NAME_FIRST,
    SPANISH_NAME,
    Detail,
    Heading,
    detail_of,
    grouping_of,
    heading_of,
    key_of,
)
from server.class_list.layout import IsId, Layout, find_layout, may_be_header
from server.class_list.names import ids_for, read_name, words_of
from server.class_list.table import ClassListError, Row, read_rows, read_text, without_text_marks
from server.games.refusal import Refusal
from server.games.text import fold, whole_number
from server.words import tr

RATINGS = range(100, 3501)
MOST_GROUPS = 20  # that one list gives one person. Whoever is read with more gets no id

_RATING = re.compile(r"(?:([1-3])[ ,.']?)?([0-9]{3})(?:[.,]0{1,2})?\??")  # a spreadsheet may write 1,200 or 1200.00
_EMAIL = re.compile(r"([^@ ]+)@[^@ ]+\.[^@ ]+")
_NAMES_IN_DOUBT = tr("It is not clear which columns hold the names.")

CheckId = Callable[[str], object]  # raises a `Refusal` for a text that cannot be an id


class RowFault(StrEnum):
    # Nobody is left out.
    TITLE = "title"
    HEADER = "header"
    COMMENT = "comment"
    NO_PERSON = "no-person"
    REPEAT = "repeat"
    MORE_GROUPS = "more-groups"  # for the person of an earlier row
    BAD_RATING = "bad-rating"  # only that cell is passed over

    # Someone gets no id.
    NO_ID = "no-id"
    NO_NAME = "no-name"
    BAD_ID = "bad-id"
    ID_TAKEN = "id-taken"
    EXTRA_CELLS = "extra-cells"
    TOO_LONG = "too-long"  # the name or a group
    MANY_GROUPS = "many-groups"
    NO_CLASS = "no-class"  # in a teacher's list


class Person(NamedTuple):
    id: str | None  # as it is written; None if it is to be made from the name
    row: Row
    name: str
    group: str  # their class, or empty
    more_groups: tuple[str, ...]
    rating: int | None
    short_name: str  # see `Name`

    @property
    def groups(self) -> tuple[str, ...]:
        return (self.group, *self.more_groups) if self.group else self.more_groups

    @property
    def group_keys(self) -> frozenset[str]:
        return frozenset(map(fold, self.groups))


class Unused(NamedTuple):
    row: Row
    fault: RowFault
    earlier: Row | None = None  # the row that it repeats or adds to, or that took its id
    refusal: Refusal | None = None  # of a bad id


@dataclass
class ClassList:
    columns: Sequence[Column]
    column: Column | None  # of the ids; None if they are to be made from names
    name_columns: Sequence[Column]
    groups: GroupColumns
    rating_column: Column | None
    header: Row | None
    guessed_encoding: str | None
    names_are_ids: bool = False  # they are single words, and may have been meant as ids
    possible_header: Row | None = None  # a first row that is taken for a person, though nothing shows that it is one
    mergeable: Row | None = None  # the first row that `merge_rows` adds to an earlier one, or would
    people: list[Person] = field(default_factory=list)
    passed_over: list[Unused] = field(default_factory=list)  # all but the header
    problems: list[Unused] = field(default_factory=list)


def read_class_list(
    data: bytes,
    check_id: CheckId,
    *,
    column: str | None = None,
    name_column: str | None = None,
    encoding: str | None = None,
    has_header: bool | None = None,
    from_names: bool | None = None,
    is_spanish: bool = False,
    groups: GroupOptions = GroupOptions(),  # noqa: B008 (it is immutable)
) -> ClassList:
    """A useless file raises `ClassListError` or `DecodingError`.

    `column` holds the ids, and is a heading or a number from 1. `name_column` may be several, with commas between.
    Ids are left to be made from names if `from_names` says so, or if it is None and the list has names and no ids.
    With `from_names`, `column` stands for `name_column`. Names are Spanish if `is_spanish` or a heading says so.
    """

    def is_id(cell: str) -> bool:
        return _refusal_of(cell, check_id) is None

    text, guessed = read_text(data, encoding)
    if not (rows := read_rows(text)):
        raise ClassListError(tr("The class list is empty."))
    heading = column if column and whole_number(column) is None else None
    name_column = name_column or (column if from_names else None)
    layout, passed_over = _lay_out(rows, is_id, heading, has_header, bool(from_names))
    ids, names = _ids_and_names(layout, is_id, column, name_column, from_names)
    if not (ids or from_names or layout.header):  # under rules for ids, the first names may have been taken for titles
        layout, passed_over = _lay_out(rows, is_id, heading, has_header, True)
        names = name_columns(columns_of(layout), ",".join(str(each.number) for each in names))
    columns, (_, header, body) = columns_of(layout), layout
    group_columns, rating = GroupColumns(columns, header, groups), column_for(columns, Detail.RATING)
    found = ClassList(columns, ids, names, group_columns, rating, header, guessed, passed_over=passed_over)
    found.names_are_ids = not (ids or from_names or len(names) > 1 or holds_names(names[0]))
    if has_header is None and header is None and may_be_header(body[0]):
        found.possible_header = body[0]
    _read_body(body, check_id, found, is_spanish)
    if ids is None:
        people, merged = _merged_by_name(found.people)
        found.mergeable = merged[0].row if merged else None
        if groups.merge_rows:
            found.people, found.passed_over = people, [*passed_over, *merged]
    found.passed_over.sort(key=lambda unused: unused.row.line)
    return found


def _lay_out(
    rows: Sequence[Row], is_id: IsId, heading: str | None, has_header: bool | None, of_names: bool
) -> tuple[Layout, list[Unused]]:
    """With a body that holds only people, and the rows that are left out of it."""
    titles, header, below = find_layout(rows, is_id, heading, has_header, of_names)
    passed_over = [Unused(row, RowFault.COMMENT if row.is_comment else RowFault.TITLE) for row in titles]
    body = []
    for row in below:
        if row.is_comment or (header and row.cells == header.cells):
            passed_over.append(Unused(row, RowFault.COMMENT if row.is_comment else RowFault.HEADER))
        elif is_summary(row):
            passed_over.append(Unused(row, RowFault.NO_PERSON))
        else:
            body.append(row)
    if not body:
        raise ClassListError(
            tr("The class list has a header, and no users under it.")
            if header
            else tr("The class list has only comments.")
        )
    return Layout(titles, header, without_text_marks(body)), passed_over


def _ids_and_names(
    layout: Layout, is_id: IsId, wanted: str | None, wanted_names: str | None, from_names: bool | None
) -> tuple[Column | None, list[Column]]:
    columns = columns_of(layout)
    unheaded = [
        each for each in columns if holds_names(each) and not (detail_of(each.heading) or grouping_of(each.heading))
    ]
    names = name_columns(columns, wanted_names) or (unheaded if len(unheaded) == 1 else [])
    if from_names:
        if not (names or len(columns) == 1):
            raise ColumnNeeded(_NAMES_IN_DOUBT, columns)
        return None, names or columns
    if (ids := id_column(layout, is_id, wanted, bool(names))) is None:
        return None, names
    is_unclaimed = wanted is None and from_names is None and heading_of(ids.heading) > Heading.EMAIL
    if is_unclaimed and names in ([], [ids]) and holds_first_names(ids):
        rivals = [each for each in columns if not each.heading and holds_first_names(each) and len({*each.cells}) > 1]
        if len(rivals) > 1 and not names:
            raise ColumnNeeded(_NAMES_IN_DOUBT, columns)
        return None, [ids]
    if holds_names(ids):
        return None, [ids]
    return ids, [each for each in names if each != ids]


def _read_body(body: Sequence[Row], check_id: CheckId, found: ClassList, is_spanish: bool) -> None:
    at, header = (found.column or found.name_columns[0]).number - 1, found.header
    nobody = lines_of_no_person(body, at, has_ids=found.column is not None)
    is_family_first = any(re.fullmatch(FAMILY_NAME_FIRST, key_of(each.heading)) for each in found.name_columns)
    is_spanish = is_spanish or any(re.fullmatch(SPANISH_NAME, key_of(each.heading)) for each in found.name_columns)
    places: dict[str, int] = {}  # in `found.people`, by id
    for row in body:
        name, short_name = read_name([_cell(row, each) for each in found.name_columns], is_family_first, is_spanish)
        cell, rating = row.cell(at), _cell(row, found.rating_column)
        person = Person(
            found.column and _id_in(cell), row, name, *found.groups.read(row), _rating_in(rating), short_name
        )
        if row.line in nobody:
            found.passed_over.append(Unused(row, RowFault.NO_PERSON))
        elif header and at and any(row.cells[len(header.cells) :]):
            found.problems.append(Unused(row, RowFault.EXTRA_CELLS))
        elif person.id is None:
            if next(ids_for(name), None):
                found.people.append(person)  # two equal rows are namesakes
            else:
                found.problems.append(Unused(row, RowFault.NO_NAME))
        elif not cell:
            found.problems.append(Unused(row, RowFault.NO_ID))
        elif refusal := _refusal_of(cell, check_id):
            found.problems.append(Unused(row, RowFault.BAD_ID, refusal=refusal))
        elif (place := places.setdefault(fold(person.id), len(found.people))) == len(found.people):
            found.people.append(person)
        else:
            _read_again(person, place, at, found)
        if found.people and found.people[-1] is person and person.rating is None and rating.strip("-0 "):
            found.passed_over.append(Unused(row, RowFault.BAD_RATING))


def _read_again(person: Person, place: int, id_at: int, found: ClassList) -> None:
    """A row with the id of an earlier one. A timetable's export has a row for each of a pupil's groups."""
    first = found.people[place]
    has_same_name = not person.name or words_of(person.name) == words_of(first.name)
    is_same = has_same_name and fold(first.row.cell(id_at)) == fold(person.row.cell(id_at))
    of_groups = {each.number - 1 for each in (*found.groups.taken, *found.groups.offered)}
    differing = {at for at, cell in enumerate(person.row.cells) if cell and cell != first.row.cell(at)}
    if is_same and person.group_keys - first.group_keys:
        found.people[place] = _with_groups_of(first, person)
        found.passed_over.append(Unused(person.row, RowFault.MORE_GROUPS, first.row))
    elif differing <= of_groups:
        found.passed_over.append(Unused(person.row, RowFault.REPEAT, first.row))
    else:
        found.problems.append(Unused(person.row, RowFault.ID_TAKEN, first.row))


def _merged_by_name(people: Sequence[Person]) -> tuple[list[Person], list[Unused]]:
    """As if a name that comes again with another group were the same person. Also the rows that are then left over.

    Where the rows of one name and class differ in their other groups, the class tells namesakes apart.
    """
    variants: defaultdict[tuple[frozenset[str], str], set[frozenset[str]]] = defaultdict(set)
    for each in people:
        variants[words_of(each.name), fold(each.group)].add(each.group_keys)
    by_class = any(len(each) > 1 for each in variants.values())
    kept, merged, places = list[Person](), [], dict[tuple[frozenset[str], str], int]()
    for each in people:
        place = places.setdefault((words_of(each.name), fold(each.group) if by_class else ""), len(kept))
        if place < len(kept) and each.group_keys - kept[place].group_keys:
            kept[place] = _with_groups_of(kept[place], each)
            merged.append(Unused(each.row, RowFault.MORE_GROUPS, kept[place].row))
        else:
            kept.append(each)
    return kept, merged


def _with_groups_of(first: Person, later: Person) -> Person:
    group = first.group or later.group
    more = distinct([*first.more_groups, later.group, *later.more_groups], but=group)
    return first._replace(group=group, more_groups=more[: MOST_GROUPS + 1], rating=first.rating or later.rating)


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
