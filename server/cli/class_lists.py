"""Reading a class list for the operator, and saying what was made of it."""

from collections.abc import Iterator, Sequence

import click

from server.class_list.columns import Column, ColumnNeeded
from server.class_list.groups import GroupOptions, NoGroupColumn
from server.class_list.reading import MOST_GROUPS, RATINGS, ClassList, RowFault, Unused, read_class_list
from server.class_list.table import LARGEST_FILE, ClassListError, Row
from server.cli.files import encoding_note, legible
from server.decoding import DecodingError
from server.games.refusal import Refusal, quoted
from server.play.organising.class_importer import Plan
from server.play.organising.matching import Answers, Doubt
from server.play.people.accounts import read_user
from server.play.people.finder import LONGEST_GROUP_NAME, LONGEST_REAL_NAME
from server.store.members import Holder
from server.store.users import Role

_MOST_COLUMNS_SHOWN, _MOST_MATCHES_SHOWN = 20, 5
_WORDS = {
    RowFault.TITLE: "{row} is passed over as a title",
    RowFault.HEADER: "{row} is passed over as the header again",
    RowFault.COMMENT: "{row} is passed over as a comment",
    RowFault.NO_PERSON: "{row} is passed over, since it is no person",
    RowFault.REPEAT: "{id} repeats line {earlier}, and gets one account; if they are two people, use --names",
    RowFault.MORE_GROUPS: "{row} is the person of line {earlier}, who joins its groups too",
    RowFault.BAD_RATING: f"{{row}} starts with no rating, since it gives none from {RATINGS[0]} to {RATINGS[-1]}",
    RowFault.NO_ID: "{row} has no id",
    RowFault.NO_NAME: "{row} has no name",
    RowFault.BAD_ID: "{id}: {refusal}",
    RowFault.ID_TAKEN: "the id {id} is already taken by line {earlier}",
    RowFault.EXTRA_CELLS: "{row} has more cells than the header, so its id may be in any of them",
    RowFault.TOO_LONG: (
        f"{{row}} has a name of over {LONGEST_REAL_NAME} characters, or a group of over {LONGEST_GROUP_NAME}"
    ),
    RowFault.MANY_GROUPS: f"{{row}} has more than {MOST_GROUPS} groups",
}
_DOUBTS = {
    Doubt.CLASH: "{person} is left out, since that id belongs to {holders}",
    Doubt.NAMESAKE: "{person} is left out, since they may or may not be {holders}",
    Doubt.ID_TAKEN: "{person} is left out, since the id that --new gives them is taken",
    Doubt.BAD_ID: "{person} is left out, since what --new gives them cannot be an id",
    Doubt.NO_MATCH: "{person} is left out, since --same finds no account that is not another row's",
}


def name_of(path: str) -> str:
    return "standard input" if path == "-" else legible(path)


def read_answers(same: Sequence[str], new: Sequence[str]) -> Answers:
    try:
        return Answers.read(legible(",".join(same)), legible(",".join(new)))
    except Refusal as error:
        raise click.UsageError(f"--same and --new: {error}") from None


def read_list(
    path: str,
    column: str | None,
    encoding: str | None,
    has_header: bool | None,
    from_names: bool,
    groups: GroupOptions,
) -> ClassList:
    name = name_of(path)
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
        found = read_class_list(
            data,
            read_user,
            column=column,
            encoding=encoding,
            has_header=has_header,
            from_names=from_names or None,
            groups=groups,
        )
    except OSError as error:
        raise click.ClickException(f"cannot read {name}: {error.strerror}") from None
    except ColumnNeeded as error:
        choices = ", ".join(map(_shown_column, error.columns[:_MOST_COLUMNS_SHOWN]))
        if len(error.columns) > _MOST_COLUMNS_SHOWN:
            choices += f" and {len(error.columns) - _MOST_COLUMNS_SHOWN} more"
        more = "; if the first row holds headings, add --header" if not any(c.heading for c in error.columns) else ""
        more += "; for a name in two columns, use --names --column 1,2"
        how = "" if isinstance(error, NoGroupColumn) else "with --column, "
        raise click.ClickException(f"{name}: {error} Choose one {how}from {choices}{more if how else ''}") from None
    except DecodingError as error:
        raise click.ClickException(f"{name}: {error} Save it as CSV, or name its encoding with --encoding") from None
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
        yield f"the ids are in column {_shown_column(found.column)}"
        if names:
            yield f"the names are in column {names}"
    yield from _report_groups(found)
    if found.rating_column:
        yield f"the ratings are in column {_shown_column(found.rating_column)}"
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


