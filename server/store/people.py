"""The DAO for people as an organiser sees and changes them: roles, real names, mutes, suspensions and passwords."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Value, Write, insert, marks, query
from server.store.audit import Deed, LogEntry, write_log
from server.store.dialects import for_update, keep_existing
from server.store.glicko import Rating
from server.store.guesses import forget_sources
from server.store.paging import batched
from server.store.ratings import loaded_rating
from server.store.scores import withdraw_everywhere
from server.store.settings import Choices, write_settings
from server.store.users import (
    DROP_EMPTY_GROUPS,
    NOTE_ACCOUNT_CHANGE,
    NOTE_UNANNOUNCED_CHANGE,
    PROFILE_COLUMNS,
    STAFF,
    Profile,
    Role,
    User,
    add_users,
    new_password,
    next_credential_version,
    read_profile,
)

_IDS_A_READ = 500
_BOTS_A_READ = 10_000

Column = Literal["role", "real_name", "muted_until_ms", "suspended_until_ms"]
Spared = Sequence[Role]


class Person(NamedTuple):
    user: User
    profile: Profile
    rating: Rating
    rated_games: int
    has_password: bool


class PeopleDao:
    """A change to players returns False, and does nothing, if one of them has a `spared` role or has been removed."""

    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def find(self, user_ids: Sequence[str]) -> dict[str, Person]:
        found = []
        for some in batched(user_ids, _IDS_A_READ):
            found += await self._database.read(partial(_read_people, f"WHERE id IN {marks(len(some))}", some))
        return {each.user.id: each for each in found}

    async def in_group(self, group_key: str) -> list[Person]:
        """In the order of their ids, as are `first` and `organisers`."""
        which = "JOIN memberships ON memberships.user_id = id WHERE group_key = ? ORDER BY id"
        return await self._database.read(partial(_read_people, which, [group_key]))

    async def first(self, most: int) -> list[Person]:
        return await self._database.read(partial(_read_people, "ORDER BY id LIMIT ?", [most]))

    async def organisers(self) -> list[User]:
        """Those who are not suspended."""
        return await self._database.read(_read_organisers)

    async def is_being_forgotten(self, user_id: str) -> bool:
        return bool(await self._database.read(partial(query, "SELECT 1 FROM forgettings WHERE user_id = ?", user_id)))

    async def bots(self, after: str = "") -> list[str]:
        """The next of their ids, in order."""
        text = "SELECT user_id FROM profiles WHERE role = ? AND user_id > ? ORDER BY user_id LIMIT ?"
        return [each for (each,) in await self._database.read(lambda: query(text, Role.BOT.value, after, _BOTS_A_READ))]

    async def make_bot(self, user_id: str) -> bool:
        write = partial(set_in_profiles, self._database.dialect, [user_id], "role", Role.BOT.value)
        return await self._change_players([user_id], lambda _: write(), [], STAFF)

    async def staff(self) -> list[Person]:
        which = f"WHERE role IN {marks(len(STAFF))} ORDER BY id"
        return await self._database.read(partial(_read_people, which, [role.value for role in STAFF]))

    async def appoint(self, user: User, password_hash: str, role: Role = Role.ORGANISER) -> None:
        """Make one of the staff, and the id if need be. Whoever held the id loses it, to the new password."""
        await self._commits.run(partial(_appoint, self._database.dialect, user, password_hash, role))

    async def add_teacher(self, user: User, real_name: str | None, password_hash: str, log: LogEntry) -> bool:
        """As `appoint`. It returns False, and does nothing, if they are staff already."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            if (yield from _has_role([user.id], STAFF)):
                return False
            yield from _appoint(self._database.dialect, user, password_hash, Role.TEACHER)
            if real_name:
                yield from set_in_profiles(self._database.dialect, [user.id], "real_name", real_name)
            yield from write_log([log])
            return True

        return await self._commits.run(write)

    async def remove_teacher(self, user_id: str, log: LogEntry) -> bool:
        write = partial(_set_role, self._database.dialect, user_id, Role.PLAYER)
        return await self._change_players([user_id], lambda _: write(), [log], [Role.ORGANISER])

    async def appoint_first(self, user: User, password_hash: str, choices: Choices) -> bool:
        """With the first settings. It returns False, and does nothing, if there is an organiser."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE  # whose lock keeps out a second
            if (yield from _read_organisers()):
                return False
            yield from _appoint(self._database.dialect, user, password_hash)
            yield from set_in_profiles(self._database.dialect, [user.id], "suspended_until_ms", 0)
            yield from write_settings(choices)
            return True

        return await self._commits.run(write)

    async def replace_organisers_password(self, user: User, password_hash: str) -> bool:
        """It ends their logins. It returns False, and does nothing, if that is no organiser."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            if user.id not in {each.id for each in (yield from _read_organisers())}:
                return False
            yield from _appoint(self._database.dialect, user, password_hash)
            yield from write_log([LogEntry(None, Deed.OWNER_RESET, user.id)])
            return True

        return await self._commits.run(write)

    async def set_role(self, user_id: str, role: Role) -> None:
        await self._commits.run(partial(_set_role, self._database.dialect, user_id, role))

    async def set_in_profile(self, user_id: str, column: Column, value: Value, log: LogEntry) -> None:
        """Anyone's, an organiser's too."""

        def write() -> Transaction[None]:
            yield from set_in_profiles(self._database.dialect, [user_id], column, value)
            yield from write_log([log])

        await self._commits.run(write)

    async def mute(self, user_id: str, until_ms: int, log: LogEntry, spared: Spared) -> bool:
        write = partial(set_in_profiles, self._database.dialect, [user_id], "muted_until_ms", until_ms)
        return await self._change_players([user_id], lambda _: write(), [log], spared)

    async def suspend(
        self,
        user_ids: Sequence[str],
        until_ms: int,
        log: Sequence[LogEntry],
        spared: Spared = (Role.ORGANISER,),
        also: Callable[[], Transaction[None]] | None = None,
    ) -> bool:
        """It ends their logins, closes their challenges, and withdraws them from tournaments, along with `also`."""

        def write(versions: Mapping[str, int]) -> Transaction[None]:
            yield from set_in_profiles(self._database.dialect, user_ids, "suspended_until_ms", until_ms)
            for user_id, version in versions.items():
                yield Write("UPDATE users SET stamp = ? WHERE id = ?", (version, user_id))
            for table, column in (("cookies", "user_id"), ("challenges", "challenger"), ("challenges", "opponent")):
                yield Write(f"DELETE FROM {table} WHERE {column} IN {marks(len(user_ids))}", user_ids)
            yield NOTE_UNANNOUNCED_CHANGE
            yield from withdraw_everywhere(user_ids)
            if also:
                yield from also()

        return await self._change_players(user_ids, write, log, spared)

    async def replace_passwords(self, hashes: Mapping[str, str], log: Sequence[LogEntry], spared: Spared) -> bool:
        """It ends their logins."""

        def write(versions: Mapping[str, int]) -> Transaction[None]:
            for user_id, version in versions.items():
                yield new_password(user_id, hashes[user_id], version)

        return await self._change_players([*hashes], write, log, spared)

    async def _change_players(
        self,
        user_ids: Sequence[str],
        change: Callable[[Mapping[str, int]], Transaction[None]],
        log: Sequence[LogEntry],
        spared: Spared,
    ) -> bool:
        """`change` gets, for each id, a credential version that would end its logins."""

        def write() -> Transaction[bool]:
            versions = yield from _next_versions(self._database.dialect, user_ids)
            if len(versions) < len(user_ids) or (yield from _has_role(user_ids, spared)):
                return False
            yield from change(versions)
            yield from write_log(log)
            return True

        return await self._commits.run(write, 300 * len(user_ids))


