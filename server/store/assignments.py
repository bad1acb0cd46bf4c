"""The DAO for homework: which packs are assigned to which classes and pupils, and by when.

A pupil may have one pack from several sources: each of their classes, unless they are excused from it there, and each
teacher who has given it to them alone. A change touches only the sources of the classes that it is made for.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Conflict, Sql, Transaction, Write, insert, marks, query
from server.store.audit import LogEntry, write_log
from server.store.dialects import by_key, keep_existing
from server.store.materials import LOCK_PACKS
from server.store.paging import batched

T = TypeVar("T")

_IDS_A_READ = 500
_THEIR_DATE = ", ".join(f"CASE WHEN is_excused = 0 THEN own.{each} ELSE given.{each} END" for each in ("due", "due_ms"))
_EXCEPTION = "INTO homework_exceptions (group_key, pack, user_id, is_excused, due, due_ms)"


class Due(NamedTuple):
    day: str  # YYYY-MM-DD
    ends_ms: int  # the midnight after it, where it was set


class Source(NamedTuple):
    group_key: str | None  # None if it was given to the pupil alone
    due: Due | None


Sources = dict[str, dict[str, list[Source]]]  # by user id, and then by pack


class Change(NamedTuple):
    pack: str
    by: str
    is_teacher: bool  # and not an organiser, who acts for all of a pupil's classes
    groups: Sequence[str]
    named: Sequence[str]  # the ids that were named by themselves
    pupils: Sequence[str]  # those, and the members of the groups
    log: Sequence[LogEntry]


class ColleaguesOnly(NamedTuple):
    """This pupil has the pack, but from no class that the change is made for. Nothing has changed."""

    user_id: str


class _OwnRow(NamedTuple):
    user_id: str
    number: int
    set_by: str | None


class _Scope(NamedTuple):
    classes: Mapping[str, Collection[str]]  # by pupil: those that the change is made for
    rows: Sequence[_OwnRow]  # all of the pupils' own, for this pack
    ours: Sequence[_OwnRow]  # those of them that belong to no other class's teacher


class AssignmentDao:
    """A change returns None, and does nothing, if a pupil, a class or the pack has just been removed."""

    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._dialect = database.dialect

    async def of(self, user_ids: Sequence[str], pack: str | None = None) -> Sources:
        found: Sources = {}
        for some in batched(user_ids, _IDS_A_READ):
            found |= await self._database.read(partial(_read_sources, self._dialect, some, pack))
        return found

    async def of_classes(self, keys: Sequence[str] | None, pack: str | None = None) -> list[tuple[str, str, Source]]:
        """Each as the pack, the class's name, and the rest. None is every class."""
        if keys is not None and not keys:
            return []
        tests = ["pack = ?"] * (pack is not None) + ([f"group_key IN {marks(len(keys))}"] if keys else [])
        text = (
            "SELECT pack, name, group_key, due, due_ms FROM class_assignments JOIN classes USING (group_key)"
            f" WHERE {' AND '.join(tests) or '1'} ORDER BY group_key"
        )
        rows = await self._database.read(partial(query, text, *filter(None, [pack]), *keys or ()))
        return [(key, name, _source(*rest)) for key, name, *rest in rows]

    async def past(self, user_id: str) -> dict[str, Due | None]:
        """By pack, from the classes that they have left."""
        text = "SELECT pack, due, due_ms FROM past_homework WHERE user_id = ?"
        return {
            pack: _source(None, *due).due for pack, *due in await self._database.read(partial(query, text, user_id))
        }

    async def assignees(self, pack: str) -> list[str]:
        text = f"{_pairs(self._dialect, 'pack = ?')} ORDER BY user_id"
        return [user_id for user_id, _ in await self._database.read(partial(query, text, pack, pack))]

    async def counts(self, among: Sequence[str] | None = None) -> Counter[str]:
        """By pack: how many have it. None is everyone."""
        counts = Counter[str]()
        for some in [()] if among is None else batched(among, _IDS_A_READ):
            pairs = _pairs(self._dialect, f"user_id IN {marks(len(some))}" if some else "1")
            text = f"SELECT pack, COUNT(*) FROM ({pairs}) AS pairs GROUP BY pack"
            counts.update({row[0]: row[1] for row in await self._database.read(partial(query, text, *some, *some))})
        return counts

    async def set_by_others(self, teacher: str, packs: Sequence[str]) -> set[str]:
        return await self._database.read(partial(read_set_by_others, teacher, packs)) if packs else set()

    async def assign(self, change: Change, due: Due | None, *, is_stored: bool) -> Sources | None:
        """Returns what the pupils then have of that pack, as do the next two."""

        def write() -> Transaction[Sources | None]:
            yield LOCK_PACKS
            if is_stored and not (yield Sql("SELECT 1 FROM packs WHERE name_key = ?", (change.pack,))):
                return None
            scope = yield from _read_scope(change)
            yield from _assign_to_classes(self._dialect, change, scope, due)
            yield from _assign_to_pupils(change, scope, due)
            return (yield from _finish(self._dialect, change))

        return await self._unless_removed(write, change)

    async def move_date(self, change: Change, due: Due | None) -> Sources | None:
        """Of those of the groups that have the pack. Whoever is excused, or has a date of their own, stays so."""

        def write() -> Transaction[Sources]:
            yield LOCK_PACKS
            yield from _date_classes(change, due)
            return (yield from _finish(self._dialect, change))

        return await self._unless_removed(write, change)

    async def unassign(self, change: Change) -> Sources | ColleaguesOnly | None:
        def write() -> Transaction[Sources | ColleaguesOnly]:
            yield LOCK_PACKS
            scope = yield from _read_scope(change)
            before = yield from _read_sources(self._dialect, change.named, change.pack)
            with_ours = {row.user_id for row in scope.ours}
            for user_id in change.named:
                classes = {each.group_key for each in before[user_id].get(change.pack, ())}
                if classes and user_id not in with_ours and classes.isdisjoint(scope.classes[user_id]):
                    return ColleaguesOnly(user_id)
            for key in change.groups:
                yield Write("DELETE FROM class_assignments WHERE group_key = ? AND pack = ?", (key, change.pack))
            yield from _change_rows("DELETE FROM pupil_assignments", (), change.pack, scope.ours)
            places = yield from _places_of_named(change, scope)
            yield from insert(f"REPLACE {_EXCEPTION}", [(*place, 1, None, None) for place in places])
            return (yield from _finish(self._dialect, change))

        return await self._unless_removed(write, change)

    async def _unless_removed(self, write: Callable[[], Transaction[T]], change: Change) -> T | None:
        try:
            return await self._commits.run(write, 100 * len(change.pupils))
        except Conflict:
            return None


