"""Finding where a class list's people begin: under its titles, and under its header if it has one."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from server.class_list.headings import Heading, heading_of, key_of, shape_of
from server.class_list.table import Row

_MOST_TITLE_ROWS = 20
_MOST_PHRASES = 3  # above a plain list. Any more, and they are likelier to be people's full names
_MARK_OF_DATA = re.compile("[0-9@]")
# How much a heading speaks for its row. A pupil may be called `login2`, so a word within a longer one counts little.
_WEIGHTS = {Heading.WITH_LOGIN: 0, Heading.EMAIL: 1, Heading.OTHER: 1, Heading.UNKNOWN: 0, Heading.NOT_THE_PUPILS: 0}

IsId = Callable[[str], bool]


class Layout(NamedTuple):
    titles: Sequence[Row]
    header: Row | None
    body: Sequence[Row]


def find_layout(
    rows: Sequence[Row], is_id: IsId, wanted: str | None, has_header: bool | None, of_names: bool
) -> Layout:
    """`wanted` is a heading that the header is said to hold. With `has_header` None, the rows decide."""
    is_id = _may_be_name if of_names else is_id
    if has_header is not False and (at := _find_header(rows, is_id, wanted)) is not None:
        return Layout(rows[:at], rows[at], rows[at + 1 :])
    at = _count_titles(rows, is_id)
    first, rest = rows[at], [row for row in rows[at + 1 :] if not row.is_comment]
    if has_header and at and usual_width(rows) == 1 and not _differences(first, rest):
        at -= 1  # the header is a phrase, which was counted as a title
    elif not (has_header or (has_header is None and _stands_out(first, rest))):
        return Layout(rows[:at], None, rows[at:])
    return Layout(rows[:at], rows[at], rows[at + 1 :])


def may_be_header(row: Row) -> bool:
    """Any cell with no digit and no @ may be a heading, in a language that we do not know."""
    return not all(_MARK_OF_DATA.search(cell) for cell in row.cells if cell)


def usual_width(rows: Sequence[Row]) -> int:
    return sorted(row.filled for row in rows)[len(rows) // 2]


def _may_be_name(cell: str) -> bool:
    return bool(cell) and not _MARK_OF_DATA.search(cell)


def _find_header(rows: Sequence[Row], is_id: IsId, wanted: str | None) -> int | None:
    """Of the rows that hold a known heading, the one that holds most. A title may hold one too, as in `Class,7b`."""
    width, best, most, users_above = usual_width(rows), None, 0, 0
    wanted = None if wanted is None else key_of(wanted)
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        cells = [*filter(key_of, row.cells)]
        score = sum(3 * (key_of(cell) == wanted) + _WEIGHTS.get(heading_of(cell), 2) for cell in cells)
        if score > most and (row.filled > 1 or width == 1 or at == 0):
            best, most = at, score
        users_above += not score and row.filled >= width and any(map(is_id, row.cells))
        if users_above > 1:  # so that a pupil who goes by `user` is no header
            break
    return best


def _count_titles(rows: Sequence[Row], is_id: IsId) -> int:
    """Above a table, rows of one cell; above a plain list, phrases."""
    is_table = usual_width(rows) > 1
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if is_table and row.filled > 1 and not row.is_comment:
            return at
        if not is_table and any(map(is_id, row.cells)):
            return at if at <= min(_MOST_PHRASES, len(rows) - at) else 0
    return 0


def _stands_out(first: Row, rest: Sequence[Row]) -> bool:
    """A header in words that we do not know. One odd cell is too little, since names can be odd."""
    if len(rest) < 2 or first.filled < 2:
        return False
    if _MARK_OF_DATA.search("".join(first.cells)):
        return False
    columns = [column for column, cell in enumerate(first.cells) if cell]
    has_marks_below = any(all(_MARK_OF_DATA.search(row.cell(column)) for row in rest) for column in columns)
    return has_marks_below or _differences(first, rest) > 1


def _differences(first: Row, rest: Sequence[Row]) -> int:
    """In how many columns all other rows agree on something that the first lacks."""
    count = 0
    for column, cell in enumerate(first.cells):
        below = {shape_of(row.cell(column)) for row in rest if row.cell(column)}
        if cell and below:
            count += any(own not in others for own, *others in zip(shape_of(cell), *below, strict=True))
    return count
