"""Finding where a class list's users begin, and which column holds their ids."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from server.class_list.table import ClassListError, Row
from server.games.refusal import Refusal, quoted
from server.games.text import fold, whole_number
from server.play.people.accounts import read_user

_MOST_TITLE_ROWS = 20
_MOST_PHRASES = 3  # above a plain list. Any more, and they are likelier to be people's full names
# Without spaces and punctuation, the likeliest first: beside a user name, a bare ID is the school's own number.
_ID_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        "(user(name|id)?|login(name|id)?|account|handle|nick(name)?)s?|benutzer(name)?|identifiant|usuario|아이디",
        "ids?",
        "(student|pupil|member|player)(id|number|no)|학번",
    )
]
_OTHER_HEADING = re.compile(
    "((first|last|full|given|family|sur|fore|student|pupil)?name|student|pupil|member|player)s?|email(address)?"
    "|class|grade|vorname|nachname|nom|prénom|nombre|apellidos?|이름|성명"
)
_EMAIL = re.compile(r"([^@ ]+)@[^@ ]+\.[^@ ]+")
_MEASURE = re.compile(r"[0-9]{1,3}|[0-9]+([-.][0-9]+)+")  # a row's number, a mark or a date
_MARK_OF_DATA = re.compile("[0-9@]")


class Layout(NamedTuple):
    titles: Sequence[Row]
    header: Row | None
    body: Sequence[Row]
    column: int


def id_in(cell: str) -> str:
    """Of an e-mail address, the part before the @."""
    return address[1] if (address := _EMAIL.fullmatch(cell)) else cell


def find_layout(rows: Sequence[Row], wanted: str | None) -> Layout:
    """`wanted` is a column's heading, or its number from 1."""
    number = whole_number(wanted or "")
    heading = None if wanted is None or number is not None else _key(wanted)
    at = _find_header(rows, heading)
    if at is None:
        first = _count_titles(rows)
        at = first if _stands_out(rows[first], rows[first + 1 :]) else None
    header = None if at is None else rows[at]
    titles, body = (rows[:first], rows[first:]) if at is None else (rows[:at], rows[at + 1 :])
    if not body:
        raise ClassListError("it has a header, and no users under it")
    keys = [*map(_key, header.cells)] if header else []
    if wanted is None:
        return Layout(titles, header, body, _likeliest_column(header, body))
    column = keys.index(heading) if heading in keys else (number or 0) - 1
    if column not in _used_columns(body):
        raise ClassListError(f"it has no column {quoted(wanted)}, only {_listed(_used_columns(body), header, body)}")
    return Layout(titles, header, body, column)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))


def _is_id(cell: str) -> bool:
    try:
        read_user(id_in(cell))
    except Refusal:
        return False
    return True


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _used_columns(rows: Sequence[Row]) -> list[int]:
    return sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})


def _usual_width(rows: Sequence[Row]) -> int:
    return sorted(map(_filled, rows))[len(rows) // 2]


def _find_header(rows: Sequence[Row], heading: str | None) -> int | None:
    """Of the rows that hold a known heading, the one that holds most. A title may hold one too, as in `Class,7b`."""
    width, best, most, users_above = _usual_width(rows), None, 0, 0
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        keys = [*map(_key, row.cells)]
        score = sum(
            3 * (key == heading) + 2 * any(p.fullmatch(key) for p in _ID_HEADINGS) + bool(_OTHER_HEADING.fullmatch(key))
            for key in keys
            if key
        )
        if score > most and (_filled(row) > 1 or width == 1 or at == 0):
            best, most = at, score
        users_above += not score and _filled(row) >= width and any(map(_is_id, row.cells))
        if users_above > 1:  # so that a pupil who goes by `user` is no header
            break
    return best


def _count_titles(rows: Sequence[Row]) -> int:
    """Above a table, rows of one cell; above a plain list, phrases."""
    is_table = _usual_width(rows) > 1
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if is_table and _filled(row) > 1:
            return at
        if not is_table and any(map(_is_id, row.cells)):
            return at if at <= min(_MOST_PHRASES, len(rows) - at) else 0
    return 0


def _stands_out(first: Row, rest: Sequence[Row]) -> bool:
    """A header in words that we do not know: no digit or @ in it, above a column that always has them."""
    if len(rest) < 2 or _filled(first) < 2 or _MARK_OF_DATA.search("".join(first.cells)):
        return False
    columns = [column for column, cell in enumerate(first.cells) if cell]
    return any(all(_MARK_OF_DATA.search(row.cell(column)) for row in rest) for column in columns)


def _likeliest_column(header: Row | None, body: Sequence[Row]) -> int:
    used = _used_columns(body)
    headed = [c for pattern in _ID_HEADINGS for c in used if header and pattern.fullmatch(_key(header.cell(c)))]
    if headed:
        return headed[0]
    if len(used) == 1 or (header is None and _usual_width(body) == 1):
        return max(used, key=lambda column: sum(bool(row.cell(column)) for row in body))
    fitting = [column for column in used if _holds_ids([row.cell(column) for row in body])]
    plain = [column for column in fitting if not any("@" in row.cell(column) for row in body)]
    if len(fitting) == 1 or (len(plain) == 1 and header is None):
        return (plain or fitting)[0]
    choices = _listed(fitting or used, header, body)
    raise ClassListError(f"cannot tell which column holds the ids: choose one with --column, from {choices}")


def _holds_ids(cells: Sequence[str]) -> bool:
    ids = {fold(cell) for cell in cells if _is_id(cell) and not _MEASURE.fullmatch(cell)}
    return 3 * len(ids) > 2 * len(cells)


def _listed(columns: Sequence[int], header: Row | None, body: Sequence[Row]) -> str:
    return ", ".join(f"{column + 1} ({quoted((header or body[0]).cell(column))})" for column in columns[:20])
