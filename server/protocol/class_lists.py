"""Class lists: a preview of who gets which id, adding those people, and the ids that still have no password."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from server.class_list.columns import Column, ColumnNeeded
from server.class_list.groups import GroupOptions
from server.class_list.reading import MOST_GROUPS, ClassList, RowFault, Unused, read_class_list
from server.class_list.table import ClassListError, Row
from server.decoding import ENCODING_CHOICES, DecodingError, Encoding
from server.games.refusal import Code, Refusal
from server.play.organising.class_importer import ClassImporter, Plan, Planned, new_member
from server.play.organising.list_groups import TypedGroups
from server.play.organising.matching import Answers, Doubt
from server.play.people.accounts import read_user
from server.protocol.caller import Caller
from server.protocol.members import NewLogin, NewLogins, PeopleFeed
from server.protocol.messages import Request
from server.store.members import Holder
from server.store.settings import NewIds
from server.store.users import Role
from server.words import Sentence, Words, joined, tr, trn

_MOST_MATCHES_SHOWN = 10
_BAD_ID = tr("An id has 1 to 32 letters, digits, _, - and full stops.")
_FAULTS = {
    RowFault.TITLE: tr("It is a title."),
    RowFault.HEADER: tr("It is the headings again."),
    RowFault.COMMENT: tr("It is a comment."),
    RowFault.NO_PERSON: tr("It is not a person."),
    RowFault.REPEAT: tr("It is the same as an earlier row. If they are two people, have the ids made from the names."),
    RowFault.MORE_GROUPS: tr("It is the person of an earlier row, who joins its groups too."),
    RowFault.BAD_RATING: tr("The person is added, but the rating cannot be used."),
    RowFault.NO_ID: tr("Its id is missing."),
    RowFault.NO_NAME: tr("It has no name to make an id from."),
    RowFault.BAD_ID: _BAD_ID,
    RowFault.ID_TAKEN: tr("An earlier row has that id."),
    RowFault.EXTRA_CELLS: tr("It has more cells than the headings."),
    RowFault.NO_CLASS: tr("It has no class. Type one under Group."),
    RowFault.TOO_LONG: tr("Its name or one of its groups is too long."),
    RowFault.MANY_GROUPS: trn("It has more than {most} group.", "It has more than {most} groups.").filled(
        most=MOST_GROUPS
    ),
}
_DOUBTS = {
    Doubt.CLASH: tr("This id belongs to {holder}."),
    Doubt.NAMESAKE: tr("There is already {holder}."),
    Doubt.ID_TAKEN: tr("That id is taken. Type another."),
    Doubt.BAD_ID: _BAD_ID,
    Doubt.NO_MATCH: tr("That account is gone, or is another row's."),
}
_ROLES = {Role.ORGANISER: tr("an organiser"), Role.TEACHER: tr("a teacher"), Role.BOT: tr("a bot")}


class IdHolder(Struct):
    id: str
    account: int
    real_name: str | None
    groups: Sequence[str]
    member: bool
    role: Role
    label: Words

    @classmethod
    def of(cls, holder: Holder, *, says_if_guest: bool = True) -> "IdHolder":
        name, groups = holder.user.name, [group.name for group in holder.groups]
        facts = [
            f"{holder.real_name} ({name})" if holder.real_name not in (None, "", name) else name,
            tr("in {groups}", groups=", ".join(groups)) if groups else None,
            _ROLES.get(holder.role),
            tr("who took this id by logging in") if says_if_guest and not holder.member else None,
        ]
        label = joined(", ", filter(None, facts))
        return cls(name, holder.version, holder.real_name, groups, holder.member, holder.role, label)


class PersonToAdd(Struct):
    id: str
    real_name: str | None = None
    group: str | None = None
    rating: int | None = None
    listed_as: str | None = None
    account: int | None = None
    more_groups: Sequence[str] = ()


class ListedPerson(PersonToAdd, kw_only=True):
    line: int
    known: bool  # whether one of `matches` is theirs
    matches: Sequence[IdHolder]
    more_matches: int
    # Only while the row waits for an answer.
    text: str | UnsetType = UNSET
    why: str | UnsetType = UNSET
    explanation: Words | UnsetType = UNSET


class UnusedRow(Struct):
    line: int
    text: str
    why: str
    explanation: Words


class ListColumn(Struct):
    number: int
    heading: str
    examples: Sequence[str]


class ListReading(Struct):
    """How the file was read."""

    from_names: bool
    columns: Sequence[ListColumn]
    id_column: int | None
    name_columns: Sequence[int]
    class_columns: Sequence[int]
    group_columns: Sequence[int]  # those that give more groups
    offered_columns: Sequence[int]  # those that could, by their headings
    rating_column: int | None
    header: int | None  # its line
    possible_header: int | None
    mergeable: int | None  # the first line that `merge_rows` adds to an earlier one, or would
    guessed_encoding: str | None
    encodings: Sequence[Encoding]


class ClassListPreview(ListReading):
    people: Sequence[ListedPerson]
    # A row in doubt is here, so that a program which sends `people` on adds nobody by mistake.
    problems: Sequence[UnusedRow | ListedPerson]
    passed_over: Sequence[UnusedRow]
    closes: bool
    new_groups: Sequence[str]
    teachers: Mapping[str, Sequence[str]]  # of the other groups, less the user
    unused_groups: Sequence[str]


class PreviewClassList(Request[ClassListPreview], frozen=True):
    """It stores nothing. Its fields go to `read_class_list`, `GroupOptions`, `TypedGroups` and `Answers.read`."""

    data: bytes
    group: str | list[str] = ""
    also: Sequence[str] = ()
    same: str = ""
    new: str = ""
    column: str | None = None
    name_column: str | None = None
    encoding: str | None = None
    has_header: bool | None = None
    from_names: bool | None = None
    class_column: str | None = None
    group_columns: str | None = None
    merge_rows: bool = False
    is_spanish: bool = False


class MembersAdded(NewLogins):
    closed: bool  # whether this has closed the server to new ids


class AddMembers(Request[MembersAdded], frozen=True):
    people: Sequence[PersonToAdd]


class LoginAddresses(Struct):
    addresses: Sequence[str]  # that other machines can reach, likeliest first
    found: Sequence[str]  # the same, whether or not one is chosen
    school: str


class WithoutPassword(Struct):
    new_ids: NewIds
    people: Sequence[IdHolder]
    total: int


class ListWithoutPassword(PeopleFeed[WithoutPassword], frozen=True):
    pass


class ClassListHandlers:
    def __init__(self, class_importer: ClassImporter) -> None:
        self._class_importer = class_importer

    async def preview(self, caller: Caller, request: PreviewClassList) -> ClassListPreview:
        answers = Answers.read(request.same, request.new)
        read = partial(
            read_class_list,
            request.data,
            read_user,
            column=request.column,
            name_column=request.name_column,
            encoding=request.encoding,
            has_header=request.has_header,
            from_names=request.from_names,
            is_spanish=request.is_spanish,
            groups=GroupOptions(request.class_column, request.group_columns, request.merge_rows),
        )
        try:
            listed = await self._class_importer.read(caller.actor, read)
        except ColumnNeeded as error:
            raise Refusal(Code.BAD_ARGUMENT, error.message, "column-needed", columns=_columns(error.columns)) from None
        except ClassListError as error:
            raise Refusal(Code.BAD_ARGUMENT, error.message, "class-list") from None
        except DecodingError as error:
            raise Refusal(Code.BAD_ARGUMENT, error.message, "encoding", encodings=ENCODING_CHOICES) from None
        typed = TypedGroups([request.group] if isinstance(request.group, str) else request.group, request.also)
        try:
            plan = await self._class_importer.preview(caller.actor, listed, typed, answers)
        except Refusal as refusal:
            refusal.facts |= asdict(_reading(listed))  # so that a page can offer to leave a column of groups out
            raise
        return await caller.actor.long_work.run(_preview, listed, plan)

    async def add(self, caller: Caller, request: AddMembers) -> MembersAdded:
        members = [
            new_member(
                each.id,
                each.real_name or "",
                each.group or "",
                each.rating,
                each.listed_as or "",
                each.account,
                each.more_groups,
            )
            for each in request.people
        ]
        added, closed = await self._class_importer.add(caller.actor, members)
        return MembersAdded([NewLogin(each.user.name, each.real_name, password) for each, password in added], closed)

    async def without_password(self, caller: Caller, request: ListWithoutPassword) -> WithoutPassword:
        new_ids, holders, total = await self._class_importer.without_password(caller.actor)
        return WithoutPassword(new_ids, [IdHolder.of(each, says_if_guest=False) for each in holders], total)


def _preview(listed: ClassList, plan: Plan) -> ClassListPreview:
    people = [*map(_person, plan.rows)]
    return ClassListPreview(
        people=[each for each in people if not each.why],
        problems=[*map(_unused, (*listed.problems, *plan.unfit)), *(each for each in people if each.why)],
        passed_over=[*map(_unused, listed.passed_over)],
        closes=plan.closes,
        new_groups=plan.new_groups,
        teachers=plan.teachers,
        unused_groups=plan.unused_groups,
        **asdict(_reading(listed)),
    )


def _reading(listed: ClassList) -> ListReading:
    groups = listed.groups
    return ListReading(
        from_names=listed.column is None,
        columns=_columns(listed.columns),
        id_column=listed.column.number if listed.column else None,
        name_columns=[each.number for each in listed.name_columns],
        class_columns=[each.number for each in groups.of_class],
        group_columns=[each.number for each in groups.more],
        offered_columns=[each.number for each in groups.offered],
        rating_column=listed.rating_column.number if listed.rating_column else None,
        header=listed.header.line if listed.header else None,
        possible_header=listed.possible_header.line if listed.possible_header else None,
        mergeable=listed.mergeable.line if listed.mergeable else None,
        guessed_encoding=listed.guessed_encoding,
        encodings=ENCODING_CHOICES,
    )


def _person(planned: Planned) -> ListedPerson:
    member, person, match = planned
    shown = ListedPerson(
        member.user.name,
        member.real_name,
        member.group.name if member.group else None,
        member.rating,
        member.listed_as,
        member.account,
        [each.name for each in member.more_groups],
        line=person.row.line,
        known=match.holder is not None,
        matches=[*map(IdHolder.of, match.candidates[:_MOST_MATCHES_SHOWN])],
        more_matches=max(0, len(match.candidates) - _MOST_MATCHES_SHOWN),
    )
    if match.doubt:
        shown.text, shown.why = _text_of(person.row), match.doubt.value
        shown.explanation = _doubt_words(match.doubt, shown.matches)
    return shown


def _doubt_words(doubt: Doubt, matches: Sequence[IdHolder]) -> Sentence:
    if doubt is Doubt.CLASH and not matches[0].member:
        return tr("Someone took this id by logging in, as anyone could.")
    return _DOUBTS[doubt].filled(holder=matches[0].label if matches else "")


def _unused(unused: Unused) -> UnusedRow:
    return UnusedRow(unused.row.line, _text_of(unused.row), unused.fault.value, _FAULTS[unused.fault])


def _text_of(row: Row) -> str:
    return ", ".join(filter(None, row.cells))[:100]


def _columns(columns: Sequence[Column]) -> list[ListColumn]:
    return [ListColumn(each.number, each.heading, each.cells[:3]) for each in columns]
