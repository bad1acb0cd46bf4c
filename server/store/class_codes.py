"""The DAO for class codes: each class's code, who has used it, and the logins that it gave."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from typing import Literal, NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, marks
from server.store.audit import LogEntry, write_log
from server.store.cookies import StoredCookie, add_code_cookie
from server.store.groups import Group
from server.store.paging import batched
from server.store.users import PROFILE_COLUMNS, Role, User, read_profile

COUNTER = "class codes"
# Every change begins with it, so two that race have one outcome, whichever servers they come from.
LOCK = Write("UPDATE counters SET last_used = last_used + 1 WHERE name = ?", (COUNTER,))

_KEY_KEPT_MS = 100 * 24 * 3600_000  # over the summer holidays
_DIGESTS_A_WRITE = 1000
# Nobody may be watching the names once the teacher who opened the code has lost the class.
_OPENER_HAS_THE_CLASS = (
    "EXISTS (SELECT 1 FROM profiles WHERE profiles.user_id = opened_by AND suspended_until_ms <= ?"
    " AND (role = ? OR role = ? AND EXISTS (SELECT 1 FROM class_teachers AS shared"
    " WHERE shared.group_key = class_codes.group_key AND shared.user_id = opened_by)))"
)
_CODE_COOKIES = "code_cookies JOIN cookies USING (digest) JOIN users ON users.id = cookies.user_id"
_IS_LIVE = "code_cookies.group_key IS NOT NULL AND cookies.stamp >= users.stamp AND expires_ms > ?"


class OpenCode(NamedTuple):
    group: Group
    code: str
    key: str  # see `code_attempts.py`
    expires_ms: int


class Pupil(NamedTuple):
    """A member of a class who is neither staff nor suspended."""

    user: User
    real_name: str | None
    is_member: bool  # of the server
    credential_version: int
    front: int | None
    has_used_code: bool
    logins_end_ms: Sequence[int]  # one for each of their logins by a code


class Roll(NamedTuple):
    code: OpenCode | None
    pupils: Sequence[Pupil]


class NotJoined(Enum):
    CODE_GONE = auto()
    NAME_GONE = auto()


class ClassCodeDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def roll(self, group_key: str) -> Roll:
        return await self._database.read(partial(_read_roll, group_key))

    async def open(self, new: OpenCode, opened_by: str, log: LogEntry, *, keep: bool) -> OpenCode | None:
        """In place of the class's last, unless `keep` and that is still open. None if those digits are taken."""

        def write() -> Transaction[OpenCode | None]:
            yield LOCK
            if keep and (kept := (yield from read_open_codes("group_key", [new.group.key]))):
                return kept[0]
            if (yield Sql("SELECT 1 FROM class_codes WHERE code = ?", (new.code,))):
                return None
            yield Write("DELETE FROM class_codes WHERE group_key = ?", (new.group.key,))
            head = "INSERT INTO class_codes (group_key, code, code_key, expires_ms, opened_by)"
            yield from insert(head, [(new.group.key, new.code, new.key, new.expires_ms, opened_by)])
            yield Write("DELETE FROM code_keys WHERE expires_ms <= ?", (calendar_ms(),))
            row = (new.key, new.group.key, calendar_ms() + _KEY_KEPT_MS)
            yield from insert("INSERT INTO code_keys (code_key, group_key, expires_ms)", [row])
            yield from write_log([log])
            return new

        return await self._commits.run(write)

    async def close(self, group_key: str, log: LogEntry) -> bool:
        """Whether it was open."""

        def write() -> Transaction[bool]:
            yield LOCK
            was_open = bool((yield from read_open_codes("group_key", [group_key])))
            yield Write("DELETE FROM class_codes WHERE group_key = ?", (group_key,))
            yield from write_log([log] * was_open)
            return was_open

        return await self._commits.run(write)

    async def join(
        self, code: OpenCode, user_id: str, digest: str, ends_ms: int, earlier: str, log_if_in: LogEntry
    ) -> Pupil | NotJoined:
        """Store a login in place of the browser's `earlier` one. It logs a pupil who is in on another browser too."""

        def write() -> Transaction[Pupil | NotJoined]:
            yield LOCK
            if not (found := (yield from read_open_codes("code_key", [code.key]))):
                return NotJoined.CODE_GONE
            group_key = found[0].group.key
            pupils = yield from _read_pupils(group_key, user_id)
            if not pupils or (pupil := pupils[0]).has_used_code:
                return NotJoined.NAME_GONE
            yield from insert("INSERT INTO code_uses (group_key, user_id)", [(group_key, user_id)])
            yield Write("DELETE FROM cookies WHERE digest = ?", (earlier,))
            if (yield from _read_logins(group_key, user_id)):
                yield from write_log([log_if_in])
            cookie = StoredCookie(digest, user_id, pupil.credential_version, pupil.front, ends_ms)
            yield from add_code_cookie(cookie, group_key)
            return pupil

        return await self._commits.run(write)

    async def free(self, group_key: str, user_id: str, log: LogEntry) -> list[str]:
        """Put a name back on the code's list. Returns the digests of the logins that this ends."""

        def write() -> Transaction[list[str]]:
            yield LOCK
            yield Write("DELETE FROM code_uses WHERE group_key = ? AND user_id = ?", (group_key, user_id))
            yield from write_log([log])
            return (yield from _end_logins("cookies.user_id = ?", [user_id]))

        return await self._commits.run(write)

    async def end_lesson(self, group_keys: Sequence[str] | None, teacher: str | None) -> list[str]:
        """None is all classes. Returns the digests of the logins that this ends.

        A `teacher` ends none by the code of a colleague's class, since that pupil is in the colleague's lesson.
        """
        keys = list(group_keys or ())
        these = "1 = 1" if group_keys is None else f"group_key IN {marks(len(keys))}"
        theirs, values = f"IN (SELECT user_id FROM memberships WHERE {these})", keys
        if teacher:
            taught = "SELECT group_key FROM class_teachers"
            theirs += f" AND (group_key IN ({taught} WHERE user_id = ?) OR group_key NOT IN ({taught}))"
            values = [*keys, teacher]

        def write() -> Transaction[list[str]]:
            yield LOCK
            yield Write(f"DELETE FROM class_codes WHERE {these}", keys)
            yield Write(f"DELETE FROM code_uses WHERE user_id {theirs}", values)  # so that another code lets them in
            return (yield from _end_logins(f"cookies.user_id {theirs}", values))

        return await self._commits.run(write)