def set_in_profiles(dialect: Dialect, user_ids: Sequence[str], column: Column, value: Value) -> Transaction[None]:
    """An id has a row only once something has been set for it."""
    yield from insert("INSERT INTO profiles (user_id)", [[each] for each in user_ids], keep_existing(dialect, "role"))
    yield Write(f"UPDATE profiles SET {column} = ? WHERE user_id IN {marks(len(user_ids))}", (value, *user_ids))


def _next_versions(dialect: Dialect, user_ids: Sequence[str]) -> Transaction[dict[str, int]]:
    yield NOTE_ACCOUNT_CHANGE
    rows = yield Sql(f"SELECT id, stamp FROM users WHERE id IN {marks(len(user_ids))}{for_update(dialect)}", user_ids)
    return {user_id: next_credential_version(version) for user_id, version in rows}


def _has_role(user_ids: Sequence[str], roles: Sequence[Role]) -> Transaction[bool]:
    text = f"SELECT 1 FROM profiles WHERE role IN {marks(len(roles))} AND user_id IN {marks(len(user_ids))}"
    return bool((yield Sql(text, (*(role.value for role in roles), *user_ids))))


def _set_role(dialect: Dialect, user_id: str, role: Role) -> Transaction[None]:
    """Only a teacher has classes, packs and tournaments. The organisers inherit them."""
    yield NOTE_ACCOUNT_CHANGE
    yield from set_in_profiles(dialect, [user_id], "role", role.value)
    if role is not Role.TEACHER:
        for table in ("class_teachers", "pack_owners", "tournament_owners"):
            yield Write(f"DELETE FROM {table} WHERE user_id = ?", (user_id,))
        yield DROP_EMPTY_GROUPS
    yield NOTE_UNANNOUNCED_CHANGE


def _appoint(dialect: Dialect, user: User, password_hash: str, role: Role = Role.ORGANISER) -> Transaction[None]:
    yield from add_users(dialect, [user])
    versions = yield from _next_versions(dialect, [user.id])
    yield forget_sources(user.id)
    yield new_password(user.id, password_hash, versions[user.id])
    yield Write("UPDATE users SET is_member = 1 WHERE id = ?", (user.id,))
    yield from _set_role(dialect, user.id, role)


def _read_organisers() -> Transaction[list[User]]:
    text = "SELECT id, name FROM profiles JOIN users ON id = user_id WHERE role = ? AND suspended_until_ms <= ?"
    return sorted(map(User._make, (yield Sql(text, (Role.ORGANISER.value, calendar_ms())))))


def _read_people(which: str, values: Sequence[Value]) -> Transaction[list[Person]]:
    rows = yield Sql(
        f"SELECT id, name, password_hash IS NOT NULL, games, {PROFILE_COLUMNS}, rating, deviation, volatility"
        f" FROM users LEFT JOIN profiles ON profiles.user_id = id LEFT JOIN ratings ON ratings.user_id = id {which}",
        values,
    )
    people = []
    for user_id, name, has_password, games, *rest in rows:
        rating = Rating() if games is None else loaded_rating(rest[4:])
        people.append(Person(User(user_id, name), read_profile(rest[:4]), rating, games or 0, bool(has_password)))
    return people