def _report_groups(found: ClassList) -> Iterator[str]:
    groups = found.groups
    if groups.of_class:
        yield f"the groups are in column {' joined with '.join(map(_shown_column, groups.of_class))}"
    for column in groups.more:
        yield f"more groups are in column {_shown_column(column)}"
    if groups.offered:
        numbers = ",".join(str(each.number) for each in (*groups.more, *groups.offered))
        columns = " and ".join(map(_shown_column, groups.offered))
        yield f"no groups are made from column {columns}; to make them, use --group-column {numbers}"
    if (row := found.mergeable) and any(each.row is row for each in found.people):
        yield f"line {row.line}: {_shown(row)} is taken for a namesake; if a person has several rows, use --merge-rows"


def groups_made(plan: Plan) -> Iterator[str]:
    if plan.unused_groups:
        names = " or ".join(map(_shown_group, plan.unused_groups))
        yield f"nobody joins {names}, since every row names its class; to put everyone there too, use --also"
    for group, teachers in plan.teachers.items():
        yield f"whoever joins {_shown_group(group)} is seen by its teachers: {', '.join(teachers)}"
    if plan.new_groups and any(each.member.more_groups for each in plan.rows):
        yield f"these groups are new: {', '.join(map(_shown_group, plan.new_groups))}"


def who_is_who(plan: Plan) -> Iterator[str]:
    """Every row that gets an account which exists, or might have been meant to."""
    for unused in plan.unfit:
        yield f"line {unused.row.line}: {_why(unused, None)}"
    for member, person, match in plan.rows:
        line, holders = person.row.line, " or ".join(map(_shown_holder, match.candidates[:_MOST_MATCHES_SHOWN]))
        if (more := len(match.candidates) - _MOST_MATCHES_SHOWN) > 0:
            holders += f" or one of {more} more"
        who = quoted(", ".join(filter(None, (person.id, person.name))), 80)
        if match.doubt:
            holders = _shown_holder(match.candidates[0]) if match.doubt is Doubt.CLASH else holders
            yield f"line {line}: {_DOUBTS[match.doubt].format(person=who, holders=holders)}"
        elif match.holder:
            yield f"line {line}: {who} is taken for {_shown_holder(match.holder)}; if not, use --new {line}"
        elif match.candidates:
            yield f"line {line}: {who} is {member.user.name}, and not {holders}; if they are, use --same {line}"


def _shown_holder(holder: Holder) -> str:
    facts = [
        holder.real_name and quoted(holder.real_name, LONGEST_REAL_NAME),
        *(f"in {_shown_group(group.name)}" for group in holder.groups),
        holder.role is not Role.PLAYER and holder.role.value,
        not holder.member and "not a member: someone took this id by logging in",
    ]
    return f"{holder.user.name} ({', '.join(each for each in facts if each) or 'a member'})"


def _shown_group(name: str) -> str:
    return quoted(name, LONGEST_GROUP_NAME)


def _why(unused: Unused, column: Column | None) -> str:
    return _WORDS[unused.fault].format(
        row=_shown(unused.row),
        id=column and quoted(unused.row.cell(column.number - 1)),
        earlier=unused.earlier and unused.earlier.line,
        refusal=unused.refusal and str(unused.refusal),
    )


def _shown(row: Row) -> str:
    return quoted(", ".join(filter(None, row.cells)))


def _shown_column(column: Column) -> str:
    examples = quoted(", ".join(column.cells[:3]), 30)
    return (
        f"{column.number} ({quoted(column.heading)}: {examples})" if column.heading else f"{column.number} ({examples})"
    )