def read_open_codes(
    column: Literal["group_key", "code", "code_key"], values: Sequence[str]
) -> Transaction[list[OpenCode]]:
    rows = yield Sql(
        "SELECT group_key, name, code, code_key, expires_ms FROM class_codes JOIN classes USING (group_key)"
        f" WHERE {column} IN {marks(len(values))} AND expires_ms > ? AND {_OPENER_HAS_THE_CLASS}",
        (*values, calendar_ms(), calendar_ms(), Role.ORGANISER.value, Role.TEACHER.value),
    )
    return [OpenCode(Group(key, name), *rest) for key, name, *rest in rows]


def _read_roll(group_key: str) -> Transaction[Roll]:
    codes = yield from read_open_codes("group_key", [group_key])
    return Roll(next(iter(codes), None), (yield from _read_pupils(group_key)))


def _read_pupils(group_key: str, only: str | None = None) -> Transaction[list[Pupil]]:
    logins = yield from _read_logins(group_key, only)
    rows = yield Sql(
        f"SELECT id, users.name, is_member, stamp, seats.game, code_uses.user_id IS NOT NULL, {PROFILE_COLUMNS}"
        " FROM memberships JOIN users ON id = memberships.user_id LEFT JOIN profiles ON profiles.user_id = id"
        " LEFT JOIN fronts ON fronts.user_id = id LEFT JOIN seats ON seats.game = fronts.game AND seats.user_id = id"
        " LEFT JOIN code_uses ON code_uses.group_key = memberships.group_key AND code_uses.user_id = id"
        " WHERE memberships.group_key = ? AND memberships.user_id = COALESCE(?, memberships.user_id)",
        (group_key, only),
    )
    return [
        Pupil(User(key, name), profile.real_name, bool(is_member), version, front, bool(used), logins.get(key, ()))
        for key, name, is_member, version, front, used, *rest in rows
        if not ((profile := read_profile(rest)).is_staff or profile.is_suspended)
    ]


def _read_logins(group_key: str, only: str | None) -> Transaction[dict[str, list[int]]]:
    """When each login of the class's members ends, whichever class's code gave it."""
    rows = yield Sql(
        f"SELECT id, expires_ms FROM {_CODE_COOKIES} JOIN memberships ON memberships.user_id = id WHERE {_IS_LIVE}"
        " AND memberships.group_key = ? AND memberships.user_id = COALESCE(?, memberships.user_id)",
        (calendar_ms(), group_key, only),
    )
    logins: dict[str, list[int]] = {}
    for user_id, ends_ms in rows:
        logins.setdefault(user_id, []).append(ends_ms)
    return logins


def _end_logins(whose: str, values: Sequence[str]) -> Transaction[list[str]]:
    rows = yield Sql(f"SELECT digest FROM {_CODE_COOKIES} WHERE {_IS_LIVE} AND {whose}", (calendar_ms(), *values))
    digests = [digest for (digest,) in rows]
    for some in batched(digests, _DIGESTS_A_WRITE):
        yield Write(f"DELETE FROM cookies WHERE digest IN {marks(len(some))}", some)
    return digests
