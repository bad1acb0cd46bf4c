"""The groups that the people of a class list are to join: those that its rows name, and those that were typed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from server.class_list.groups import distinct
from server.class_list.reading import MOST_GROUPS, Person, RowFault, Unused
from server.games.refusal import Refusal
from server.play.people.finder import LONGEST_GROUP_NAME, LONGEST_REAL_NAME, read_group, tidy
from server.play.reasons import Reason
from server.store.groups import LARGEST_GROUP, Group
from server.words import joined, tr


class TypedGroups(NamedTuple):
    if_no_class: Sequence[str] = ()  # for the rows that name no class. The first is then theirs
    for_all: Sequence[str] = ()

    def checked(self) -> "TypedGroups":
        """Without the empty names."""
        typed = TypedGroups(*([read_group(name).name for name in names if name] for names in self))
        if len(typed.if_no_class) + len(typed.for_all) > MOST_GROUPS:
            raise Reason.TOO_MANY_GROUPS.refusal(most=MOST_GROUPS)
        return typed


class Grouped(NamedTuple):
    people: list[Person]  # each with the typed groups too
    unfit: list[Unused]  # the rows whose name or groups cannot be kept
    groups: dict[str, Group]  # by each spelling in `people`
    unused: list[str]  # typed for the rows without a class, when there is no such row

    def respelled(self, stored: Mapping[str, Group]) -> "Grouped":
        """A group has one spelling: the stored one, or else the list's first."""
        spellings = {**stored}
        return self._replace(groups={name: spellings.setdefault(each.key, each) for name, each in self.groups.items()})

    def class_of(self, person: Person) -> Group | None:
        return self.groups.get(person.group)

    def more_of(self, person: Person) -> tuple[Group, ...]:
        return tuple(self.groups[name] for name in person.more_groups)


def group_people(listed: Sequence[Person], typed: TypedGroups, *, needs_class: bool) -> Grouped:
    people, unfit, typed = [], [], typed.checked()
    for person in listed:
        group, *more = [person.group] if person.group else typed.if_no_class or [""]
        more_groups = distinct([*more, *person.more_groups, *typed.for_all], but=group)
        if fault := _fault_of(whole := person._replace(group=group, more_groups=more_groups), needs_class):
            unfit.append(Unused(person.row, fault))
        else:
            people.append(whole)
    if not people and any(each.fault is RowFault.NO_CLASS for each in unfit):
        raise Reason.CLASS_NEEDED.refusal()
    groups = {name: read_group(name) for name in dict.fromkeys(name for each in people for name in each.groups)}
    keys = {each.key for each in groups.values()}
    unused = [name for name in typed.if_no_class if read_group(name).key not in keys]
    return Grouped(people, unfit, groups, unused if all(each.group for each in listed) else [])


def too_large(group: Group) -> Refusal:
    """It says which, since a list may name many."""
    refusal = Reason.GROUP_FULL.refusal(most=LARGEST_GROUP, group=group.name)
    refusal.message = joined(" ", [tr('"{group}" would be too large.', group=group.name), refusal.message])
    return refusal


def not_theirs(groups: Sequence[Group]) -> Refusal:
    return Reason.COLLEAGUES_CLASS.refusal(names=sorted(each.name for each in groups), count=len(groups))


def _fault_of(person: Person, needs_class: bool) -> RowFault | None:
    if len(person.groups) > MOST_GROUPS:
        return RowFault.MANY_GROUPS
    if len(tidy(person.name)) > LONGEST_REAL_NAME or any(
        len(tidy(each)) > LONGEST_GROUP_NAME for each in person.groups
    ):
        return RowFault.TOO_LONG
    return RowFault.NO_CLASS if needs_class and not person.groups else None
