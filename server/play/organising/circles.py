"""The sets of people who were listed together, and which of them are too wide to be a class."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from server.store.members import Holder

_LARGEST_CLASS = 60


def circles_of(holder: Holder) -> list[str]:
    """Their groups, or with none the list that they were last in. A group's key has no line break."""
    return [group.key for group in holder.groups] or ["\n" + "".join((holder.listed_as or "").split("-")[1:2])]


def wide_groups(holders: Iterable[Holder]) -> set[str]:
    """Such as a school or a year: larger than any class, or mostly made up of several smaller groups."""
    memberships = [[group.key for group in each.groups] for each in holders]
    sizes = Counter(key for keys in memberships for key in keys)
    within: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for keys in filter(None, memberships):
        smallest = min(keys, key=sizes.__getitem__)
        for key in keys:
            if sizes[key] > sizes[smallest]:
                within[key][smallest] += 1
    divided = {key for key, parts in within.items() if len(parts) > 1 and 2 * parts.total() > sizes[key]}
    return divided | {key for key, size in sizes.items() if size > _LARGEST_CLASS}
