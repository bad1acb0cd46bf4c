"""The DAO for users: their passwords, and the game that each last had in front."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store import plain_ids
from server.store.dialects import for_update, keep_existing
from server.store.guesses import Guess, KnownSource, Misses, add_sources, write_guesses
from server.store.settings import NewIds, read_new_ids

# Servers watch this counter, to learn that a list of people has changed, and that some login may have to end.
NOTE_ACCOUNT_CHANGE = Write("UPDATE counters SET last_used = last_used + 1 WHERE name = 'account changes'")
# After that one, for a change that nobody announces to the pages that show it: what a shell stores, the challenges and
# blocks that go with a suspension or a removal, and a write that seemed to fail. Every server reads its feeds again.
NOTE_UNANNOUNCED_CHANGE = Write("UPDATE counters SET last_used = last_used + 1 WHERE name = 'own list changes'")
DROP_EMPTY_GROUPS = Write(
    "DELETE FROM classes WHERE NOT EXISTS (SELECT 1 FROM memberships WHERE memberships.group_key = classes.group_key)"
    " AND NOT EXISTS (SELECT 1 FROM class_teachers WHERE class_teachers.group_key = classes.group_key)"
)
_ACCOUNT_CHANGES = "SELECT last_used FROM counters WHERE name = 'account changes'"


class User(NamedTuple):
    id: str  # folded, for comparing
    name: str  # as it was first typed


class Seat(NamedTuple):
    game: int
    side: int | None  # None in a solo game


class Role(StrEnum):
    PLAYER = "player"
    ORGANISER = "organiser"
    TEACHER = "teacher"
    BOT = "bot"


STAFF = (Role.ORGANISER, Role.TEACHER)


class Profile(NamedTuple):
    """What organisers and the operator have set for an id."""

    role: Role = Role.PLAYER
    real_name: str | None = None
    muted_until_ms: int = 0
    suspended_until_ms: int = 0

    @property
    def is_organiser(self) -> bool:
        return self.role is Role.ORGANISER

    @property
    def is_staff(self) -> bool:
        return self.role in STAFF

    @property
    def is_bot(self) -> bool:
        return self.role is Role.BOT

    @property
    def is_muted(self) -> bool:
        return self.muted_until_ms > calendar_ms()

    @property
    def is_suspended(self) -> bool:
        return self.suspended_until_ms > calendar_ms()


FOR_GOOD_MS = 2**53 - 1  # the end of a mute or suspension that lasts until it is undone
PROFILE_COLUMNS = "role, real_name, muted_until_ms, suspended_until_ms"
_NO_PROFILE = Profile()


def shown_end(until_ms: int) -> int | None:
    return None if until_ms == FOR_GOOD_MS else until_ms


def read_profile(columns: Sequence[Any]) -> Profile:
    """From `PROFILE_COLUMNS`, which are null for most ids."""
    role, real_name, muted_until_ms, suspended_until_ms = columns
    return _NO_PROFILE if role is None else Profile(Role(role), real_name, muted_until_ms, suspended_until_ms)


class AccountKey(NamedTuple):
    """One account, for good: no other ever has this key, not even the next owner of the id."""

    user_id: str
    serial: int


class Account(NamedTuple):
    user: User
    key: AccountKey
    password_hash: str | None
    # The column `stamp`. It grows with each new password, which ends logins under a lower one. An account's first is
    # above the last of the id's earlier owners, so their cookies and tokens are never good for it.
    credential_version: int
    member: bool  # added by the operator
    misses: int  # wrong guesses since the last right one
    next_guess_ms: int
    front: Seat | None
    profile: Profile
    language: str | None  # the code of their own choice, or else of their class's
    challenged: bool
    seeking: bool
    has_unfinished_games: bool
    has_missed_talk: bool
    has_homework: bool  # done or not
    is_in_simple_class: bool

    @property
    def has_simple_home(self) -> bool:
        return self.is_in_simple_class and not self.profile.is_staff


class NoAccount(NamedTuple):
    """What a login needs to know about an id that nobody has."""

    new_ids: NewIds
    lookalike: str | None  # the id of the one member that differs only in accents and dots


class AccountWithSources(NamedTuple):
    account: Account
    sources: dict[str, KnownSource]


class LoginState(NamedTuple):
    """What can change under a login."""

    credential_version: int
    is_suspended: bool  # which is one cause of a new version
    language: str | None


class ChangeCounts(NamedTuple):
    """Each grows with every change of its kind, whichever server or shell made it."""

    accounts: int
    log: int
    packs: int
    unannounced: int


_COUNTERS = ("account changes", "log", "pack changes", "own list changes")  # of `ChangeCounts`
# Of several classes, the one that was given a language last counts.
_LANGUAGE = (
    "COALESCE((SELECT language FROM user_languages WHERE user_languages.user_id = users.id),"
    " (SELECT language FROM memberships JOIN class_languages USING (group_key) WHERE memberships.user_id = users.id"
    " ORDER BY set_ms DESC LIMIT 1))"
)
_ACCOUNT_COLUMNS = (
    "users.id, users.name, COALESCE(serial, 0), password_hash, stamp, is_member, users.misses, users.next_guess_ms,"
    f" seats.game, side, {PROFILE_COLUMNS}, {_LANGUAGE},"
    " EXISTS (SELECT 1 FROM challenges WHERE opponent = users.id),"
    " EXISTS (SELECT 1 FROM challenges WHERE challenger = users.id AND opponent = '' AND expires_ms > ?),"
    " EXISTS (SELECT 1 FROM seats AS own WHERE own.user_id = users.id AND own.finished = 0),"
    " EXISTS (SELECT 1 FROM talk WHERE missed_by = users.id),"
    " EXISTS (SELECT 1 FROM pupil_assignments WHERE pupil_assignments.user_id = users.id) OR EXISTS"
    " (SELECT 1 FROM memberships JOIN class_assignments USING (group_key) WHERE memberships.user_id = users.id),"
    " EXISTS (SELECT 1 FROM memberships JOIN simple_classes USING (group_key) WHERE memberships.user_id = users.id)"
)
_KEYED_USERS = "users LEFT JOIN account_keys ON account_keys.user_id = users.id"
_ACCOUNT_TABLES = (
    f"{_KEYED_USERS} LEFT JOIN profiles ON profiles.user_id = users.id"
    " LEFT JOIN fronts ON fronts.user_id = users.id"
    " LEFT JOIN seats ON seats.game = fronts.game AND seats.user_id = users.id"
)


def next_credential_version(version: int) -> int:
    return version + 1


def new_password(user_id: str, password_hash: str, version: int) -> Write:
    text = "UPDATE users SET password_hash = ?, stamp = ?, misses = 0, next_guess_ms = 0 WHERE id = ?"
    return Write(text, (password_hash, version, user_id))


def add_users(dialect: Dialect, users: Sequence[User], *, must_be_new: bool = False) -> Transaction[int]:
    """The one way to make accounts. Returns the new ones' credential version.

    An id that is taken stays as it is, or with `must_be_new` is a `Conflict`.
    """
    [(first,)] = yield Sql(_ACCOUNT_CHANGES)
    rows = [(*user, calendar_ms(), first) for user in sorted(users)]
    if_taken = "" if must_be_new else keep_existing(dialect, "id")
    yield from insert("INSERT INTO users (id, name, created_ms, stamp)", rows, if_taken)
    keys = [(user.id, first, plain_ids.plain_id(user.id)) for user in sorted(users)]
    yield from insert("INSERT INTO account_keys (user_id, serial, plain_id)", keys, keep_existing(dialect, "serial"))
    return int(first)


def delete_user(user_id: str) -> Transaction[None]:
    """The one way to end an account, after `NOTE_ACCOUNT_CHANGE` and with the user's row locked.

    It raises the counter from which `add_users` takes a serial and a credential version above this account's.
    """
    for (version,) in (yield Sql("SELECT stamp FROM users WHERE id = ?", (user_id,))):
        text = "UPDATE counters SET last_used = ? WHERE name = 'account changes' AND last_used <= ?"
        yield Write(text, (version + 1, version))
    yield NOTE_UNANNOUNCED_CHANGE
    yield Write("DELETE FROM users WHERE id = ?", (user_id,))
    yield DROP_EMPTY_GROUPS


def write_fronts(fronts: list[tuple[str, int | None]]) -> Transaction[Sequence[None]]:
    yield from insert("REPLACE INTO fronts (user_id, game)", sorted(fronts, key=lambda front: front[0]))
    return [None] * len(fronts)


class UserDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._accounts = GroupRead(database, _read_accounts, most=500)
        self._arrivals = GroupRead(database, _read_arrivals, most=500)
        self._with_sources = GroupRead(database, _read_with_sources, most=100)

    async def find(self, user_id: str) -> Account | None:
        return await self._accounts.get(user_id)

    async def find_for_login(self, user_id: str) -> Account | NoAccount:
        return await self._arrivals.get(user_id)

    async def find_with_sources(self, user_id: str) -> AccountWithSources | None:
        return await self._with_sources.get(user_id)

    async def add(self, user: User) -> Account:
        """An id that is already there stays as it is."""
        account = await self._commits.submit(self._write_users, user)
        assert account is not None
        return account

    async def set_front(self, user_id: str, game: int | None) -> None:
        await self._commits.submit(write_fronts, (user_id, game))

    async def set_password(self, user_id: str, password_hash: str, version: int, sources: Sequence[str]) -> bool:
        """False, and nothing changes, if the account is gone or has reached that credential version already."""
        return await self._commits.submit(self._write_passwords, (user_id, password_hash, version, sources))

    async def set_language(self, key: AccountKey, code: str | None) -> bool:
        """False if the account is gone."""

        def write() -> Transaction[bool]:
            yield NOTE_ACCOUNT_CHANGE
            if found := (yield Sql(f"SELECT 1 FROM {_KEYED_USERS} WHERE id = ? AND COALESCE(serial, 0) = ?", key)):
                yield Write("DELETE FROM user_languages WHERE user_id = ?", (key.user_id,))
                if code:
                    yield from insert("INSERT INTO user_languages (user_id, language)", [(key.user_id, code)])
            return bool(found)

        return await self._commits.run(write)

    async def note_guess(self, guess: Guess) -> None:
        await self._commits.submit(write_guesses, guess)

    @property
    def writes_in_doubt(self) -> int:
        return self._database.writes_in_doubt

    async def note_unannounced_change(self) -> None:
        def write() -> Transaction[None]:
            yield NOTE_UNANNOUNCED_CHANGE

        await self._commits.run(write)

    async def change_counts(self) -> ChangeCounts:
        text = f"SELECT name, last_used FROM counters WHERE name IN {marks(len(_COUNTERS))}"
        counts = {row[0]: row[1] for row in await self._database.read(lambda: query(text, *_COUNTERS))}
        return ChangeCounts(*(counts[name] for name in _COUNTERS))

    async def login_states(self, user_ids: Sequence[str]) -> dict[AccountKey, LoginState]:
        text = (
            f"SELECT id, COALESCE(serial, 0), stamp, suspended_until_ms > ?, {_LANGUAGE} FROM {_KEYED_USERS}"
            f" LEFT JOIN profiles ON profiles.user_id = users.id WHERE id IN {marks(len(user_ids))}"
        )
        rows = await self._database.read(lambda: query(text, calendar_ms(), *user_ids))
        return {AccountKey(*row[:2]): LoginState(row[2], bool(row[3]), row[4]) for row in rows}

    async def fill_plain_ids(self) -> None:
        while user_ids := await self._database.read(plain_ids.read_unfilled):
            await self._database.write(partial(plain_ids.fill, user_ids))

    def _write_users(self, users: list[User]) -> Transaction[Sequence[Account | None]]:
        yield from add_users(self._database.dialect, users)
        return (yield from _read_accounts([user.id for user in users]))

    def _write_passwords(self, changes: list[tuple[str, str, int, Sequence[str]]]) -> Transaction[Sequence[bool]]:
        lock, done = for_update(self._database.dialect), []
        yield NOTE_ACCOUNT_CHANGE
        for user_id, password_hash, version, sources in changes:
            found = yield Sql(f"SELECT 1 FROM users WHERE id = ? AND stamp < ?{lock}", (user_id, version))
            done.append(bool(found))
            if done[-1]:
                yield new_password(user_id, password_hash, version)
                yield from add_sources(user_id, sources)
        return done


def _read_accounts(user_ids: list[str]) -> Transaction[Sequence[Account | None]]:
    text = f"SELECT {_ACCOUNT_COLUMNS} FROM {_ACCOUNT_TABLES} WHERE users.id IN {marks(len(user_ids))}"
    found = {row[0]: _account(row) for row in (yield Sql(text, (calendar_ms(), *user_ids)))}
    return [found.get(user_id) for user_id in user_ids]


def _read_arrivals(user_ids: list[str]) -> Transaction[Sequence[Account | NoAccount]]:
    found = dict(zip(user_ids, (yield from _read_accounts(user_ids)), strict=True))
    unknown = [user_id for user_id, account in found.items() if account is None]
    new_ids, lookalikes = NewIds.OPEN, dict[str, str]()
    if unknown:
        new_ids = (yield from read_new_ids()) or new_ids
        lookalikes = yield from plain_ids.read_lookalikes(unknown)
    return [found[user_id] or NoAccount(new_ids, lookalikes.get(user_id)) for user_id in user_ids]


def _read_with_sources(user_ids: list[str]) -> Transaction[Sequence[AccountWithSources | None]]:
    rows = yield Sql(
        f"SELECT source, known.misses, known.next_guess_ms, used_ms, {_ACCOUNT_COLUMNS} FROM {_ACCOUNT_TABLES}"
        f" LEFT JOIN login_sources AS known ON known.user_id = users.id WHERE users.id IN {marks(len(user_ids))}",
        (calendar_ms(), *user_ids),
    )
    found: dict[str, AccountWithSources] = {}
    for source, wrong, next_guess_ms, used_ms, *account in rows:
        known = found.setdefault(account[0], AccountWithSources(_account(account), {}))
        if source:
            known.sources[source] = KnownSource(Misses(wrong, next_guess_ms), used_ms)
    return [found.get(user_id) for user_id in user_ids]


def _account(columns: Sequence[Any]) -> Account:
    user_id, name, serial, password_hash, version, member, misses, next_guess_ms, game, side, *rest = columns
    user, key, front = User(user_id, name), AccountKey(user_id, serial), None if game is None else Seat(game, side)
    profile, language, flags = read_profile(rest[:4]), rest[4], map(bool, rest[5:])
    return Account(
        user, key, password_hash, version, bool(member), misses, next_guess_ms, front, profile, language, *flags
    )
