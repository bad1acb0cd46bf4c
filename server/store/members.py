"""The operator's side of accounts. Running servers learn of these changes through `NOTE_ACCOUNT_CHANGE`."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.sql import Sql, Transaction, insert, marks, query
from server.store.dialects import for_update, keep_existing
from server.store.removal import remove_user
from server.store.users import NOTE_ACCOUNT_CHANGE, User, new_password

_USERS_A_PAGE = 1000


class ListedUser(NamedTuple):
    id: str
    name: str
    member: bool
    has_password: bool
    created_ms: int


class MemberDao:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = for_update(database.dialect)

    async def admit(self, users: Sequence[tuple[User, str | None]]) -> set[str]:
        """Make them members. Each who has no password gets the hash given, and their ids are returned.

        One who comes with no hash is not added, since the id would be open to anyone.
        """
        return await self._database.write(partial(self._admit, users)) if users else set()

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

    def _admit(self, users: Sequence[tuple[User, str | None]]) -> Transaction[set[str]]:
        yield NOTE_ACCOUNT_CHANGE
        hashes = {user.id: password_hash for user, password_hash in users}
        rows = sorted((*user, calendar_ms(), 0) for user, password_hash in users if password_hash)
        head = "INSERT INTO users (id, name, created_ms, stamp)"
        yield from insert(head, rows, keep_existing(self._database.dialect, "id"))
        these = f"WHERE id IN {marks(len(hashes))}"
        yield Sql(f"UPDATE users SET is_member = 1 {these}", [*hashes])
        unguarded = yield Sql(f"SELECT id, stamp FROM users {these} AND password_hash IS NULL{self._lock}", [*hashes])
        given = set()
        for user_id, version in unguarded:
            if password_hash := hashes[user_id]:
                yield _new_password(user_id, password_hash, version)
                given.add(user_id)
        return given

    def _replace_password(self, user_id: str, password_hash: str) -> Transaction[bool]:
        yield NOTE_ACCOUNT_CHANGE
        found = yield Sql(f"SELECT stamp FROM users WHERE id = ?{self._lock}", (user_id,))
        for (version,) in found:
            yield _new_password(user_id, password_hash, version)
        return bool(found)


def _new_password(user_id: str, password_hash: str, version: int) -> Sql:
    """The credential version is above the id's last, and above that of any earlier owner of the id."""
    return new_password(user_id, password_hash, max(version + 1, calendar_ms()))
