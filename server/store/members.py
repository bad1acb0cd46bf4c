"""Adding, listing and removing accounts. Running servers learn of these changes through `NOTE_ACCOUNT_CHANGE`."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database, Dialect
from infra.sql import Sql, Transaction, insert, marks, query
from server.store.audit import Deed, LogEntry, write_log
from server.store.dialects import for_update, keep_existing
from server.store.glicko import Rating
from server.store.groups import Group, join
from server.store.ratings import start_ratings
from server.store.removal import remove_user
from server.store.users import NOTE_ACCOUNT_CHANGE, User, add_users, new_password, next_credential_version

_USERS_A_PAGE = 1000


class ListedUser(NamedTuple):
    id: str
    name: str
    member: bool
    has_password: bool
    created_ms: int


class NewMember(NamedTuple):
    user: User
    real_name: str | None = None
    group: Group | None = None
    rating: int | None = None
    listed_as: str | None = None  # a digest of the name that the id was made from, by which a later list finds it


class MemberDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = for_update(database.dialect)

    async def admit(self, members: Sequence[tuple[NewMember, str | None]], by: str | None = None) -> set[str] | None:
        """Make them members. Each who has no password gets the hash given, and their ids are returned.

        A name or a rating that an id has already stays. `by` is the organiser, for the log. If someone else has taken
        an id that was made from a name, or an id that comes with no hash has none, nothing changes and this is None.
        """
        return await self._database.write(partial(self._admit, members, by)) if members else set()

    async def listed_as(self, digests: Sequence[str]) -> list[tuple[str, User]]:
        which = f"listed_as IN {marks(len(digests))}"
        text = f"SELECT listed_as, id, name FROM profiles JOIN users ON id = user_id WHERE {which}"
        return [(digest, User(*user)) for digest, *user in await self._database.read(partial(query, text, *digests))]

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

    def _admit(self, members: Sequence[tuple[NewMember, str | None]], by: str | None) -> Transaction[set[str] | None]:
        yield NOTE_ACCOUNT_CHANGE
        dialect, ids = self._database.dialect, [member.user.id for member, _ in members]
        text = (
            "SELECT id, stamp, password_hash IS NOT NULL, (SELECT listed_as FROM profiles WHERE user_id = id)"
            f" FROM users WHERE id IN {marks(len(ids))}{self._lock}"
        )
        known = {user_id: facts for user_id, *facts in (yield Sql(text, ids))}
        for member, password_hash in members:
            _, has_password, listed_as = known.get(member.user.id, (0, False, member.listed_as))
            if member.listed_as not in (None, listed_as) or not (has_password or password_hash):
                return None
        first_version = yield from add_users(dialect, [each.user for each, _ in members if each.user.id not in known])
        given = set()
        groups: defaultdict[Group, list[str]] = defaultdict(list)
        for member, password_hash in members:
            user_id = member.user.id
            version, has_password, _ = known.get(user_id, (first_version, False, None))
            if password_hash and not has_password:
                yield new_password(user_id, password_hash, next_credential_version(version))
                given.add(user_id)
            yield from _write_details(dialect, member)
            if member.group:
                groups[member.group].append(user_id)
        for group, user_ids in groups.items():
            yield from join(dialect, group, user_ids)
        yield from write_log([LogEntry(by, Deed.ADD, user_id) for user_id in sorted(given) if by])
        return given

    def _replace_password(self, user_id: str, password_hash: str) -> Transaction[bool]:
        yield NOTE_ACCOUNT_CHANGE
        found = yield Sql(f"SELECT stamp FROM users WHERE id = ?{self._lock}", (user_id,))
        for (version,) in found:
            yield new_password(user_id, password_hash, next_credential_version(version))
        return bool(found)


def _write_details(dialect: Dialect, member: NewMember) -> Transaction[None]:
    user_id = member.user.id
    yield Sql("UPDATE users SET is_member = 1 WHERE id = ?", (user_id,))
    if member.real_name:
        yield from insert("INSERT INTO profiles (user_id)", [[user_id]], keep_existing(dialect, "role"))
        changes = "real_name = COALESCE(real_name, ?), listed_as = COALESCE(listed_as, ?)"
        yield Sql(f"UPDATE profiles SET {changes} WHERE user_id = ?", (member.real_name, member.listed_as, user_id))
    if member.rating:
        yield from start_ratings(dialect, {user_id: Rating(member.rating)})