def read_set_by_others(teacher: str, packs: Sequence[str]) -> Transaction[set[str]]:
    """Those of the packs that are homework in a class that is not the teacher's, or that a colleague gave a pupil."""
    own = "SELECT group_key FROM class_teachers WHERE user_id = ?"
    rows = yield Sql(
        f"SELECT name_key FROM packs WHERE name_key IN {marks(len(packs))} AND COALESCE("
        f"(SELECT 1 FROM class_assignments WHERE pack = name_key AND group_key NOT IN ({own}) LIMIT 1),"
        " (SELECT 1 FROM pupil_assignments WHERE pack = name_key AND set_by <> ? LIMIT 1))",
        (*packs, teacher, teacher),
    )
    return {pack for (pack,) in rows}


def end_homework(pack: str) -> Transaction[None]:
    for table in ("class_assignments", "pupil_assignments", "past_homework", "earlier_packs"):
        yield Write(f"DELETE FROM {table} WHERE pack = ?", (pack,))


def keep_what_was_due(pack: str, digest: str | None) -> Transaction[None]:
    """For a pack that is being replaced: note what it held, if anyone's date has passed since the last such note."""
    [(since_ms,)] = yield Sql("SELECT COALESCE(MAX(until_ms), 0) FROM earlier_packs WHERE pack = ?", (pack,))
    now_ms = calendar_ms()
    for table in ("class_assignments", "homework_exceptions", "pupil_assignments", "past_homework"):
        text = f"SELECT 1 FROM {table} WHERE pack = ? AND due_ms > ? AND due_ms <= ? LIMIT 1"
        if (yield Sql(text, (pack, since_ms, now_ms))):
            yield from insert("INSERT INTO earlier_packs (pack, until_ms, digest)", [(pack, now_ms, digest)])
            return


