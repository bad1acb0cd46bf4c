"""The DAO for groups, such as a class or a team. A group is there for as long as it has a member or a teacher.

Each change begins with `NOTE_ACCOUNT_CHANGE`, whose lock keeps a group from being made, renamed or dropped under it.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.assignments import on_joining, on_leaving
from server.store.audit import LogEntry, write_log
from server.store.dialects import keep_existing
from server.store.users import DROP_EMPTY_GROUPS, NOTE_ACCOUNT_CHANGE, NOTE_UNANNOUNCED_CHANGE, Role, User

LARGEST_GROUP = 1000


class Group(NamedTuple):
    key: str  # folded, for comparing
    name: str


class Share(NamedTuple):
    """A teacher of a class."""

    teacher: User
    real_name: str | None
    shared_by: str | None


class ClassNotTheirs(Exception):
    """Nothing is stored, since the group exists and is not shared with that teacher."""

    def __init__(self, group: Group) -> None:
        self.group = group


class GroupDao:
    """`teacher` is the one who makes a change, and None for an organiser or the shell."""

    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def find(self, key: str) -> Group | None:
        text = "SELECT group_key, name FROM classes WHERE group_key = ?"
        return next(map(Group._make, await self._database.read(lambda: query(text, key))), None)

    async def member_ids(self, key: str) -> list[str]:
        text = "SELECT user_id FROM memberships WHERE group_key = ?"
        return [user_id for (user_id,) in await self._database.read(lambda: query(text, key))]

    async def sizes(self, teacher: str | None = None) -> dict[Group, int]:
        theirs = " JOIN class_teachers USING (group_key) WHERE user_id = ?" if teacher else ""
        text = (
            "SELECT group_key, name, (SELECT COUNT(*) FROM memberships WHERE memberships.group_key = classes.group_key)"
            f" FROM classes{theirs} ORDER BY group_key"
        )
        rows = await self._database.read(lambda: query(text, *filter(None, [teacher])))
        return {Group(key, name): count for key, name, count in rows}

    async def of(self, user_ids: Sequence[str]) -> dict[str, list[Group]]:
        """By user id."""
        return await self._database.read(partial(read_groups, user_ids))

    async def shares(self) -> dict[str, list[Share]]:
        """By group key."""
        text = (
            "SELECT group_key, id, name, real_name, shared_by FROM class_teachers AS own"
            " JOIN users ON id = own.user_id JOIN profiles ON profiles.user_id = id ORDER BY id"
        )
        shares: dict[str, list[Share]] = {}
        for key, user_id, name, *rest in await self._database.read(lambda: query(text)):
            shares.setdefault(key, []).append(Share(User(user_id, name), *rest))
        return shares

    async def simple_keys(self) -> set[str]:
        """Of the classes whose pupils get the simple home page."""
        return {key for (key,) in await self._database.read(lambda: query("SELECT group_key FROM simple_classes"))}

    async def languages(self) -> dict[str, str]:
        """By group key, for those that have one."""
        rows = await self._database.read(lambda: query("SELECT group_key, language FROM class_languages"))
        return {row[0]: row[1] for row in rows}

    async def add(
        self, group: Group, user_ids: Sequence[str], log: Sequence[LogEntry] = (), teacher: str | None = None
    ) -> bool:
        """As `join`."""
        return await self._commits.run(partial(join, self._database.dialect, group, user_ids, log, teacher))

    async def remove(self, key: str, user_ids: Sequence[str], log: Sequence[LogEntry]) -> None:
        text = f"DELETE FROM memberships WHERE group_key = ? AND user_id IN {marks(len(user_ids))}"
        await self._take_away([*on_leaving(self._database.dialect, key, user_ids), Write(text, (key, *user_ids))], log)

    async def delete(self, key: str, log: Sequence[LogEntry]) -> None:
        tables = ("memberships", "class_teachers")
        deletions = [Write(f"DELETE FROM {table} WHERE group_key = ?", (key,)) for table in tables]
        await self._take_away([*on_leaving(self._database.dialect, key, None), *deletions], log)

    async def share(self, group: Group, user_id: str, log: LogEntry, teacher: str | None) -> bool:
        """It is made if need be, as by `join`. False, and nothing changes, if that id is no teacher."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            if not (yield Sql("SELECT 1 FROM profiles WHERE user_id = ? AND role = ?", (user_id, Role.TEACHER.value))):
                return False
            yield from join(self._database.dialect, group, [], teacher=teacher)
            head, row = "INSERT INTO class_teachers (group_key, user_id, shared_by)", (group.key, user_id, teacher)
            yield from insert(head, [row], keep_existing(self._database.dialect, "user_id"))
            yield NOTE_UNANNOUNCED_CHANGE
            yield from write_log([log])
            return True

        return await self._commits.run(write)

    async def unshare(self, key: str, share: Share, log: LogEntry) -> None:
        """The shares that they gave count as given by whoever gave them theirs."""
        user_id, inherit = (
            share.teacher.id,
            "UPDATE class_teachers SET shared_by = ? WHERE group_key = ? AND shared_by = ?",
        )
        delete = Write("DELETE FROM class_teachers WHERE group_key = ? AND user_id = ?", (key, user_id))
        await self._take_away([delete, Write(inherit, (share.shared_by, key, user_id))], [log])

    async def rename(self, key: str, new: Group, log: LogEntry) -> bool:
        """False, and nothing changes, if it is gone or another group has that name."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            found = yield Sql("SELECT group_key FROM classes WHERE group_key IN (?, ?)", (key, new.key))
            if [each for (each,) in found] != [key]:
                return False
            yield Write("UPDATE classes SET group_key = ?, name = ? WHERE group_key = ?", (*new, key))
            yield Write("UPDATE memberships SET group_key = ?, group_name = ? WHERE group_key = ?", (*new, key))
            if new.key != key:
                yield Write("DELETE FROM paused_members WHERE group_key = ?", (new.key,))
                yield Write("UPDATE paused_members SET group_key = ? WHERE group_key = ?", (new.key, key))
            yield NOTE_UNANNOUNCED_CHANGE
            yield from write_log([log])
            return True

        return await self._commits.run(write)

    async def set_simple(self, key: str, is_simple: bool, log: LogEntry) -> bool:
        """False if it is gone. Only a change is logged."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            if not (yield Sql("SELECT 1 FROM classes WHERE group_key = ?", (key,))):
                return False
            was_simple = bool((yield Sql("SELECT 1 FROM simple_classes WHERE group_key = ?", (key,))))
            if is_simple != was_simple:
                on, off = "INSERT INTO simple_classes VALUES (?)", "DELETE FROM simple_classes WHERE group_key = ?"
                yield Write(on if is_simple else off, (key,))
                yield from write_log([log])
            return True

        return await self._commits.run(write)

    async def set_language(self, key: str, code: str | None, log: LogEntry) -> bool:
        """False if it is gone."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            if not (yield Sql("SELECT 1 FROM classes WHERE group_key = ?", (key,))):
                return False
            yield Write("DELETE FROM class_languages WHERE group_key = ?", (key,))
            if code:
                yield from insert(
                    "INSERT INTO class_languages (group_key, language, set_ms)", [(key, code, calendar_ms())]
                )
            yield from write_log([log])
            return True

        return await self._commits.run(write)

    async def note_paused(self, keys: Sequence[str]) -> None:
        """Remember who is in these groups, until `forget_paused`."""
        text = (
            "REPLACE INTO paused_members (group_key, user_id)"
            f" SELECT group_key, user_id FROM memberships WHERE group_key IN {marks(len(keys))}"
        )
        await self._commits.run(partial(query, text, *keys))

    async def paused_ids(self, key: str) -> list[str]:
        text = "SELECT user_id FROM paused_members WHERE group_key = ?"
        return [user_id for (user_id,) in await self._database.read(lambda: query(text, key))]

    async def forget_paused(self, keys: Sequence[str] | None) -> None:
        """None is all of them."""
        these = "" if keys is None else f" WHERE group_key IN {marks(len(keys))}"
        await self._commits.run(partial(query, f"DELETE FROM paused_members{these}", *keys or ()))

    async def _take_away(self, deletions: Sequence[Write], log: Sequence[LogEntry]) -> None:
        """Every feed is read again, since a teacher may no longer see what it shows."""

        def write() -> Transaction[None]:
            for statement in (NOTE_ACCOUNT_CHANGE, *deletions, DROP_EMPTY_GROUPS, NOTE_UNANNOUNCED_CHANGE):  # noqa: UP028
                yield statement
            yield from write_log(log)

        await self._commits.run(write)


def read_groups(user_ids: Sequence[str]) -> Transaction[dict[str, list[Group]]]:
    groups: dict[str, list[Group]] = {user_id: [] for user_id in user_ids}
    if user_ids:
        text = f"SELECT user_id, group_key, group_name FROM memberships WHERE user_id IN {marks(len(user_ids))}"
        for user_id, *group in sorted((yield Sql(text, user_ids))):
            groups[user_id].append(Group(*group))
    return groups


def join(
    dialect: Dialect, group: Group, user_ids: Sequence[str], log: Sequence[LogEntry] = (), teacher: str | None = None
) -> Transaction[bool]:
    """False, and nothing changes, if the group would outgrow `LARGEST_GROUP`. It keeps its first spelling.

    A new one is the `teacher`'s, and one that is not theirs raises `ClassNotTheirs`.
    """
    yield NOTE_ACCOUNT_CHANGE
    shared = "SELECT COUNT(*) FROM class_teachers AS own WHERE own.group_key = classes.group_key AND user_id = ?"
    stored = yield Sql(f"SELECT name, ({shared}) FROM classes WHERE group_key = ?", (teacher, group.key))
    name, is_theirs = stored[0] if stored else (group.name, True)
    if teacher and not is_theirs:
        raise ClassNotTheirs(group)
    members = {each for (each,) in (yield Sql("SELECT user_id FROM memberships WHERE group_key = ?", (group.key,)))}
    if len(members.union(user_ids)) > LARGEST_GROUP:
        return False
    if not stored:
        yield from insert("INSERT INTO classes (group_key, name)", [group])
        yield from insert("INSERT INTO class_teachers (group_key, user_id)", [(group.key, teacher)] if teacher else [])
    if newcomers := sorted({*user_ids} - members):
        rows = [(group.key, user_id, name) for user_id in newcomers]
        yield from insert(
            "INSERT INTO memberships (group_key, user_id, group_name)", rows, keep_existing(dialect, "user_id")
        )
        yield on_joining(group.key, newcomers)
    yield from write_log(log)
    return True
