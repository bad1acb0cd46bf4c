"""Reading a class list for the operator, and saying what was made of it."""

from collections.abc import Iterator

import click

from server.class_list.columns import Column, ColumnNeeded
from server.class_list.reading import RATINGS, ClassList, Unused, Why, read_class_list
from server.class_list.table import LARGEST_FILE, ClassListError, Row
from server.cli.files import encoding_note, legible
from server.console.refusals import message_of
from server.decoding import DecodingError
from server.games.refusal import quoted
from server.play.people.accounts import read_user

_MOST_COLUMNS_SHOWN = 20
_WORDS = {
    Why.TITLE: "{row} is passed over as a title",
    Why.HEADER: "{row} is passed over as the header again",
    Why.COMMENT: "{row} is passed over as a comment",
    Why.NO_PERSON: "{row} is passed over, since it is no person",
    Why.REPEAT: "{id} repeats line {earlier}",
    Why.BAD_RATING: f"{{row}} starts with no rating, since it gives none from {RATINGS[0]} to {RATINGS[-1]}",
    Why.NO_ID: "{row} has no id",
    Why.NO_NAME: "{row} has no name",
    Why.BAD_ID: "{id}: {refusal}",
    Why.ID_TAKEN: "the id {id} is already taken by line {earlier}",
    Why.EXTRA_CELLS: "{row} has more cells than the header, so its id may be in any of them",
}


def read_list(
    path: str, column: str | None, encoding: str | None, has_header: bool | None, from_names: bool
) -> ClassList:
    name = "standard input" if path == "-" else legible(path)
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
        found = read_class_list(
            data, read_user, column=column, encoding=encoding, has_header=has_header, from_names=from_names
        )
    except OSError as error:
        raise click.ClickException(f"cannot read {name}: {error.strerror}") from None
    except ColumnNeeded as error:
        choices = ", ".join(map(_shown_column, error.columns[:_MOST_COLUMNS_SHOWN]))
        more = "; if the first row holds headings, add --header" if not any(c.heading for c in error.columns) else ""
        raise click.ClickException(f"{name}: {error}: choose one with --column, from {choices}{more}") from None
    except DecodingError as error:
        raise click.ClickException(f"{name}: {error}: save it as CSV, or name its encoding with --encoding") from None
    except ClassListError as error:
        raise click.ClickException(f"{name}: {error}") from None
    for line in report(found, header_is_settled=has_header is not None):
        click.echo(f"{name}: {line}", err=True)
    return found


def report(found: ClassList, *, header_is_settled: bool = False) -> Iterator[str]:
    if found.guessed_encoding:
        yield encoding_note(found.guessed_encoding)
    names = " and ".join(map(_shown_column, found.name_columns))
    if found.column is None:
        yield f"the ids are made from the names in column {names}"
    else:
        doubt = "; if those are names, --names tells namesakes apart" if found.ids_are_names else ""
        yield f"the ids are in column {_shown_column(found.column)}{doubt}"
        if names and not doubt:
            yield f"the names are in column {names}"
    for what, column in (("groups", found.group_column), ("ratings", found.rating_column)):
        if column:
            yield f"the {what} are in column {_shown_column(column)}"
    if header := found.header:
        doubt = "" if header_is_settled else "; if it is a person, use --no-header"
        yield f"line {header.line}: {_shown(header)} is passed over as the header{doubt}"
    if first := found.possible_header:
        yield (
            f"line {first.line}: {_shown(first)} is taken for a person, as with --no-header; "
            "if it is a heading, use --header, and remove any id that it made"
        )
    for unused in (*found.passed_over, *found.problems):
        yield f"line {unused.row.line}: {_why(unused, found.column)}"


def _why(unused: Unused, column: Column | None) -> str:
    return _WORDS[unused.why].format(
        row=_shown(unused.row),
        id=column and quoted(unused.row.cell(column.number - 1)),
        earlier=unused.earlier and unused.earlier.line,
        refusal=unused.refusal and message_of(unused.refusal),
    )


def _shown(row: Row) -> str:
    return quoted(", ".join(filter(None, row.cells)))


def _shown_column(column: Column) -> str:
    examples = quoted(", ".join(column.cells[:3]), 30)
    return (
        f"{column.number} ({quoted(column.heading)}: {examples})" if column.heading else f"{column.number} ({examples})"
    )