def _through_classes(dialect: Dialect, columns: str, test: str) -> str:
    """Left to choose, MySQL may go through every class's homework to find one pupil's."""
    return (
        f"SELECT {'STRAIGHT_JOIN' * (dialect == 'mysql')} {columns} FROM memberships"
        f" JOIN {by_key(dialect, 'class_assignments AS given')} USING (group_key)"
        f" LEFT JOIN {by_key(dialect, 'homework_exceptions AS own')} USING (group_key, pack, user_id)"
        f" WHERE COALESCE(is_excused, 0) = 0 AND {test}"
    )


def on_joining(key: str, user_ids: Sequence[str]) -> Write:
    """For new members. They get the class's homework, but not a date that has passed."""
    return Write(
        f"REPLACE {_EXCEPTION} SELECT group_key, pack, user_id, 0, NULL, NULL FROM class_assignments"
        " JOIN memberships USING (group_key)"
        f" WHERE group_key = ? AND due_ms <= ? AND user_id IN {marks(len(user_ids))}",
        (key, calendar_ms(), *user_ids),
    )


def on_leaving(dialect: Dialect, key: str, user_ids: Sequence[str] | None) -> list[Write]:
    """To go before their memberships do. None is all of the class."""
    these = "group_key = ?" + ("" if user_ids is None else f" AND user_id IN {marks(len(user_ids))}")
    keep = _through_classes(dialect, f"user_id, pack, {_THEIR_DATE}", these)
    texts = (
        f"REPLACE INTO past_homework (user_id, pack, due, due_ms) {keep}",
        f"DELETE FROM homework_exceptions WHERE {these}",
    )
    return [Write(text, (key, *(user_ids or ()))) for text in texts]


def _pairs(dialect: Dialect, test: str) -> str:
    return (
        f"SELECT user_id, pack FROM pupil_assignments WHERE {test}"
        f" UNION {_through_classes(dialect, 'user_id, pack', test)}"
    )


def _source(group_key: str | None, day: str | None, ends_ms: int) -> Source:
    return Source(group_key, Due(day, ends_ms) if day else None)


def _read_sources(dialect: Dialect, user_ids: Sequence[str], pack: str | None) -> Transaction[Sources]:
    found: Sources = {user_id: {} for user_id in user_ids}
    if user_ids:
        test = f"user_id IN {marks(len(user_ids))}{' AND pack = ?' if pack else ''}"
        alone = f"SELECT user_id, pack, NULL, due, due_ms FROM pupil_assignments WHERE {test}"
        in_class = _through_classes(dialect, f"user_id, pack, group_key, {_THEIR_DATE}", test)
        rows = yield Sql(f"{alone} UNION ALL {in_class}", (*user_ids, *filter(None, [pack])) * 2)
        for user_id, key, *source in rows:
            found[user_id].setdefault(key, []).append(_source(*source))
    return found


def _read_scope(change: Change) -> Transaction[_Scope]:
    if not change.pupils:
        return _Scope({}, [], [])
    these, named = marks(len(change.pupils)), {*change.named}
    teachers: defaultdict[str, dict[str, set[str | None]]] = defaultdict(dict)  # by pupil and class
    for user_id, key, teacher in (
        yield Sql(
            "SELECT memberships.user_id, group_key, class_teachers.user_id FROM memberships"
            f" LEFT JOIN class_teachers USING (group_key) WHERE memberships.user_id IN {these}",
            change.pupils,
        )
    ):
        teachers[user_id].setdefault(key, set()).update(filter(None, [teacher]))
    classes = {
        user_id: [
            key
            for key, its in teachers[user_id].items()
            if key in change.groups or (user_id in named and (change.by in its or not change.is_teacher))
        ]
        for user_id in change.pupils
    }

    def is_ours(row: _OwnRow) -> bool:
        setters = {key for key, its in teachers[row.user_id].items() if row.set_by in its}
        if row.set_by not in (None, change.by) and not setters:  # an organiser, or one who no longer teaches them
            return row.user_id in named or not change.is_teacher
        return row.set_by in (None, change.by) or not setters.isdisjoint(classes[row.user_id])

    text = f"SELECT user_id, number, set_by FROM pupil_assignments WHERE pack = ? AND user_id IN {these}"
    rows = [*map(_OwnRow._make, (yield Sql(text, (change.pack, *change.pupils))))]
    return _Scope(classes, rows, [*filter(is_ours, rows)])


