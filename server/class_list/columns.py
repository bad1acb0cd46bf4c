"""Which column of a class list holds the ids, and which hold names, groups and ratings."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from server.class_list.headings import Detail, Heading, detail_of, grouping_of, heading_of, key_of
from server.class_list.layout import IsId, Layout, usual_width
from server.class_list.table import MEASURE, ClassListError
from server.games.refusal import shortened
from server.games.text import fold, whole_number
from server.words import Words, tr

_RECORD_NUMBER = re.compile(r"\D{0,4}[0-9][-.0-9]*|[-0-9a-f]{24,}")
_LOGIN = re.compile(r"[^\W\d]+([._]\w+|[0-9]{1,6})")  # Ann.Lee or S4011
_NAME = re.compile(r"[^0-9@_.]+( [0-9])?")
_WHOLE_NAME = re.compile(r"(?=.* )[^0-9@]+")


class Column(NamedTuple):
    number: int  # from 1
    heading: str  # empty if there is no header
    cells: Sequence[str]  # those that are filled


class ColumnNeeded(ClassListError):
    """Whoever brought the file must choose one of `columns`."""

    def __init__(self, message: Words, columns: Sequence[Column] = ()) -> None:  # the default lets it be unpickled
        super().__init__(message)
        self.columns = columns


def id_column(layout: Layout, is_id: IsId, wanted: str | None, has_names: bool) -> Column | None:
    """`wanted` is a column's heading, or its number from 1. None if the list has names, and nothing like a login."""
    columns = columns_of(layout)
    if wanted is not None:
        return _named(columns, wanted)
    if len(columns) == 1 or (layout.header is None and usual_width(layout.body) == 1):
        return max(columns, key=lambda column: len(column.cells))
    fitting = [each for each in columns if _holds_ids(each, is_id) and detail_of(each.heading) is not Detail.RATING]
    if has_names:
        fitting = [each for each in fitting if _may_hold_logins(each, layout)]
    if not (likely := _by_heading(columns, fitting)):
        fitting = [column for column in fitting if 3 * len(column.cells) > 2 * len(layout.body)]
        plain = [column for column in fitting if not any("@" in cell for cell in column.cells)]
        likely = plain if len(plain) == 1 and layout.header is None else fitting
    if has_names and not likely:
        return None
    if len(likely) != 1:
        raise ColumnNeeded(tr("It is not clear which column holds the ids."), likely or columns)
    return likely[0]


def name_columns(columns: Sequence[Column], wanted: str | None = None) -> list[Column]:
    """By their headings, in the order in which a name is said, unless `wanted` names them."""
    if wanted is not None:
        return named_columns(columns, wanted)
    given, family, whole = (column_for(columns, each) for each in (Detail.GIVEN_NAME, Detail.FAMILY_NAME, Detail.NAME))
    # Beside one part of a name, "Name" is the other part.
    second = column_for(columns, Detail.SECOND_FAMILY_NAME) if family else None
    return [each for each in (given or whole, family or (whole if given else None), second) if each]


def named_columns(columns: Sequence[Column], wanted: str) -> list[Column]:
    """`wanted` has headings or numbers from 1, with commas between."""
    return [_named(columns, each) for each in wanted.split(",")]


def column_for(columns: Sequence[Column], detail: Detail) -> Column | None:
    return next((column for column in columns if detail_of(column.heading) is detail), None)


def _may_hold_logins(column: Column, layout: Layout) -> bool:
    """Beside names, from which ids can be made. Everyone sees an id, so a town or a telephone number is none.

    A school gives each pupil an address of their own at one domain. Other addresses are likelier to be parents'.
    """
    if (kind := heading_of(column.heading)) < Heading.EMAIL:
        return True
    if detail_of(column.heading) not in (None, Detail.NAME) or grouping_of(column.heading):
        return False
    [(domain, count)] = Counter(fold(cell).partition("@")[2] for cell in {*column.cells}).most_common(1)
    if not domain:
        return _mostly(column, lambda cell: len(cell) > 1 and (cell.islower() or _LOGIN.fullmatch(cell)))
    before = layout.header.cells[: column.number - 1] if layout.header else []
    is_pupils = kind is Heading.EMAIL and Heading.NOT_THE_PUPILS not in map(heading_of, before[-1:])
    return (is_pupils or not column.heading) and 10 * count >= 9 * len(column.cells)


def holds_first_names(column: Column) -> bool:
    """Whether most of its cells are words that could be names. In small letters only a heading makes them so."""
    is_headed = detail_of(column.heading) is not None
    return _mostly(column, lambda cell: (is_headed or not cell[0].islower()) and _NAME.fullmatch(cell))


def holds_names(column: Column) -> bool:
    """Whether most of its cells are several words, without a digit."""
    return heading_of(column.heading) is not Heading.NOT_THE_PUPILS and _mostly(column, _WHOLE_NAME.fullmatch)


def columns_of(layout: Layout) -> list[Column]:
    cells: dict[int, list[str]] = {}
    for row in layout.body:
        for at, cell in enumerate(row.cells):
            if cell:
                cells.setdefault(at, []).append(cell)
    return [Column(at + 1, layout.header.cell(at) if layout.header else "", cells[at]) for at in sorted(cells)]


def _named(columns: Sequence[Column], wanted: str) -> Column:
    number, key = whole_number(wanted.strip()), key_of(wanted)
    for column in columns:
        if column.number == number or (number is None and column.heading and key_of(column.heading) == key):
            return column
    raise ColumnNeeded(tr('The class list has no column "{column}".', column=shortened(wanted)), columns)


def _by_heading(columns: Sequence[Column], fitting: Sequence[Column]) -> list[Column]:
    """One column, or several to choose from, or none if no heading speaks of ids.

    Pupils know their login, and seldom the number under which a database keeps them. So such numbers are taken only
    if nothing else could be a login.
    """
    kinds = {column.number: heading_of(column.heading) for column in columns}
    headed = [
        column
        for column in sorted(columns, key=lambda column: kinds[column.number])
        if kinds[column.number] < Heading.EMAIL and (kinds[column.number] != Heading.WITH_LOGIN or column in fitting)
    ]
    logins = [column for column in headed if kinds[column.number] == Heading.WITH_LOGIN]
    for column in headed:
        if kinds[column.number] == Heading.WITH_LOGIN:
            return logins
        if kinds[column.number] == Heading.LOGIN or not _holds_numbers(column):
            return [column]
    if not headed:
        return []
    # A school's own number is printed on its cards, so an e-mail address does not rival it.
    is_known = kinds[headed[0].number] == Heading.SCHOOL_NUMBER
    rivals = [
        column
        for column in fitting
        if kinds[column.number] != Heading.OTHER
        and not (is_known and "@" in column.cells[0])
        and not _holds_numbers(column)
        and not all(cell.istitle() for cell in column.cells)
    ]
    return [headed[0], *rivals]


def _holds_numbers(column: Column) -> bool:
    return _mostly(column, _RECORD_NUMBER.fullmatch)


def _mostly(column: Column, test: Callable[[str], object]) -> bool:
    return 3 * sum(bool(test(cell)) for cell in column.cells) > 2 * len(column.cells)


def _holds_ids(column: Column, is_id: IsId) -> bool:
    ids = {fold(cell) for cell in column.cells if is_id(cell) and not MEASURE.fullmatch(cell)}
    return heading_of(column.heading) is not Heading.NOT_THE_PUPILS and 3 * len(ids) > 2 * len(column.cells)
