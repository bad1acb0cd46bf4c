"""The users in a class list, and a word on every row that gives none."""

from dataclasses import dataclass, field

from server.class_list.table import ClassListError, Row, decode, read_rows
from server.cli.class_list.columns import Layout, find_layout, id_in
from server.console.refusals import message_of
from server.games.refusal import Refusal, quoted
from server.play.people.accounts import read_user
from server.store.users import User


@dataclass
class ClassList:
    users: list[User] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was guessed or passed over, with nobody left out
    problems: list[str] = field(default_factory=list)  # one for each row whose person gets no id


def read_class_list(data: bytes, column: str | None = None, encoding: str | None = None) -> ClassList:
    text, guessed = decode(data, encoding)
    if not (rows := read_rows(text)):
        raise ClassListError("it is empty")
    layout, found = find_layout(rows, column), ClassList()
    if guessed:
        found.notes.append(f"read as {guessed}; if the ids look wrong, remove them and add them with --encoding")
    found.notes += [f"line {row.line}: {_shown(row)} is taken for a title" for row in layout.titles]
    if header := layout.header:
        found.notes.append(f"line {header.line}: the ids are under {quoted(header.cell(layout.column))}")
    _read_body(layout, found)
    return found


def _read_body(layout: Layout, found: ClassList) -> None:
    seen: dict[str, Row] = {}
    for row in layout.body:
        if row.cells[0].startswith("# ") or (layout.header and row.cells == layout.header.cells):
            continue
        try:
            user = _user_in(row, layout)
        except ClassListError as error:
            found.problems.append(f"line {row.line}: {error}")
            continue
        first = seen.setdefault(user.id, row)
        if first is row:
            found.users.append(user)
        elif first.cells == row.cells:
            found.notes.append(f"line {row.line}: {quoted(user.name)} repeats line {first.line}")
        else:
            found.problems.append(f"line {row.line}: the id {quoted(user.name)} is already taken by line {first.line}")


def _user_in(row: Row, layout: Layout) -> User:
    if layout.header and layout.column and any(row.cells[len(layout.header.cells) :]):
        raise ClassListError(f"{_shown(row)} has more cells than the header, so its id may be in any of them")
    if not (cell := row.cell(layout.column)):
        raise ClassListError(f"{_shown(row)} has no id")
    try:
        return read_user(id_in(cell))
    except Refusal as refusal:
        raise ClassListError(f"{quoted(cell)}: {message_of(refusal)}") from None


def _shown(row: Row) -> str:
    return quoted(", ".join(filter(None, row.cells)))