def _assign_to_classes(dialect: Dialect, change: Change, scope: _Scope, due: Due | None) -> Transaction[None]:
    """Every member gets it, and by the class's date."""
    rows = [(key, change.pack) for key in sorted(change.groups)]
    yield from insert("INSERT INTO class_assignments (group_key, pack)", rows, keep_existing(dialect, "pack"))
    yield from _date_classes(change, due)
    for row in rows:
        yield Write("DELETE FROM homework_exceptions WHERE group_key = ? AND pack = ?", row)
    yield from _date_rows(change.pack, [row for row in scope.ours if row.user_id not in change.named], None)


def _assign_to_pupils(change: Change, scope: _Scope, due: Due | None) -> Transaction[None]:
    """One whose class has the pack gets it from there, with that date in place of the class's."""
    day, due_ms = due or (None, None)
    places = yield from _places_of_named(change, scope)
    if due:
        yield from insert(
            f"REPLACE {_EXCEPTION}", [(*place, 0, day, due_ms) for place in places if place[0] not in change.groups]
        )
    for place in [] if due else places:
        yield Write("DELETE FROM homework_exceptions WHERE group_key = ? AND pack = ? AND user_id = ?", place)
    last = {row.user_id: row.number for row in sorted(scope.rows, key=lambda row: row.number)}
    having = {row.user_id for row in scope.rows if row.set_by == change.by}.union(each for _, _, each in places)
    rows = [
        (each, change.pack, last.get(each, 0) + 1, change.by, day, due_ms) for each in sorted({*change.named} - having)
    ]
    yield from insert("INSERT INTO pupil_assignments (user_id, pack, number, set_by, due, due_ms)", rows)
    yield from _date_rows(change.pack, [row for row in scope.ours if row.user_id in change.named], due)


def _places_of_named(change: Change, scope: _Scope) -> Transaction[list[tuple[str, str, str]]]:
    """Each class that the change is made for and that has the pack, with the pack and a pupil who was named."""
    having = {key for (key,) in (yield Sql("SELECT group_key FROM class_assignments WHERE pack = ?", (change.pack,)))}
    return sorted((key, change.pack, each) for each in change.named for key in having.intersection(scope.classes[each]))


def _date_classes(change: Change, due: Due | None) -> Transaction[None]:
    for key in change.groups:
        text = "UPDATE class_assignments SET due = ?, due_ms = ? WHERE group_key = ? AND pack = ?"
        yield Write(text, (*(due or (None, None)), key, change.pack))


def _date_rows(pack: str, rows: Sequence[_OwnRow], due: Due | None) -> Transaction[None]:
    yield from _change_rows("UPDATE pupil_assignments SET due = ?, due_ms = ?", due or (None, None), pack, rows)


def _change_rows(
    head: str, values: Sequence[str | int | None], pack: str, rows: Sequence[_OwnRow]
) -> Transaction[None]:
    for number in {row.number for row in rows}:
        user_ids = [row.user_id for row in rows if row.number == number]
        text = f"{head} WHERE pack = ? AND number = ? AND user_id IN {marks(len(user_ids))}"
        yield Write(text, (*values, pack, number, *user_ids))


def _finish(dialect: Dialect, change: Change) -> Transaction[Sources]:
    yield from write_log(change.log)
    return (yield from _read_sources(dialect, change.pupils, change.pack))
