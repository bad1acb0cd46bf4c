"""Adding, listing and removing accounts. Running servers learn of these changes through `NOTE_ACCOUNT_CHANGE`."""

from collections import defaultdict
from collections.abc import AsyncIterator, Container, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Conflict, Sql, Transaction, Value, Write, insert, marks, query
from server.store.audit import Deed, LogEntry, write_log
from server.store.dialects import for_update, keep_existing
from server.store.glicko import Rating
from server.store.groups import Group, join, read_groups
from server.store.paging import batched
from server.store.ratings import start_ratings
from server.store.reach import read_taught
from server.store.removal import remove_user
from server.store.settings import NewIds, close_unless_chosen, read_new_ids
from server.store.users import (
    NOTE_ACCOUNT_CHANGE,
    NOTE_UNANNOUNCED_CHANGE,
    Role,
    User,
    add_users,
    new_password,
    next_credential_version,
)

_USERS_A_PAGE = 1000


class ListedUser(NamedTuple):
    id: str
    name: str
    member: bool
    has_password: bool
    created_ms: int


class Holder(NamedTuple):
    """The account that holds an id, as a class list sees it."""

    user: User
    version: int  # of its credentials, which no later holder of the id has
    member: bool
    has_password: bool
    role: Role
    real_name: str | None
    listed_as: str | None
    groups: tuple[Group, ...]


class NewMember(NamedTuple):
    user: User
    real_name: str | None = None
    group: Group | None = None  # their class
    rating: int | None = None
    listed_as: str | None = None  # stands for their row in a class list, so that a later list finds them
    account: int | None = None  # the `version` of the account that is theirs. None if they are to get a new one
    more_groups: tuple[Group, ...] = ()

    @property
    def groups(self) -> tuple[Group, ...]:
        return (self.group, *self.more_groups) if self.group else self.more_groups

    def may_have(self, holder: Holder | None) -> bool:
        """Whether the id is still held as was planned, or by the account that this same row has been given since."""
        if holder is None:
            return self.account is None
        return holder.version == self.account or (self.listed_as is not None and holder.listed_as == self.listed_as)


class Admitted(NamedTuple):
    given: set[str]  # the ids that got the password
    closed: bool  # whether this is what closed the server to new ids


class IdsChanged(Exception):
    """Nothing is stored, since these ids have been taken, given up or changed since the plan."""

    def __init__(self, users: Sequence[User]) -> None:
        self.users = users


class GroupFull(Exception):
    """Nothing is stored."""

    def __init__(self, group: Group) -> None:
        self.group = group


class NotTaught(Exception):
    """Nothing is stored, since this is not one of the teacher's pupils."""

    def __init__(self, user: User) -> None:
        self.user = user


class ClassNeeded(Exception):
    """Nothing is stored, since the teacher would make a pupil whom they do not teach."""


class NoLongerTeacher(Exception):
    """Nothing is stored."""


class MemberDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = for_update(database.dialect)

    async def admit(
        self,
        members: Sequence[tuple[NewMember, str | None]],
        by: str | None = None,
        *,
        is_class_list: bool,
        as_teacher: bool = False,
    ) -> Admitted:
        """Make them members, all or none. Each who has no password gets the hash given.

        A name or a rating that an id has already stays. `by` is who adds them, or None for the shell.
        `as_teacher` holds them to their own pupils and classes, and makes a new class theirs.
        """
        if not members:
            return Admitted(set(), False)
        write = partial(
            self._database.write, partial(self._admit, members, by, is_class_list, by if as_teacher else None)
        )
        try:
            return await write()
        except Conflict:  # MySQL locks no missing row, so a login can make the id meanwhile. A second try names it
            return await write()

    async def holders(self, user_ids: Sequence[str]) -> dict[str, Holder]:
        found: list[Holder] = []
        for some in batched(user_ids, _USERS_A_PAGE):
            found += await self._database.read(partial(_read_holders, f"id IN {marks(len(some))}", some))
        return {each.user.id: each for each in found}

    async def known_people(self) -> dict[str, Holder]:
        """The members, and whoever else an organiser has given a name."""
        which = "id > ? AND (is_member = 1 OR real_name IS NOT NULL) ORDER BY id LIMIT ?"
        found: dict[str, Holder] = {}
        after = ""
        while page := await self._database.read(partial(_read_holders, which, (after, _USERS_A_PAGE))):
            found |= {each.user.id: each for each in page}
            after = page[-1].user.id
        return found

    async def stored_groups(self, keys: Sequence[str]) -> dict[str, Group]:
        """Those of them that exist, by key."""
        found: dict[str, Group] = {}
        for some in batched(keys, _USERS_A_PAGE):
            text = f"SELECT group_key, name FROM classes WHERE group_key IN {marks(len(some))}"
            found |= {key: Group(key, name) for key, name in await self._database.read(partial(query, text, *some))}
        return found

    async def removed_names(self) -> list[str]:
        """The ids that were removed, as they were spelled."""
        text = "SELECT name FROM removed_ids WHERE name > ? ORDER BY name LIMIT ?"
        names: list[str] = []
        while rows := await self._database.read(partial(query, text, names[-1] if names else "", _USERS_A_PAGE)):
            names += [name for (name,) in rows]
        return names

    async def new_ids(self) -> NewIds | None:
        """None if the next class list will close the server."""
        return await self._database.read(read_new_ids)

    async def without_password(self, most: int) -> tuple[list[Holder], int]:
        """The first of them, and how many there are."""
        holders = await self._database.read(partial(_read_holders, "password_hash IS NULL ORDER BY id LIMIT ?", [most]))
        [(count,)] = await self._database.read(partial(query, "SELECT COUNT(*) FROM users WHERE password_hash IS NULL"))
        return holders, max(count, len(holders))

    async def replace_password(self, user_id: str, password_hash: str) -> bool:
        """Ends the id's logins, and forgets its wrong guesses. False if there is no such id."""
        return await self._database.write(partial(self._replace_password, user_id, password_hash))

    async def remove(self, user_id: str) -> int:
        """Delete the user, and each game that is nobody else's. Returns the number of those games."""
        return await remove_user(self._database, user_id)

    async def everyone(self) -> AsyncIterator[ListedUser]:
        text = (
            "SELECT id, name, is_member, password_hash IS NOT NULL, created_ms FROM users"
            " WHERE id > ? ORDER BY id LIMIT ?"
        )
        user_id = ""
        while rows := await self._database.read(partial(query, text, user_id, _USERS_A_PAGE)):
            for user_id, name, member, has_password, created_ms in rows:
                yield ListedUser(user_id, name, bool(member), bool(has_password), created_ms)

    def _admit(
        self, members: Sequence[tuple[NewMember, str | None]], by: str | None, is_class_list: bool, teacher: str | None
    ) -> Transaction[Admitted]:
        yield NOTE_ACCOUNT_CHANGE  # whose lock also keeps roles and classes as they are
        dialect, ids = self._database.dialect, [member.user.id for member, _ in members]
        yield Sql(f"SELECT 1 FROM users WHERE id IN {marks(len(ids))}{self._lock}", ids)
        holders = {each.user.id: each for each in (yield from _read_holders(f"id IN {marks(len(ids))}", ids))}
        if teacher:
            yield from _require_taught(teacher, [member for member, _ in members], holders)
        if changed := [member.user for member, _ in members if not member.may_have(holders.get(member.user.id))]:
            raise IdsChanged(changed)
        newcomers = [member.user for member, _ in members if member.user.id not in holders]
        first_version = yield from add_users(dialect, newcomers, must_be_new=True)
        given = set()
        groups: defaultdict[Group, list[str]] = defaultdict(list)
        for member, password_hash in members:
            user_id, holder = member.user.id, holders.get(member.user.id)
            if not (holder and holder.has_password):
                if password_hash is None:
                    raise IdsChanged([member.user])
                version = holder.version if holder else first_version
                yield new_password(user_id, password_hash, next_credential_version(version))
                given.add(user_id)
            yield from _write_details(dialect, member)
            for group in member.groups:
                groups[group].append(user_id)
        for group, user_ids in sorted(groups.items(), key=lambda each: each[0].key):
            if not (yield from join(dialect, group, user_ids, teacher=teacher)):
                raise GroupFull(group)
        if groups and not by:
            yield NOTE_UNANNOUNCED_CHANGE
        yield from write_log([LogEntry(by, Deed.ADD, user_id) for user_id in sorted(given) if by])
        return Admitted(given, is_class_list and (yield from close_unless_chosen(dialect)))

    def _replace_password(self, user_id: str, password_hash: str) -> Transaction[bool]:
        yield NOTE_ACCOUNT_CHANGE
        found = yield Sql(f"SELECT stamp FROM users WHERE id = ?{self._lock}", (user_id,))
        for (version,) in found:
            yield new_password(user_id, password_hash, next_credential_version(version))
        return bool(found)


def _require_taught(teacher: str, members: Sequence[NewMember], holders: Container[str]) -> Transaction[None]:
    """A program can send any `account` and `listed_as`, so they prove nothing here."""
    if not (yield Sql("SELECT 1 FROM profiles WHERE user_id = ? AND role = ?", (teacher, Role.TEACHER.value))):
        raise NoLongerTeacher
    taught = yield from read_taught(teacher)
    strangers = [each for each in members if each.user.id in holders and each.user.id not in taught.pupil_ids]
    for each in strangers:
        if each.account is not None or each.listed_as is None:
            raise NotTaught(each.user)
    if strangers:  # who were planned as newcomers
        raise IdsChanged([each.user for each in strangers])
    if not all(each.groups or each.user.id in holders for each in members):
        raise ClassNeeded


def _read_holders(which: str, values: Sequence[Value]) -> Transaction[list[Holder]]:
    rows = yield Sql(
        "SELECT id, name, stamp, is_member, password_hash IS NOT NULL, role, real_name, listed_as"
        f" FROM users LEFT JOIN profiles ON user_id = id WHERE {which}",
        values,
    )
    groups, holders = (yield from read_groups([row[0] for row in rows])), []
    for user_id, name, version, member, password, role, *names in rows:
        standing = bool(member), bool(password), Role(role or Role.PLAYER)
        holders.append(Holder._make((User(user_id, name), version, *standing, *names, tuple(groups[user_id]))))
    return holders


def _write_details(dialect: Dialect, member: NewMember) -> Transaction[None]:
    user_id = member.user.id
    yield Write("UPDATE users SET is_member = 1 WHERE id = ?", (user_id,))
    if member.real_name or member.listed_as:
        yield from insert("INSERT INTO profiles (user_id)", [[user_id]], keep_existing(dialect, "role"))
        changes = "real_name = COALESCE(real_name, ?), listed_as = COALESCE(?, listed_as)"
        yield Write(f"UPDATE profiles SET {changes} WHERE user_id = ?", (member.real_name, member.listed_as, user_id))
    if member.rating:
        yield from start_ratings(dialect, {user_id: Rating(member.rating)})
