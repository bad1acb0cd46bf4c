"""The DAO for users: their passwords, and the game that each last had in front."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, insert, marks, query
from server.store.dialects import for_update, keep_existing

# Servers watch this counter, to learn that some login may have to end.
NOTE_ACCOUNT_CHANGE = Sql("UPDATE counters SET last_used = last_used + 1 WHERE name = 'account changes'")


class User(NamedTuple):
    id: str  # folded, for comparing
    name: str  # as it was first typed


class Seat(NamedTuple):
    game: int
    side: int | None  # None in a solo game


class Role(StrEnum):
    PLAYER = "player"
    ORGANISER = "organiser"
    BOT = "bot"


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


class Account(NamedTuple):
    user: User
    password_hash: str | None
    credential_version: int  # the column `stamp`. It grows with each new password, which ends logins under a lower one
    member: bool  # added by the operator
    misses: int  # wrong guesses since the last right one
    next_guess_ms: int
    front: Seat | None
    profile: Profile
    challenged: bool
    seeking: bool
    has_unfinished_games: bool
    has_missed_talk: bool
    has_homework: bool  # done or not


def next_credential_version(version: int) -> int:
    """It is above the id's last, and being a time, above that of any earlier owner of the id too."""
    return max(version + 1, calendar_ms())


def new_password(user_id: str, password_hash: str, version: int) -> Sql:
    text = "UPDATE users SET password_hash = ?, stamp = ?, misses = 0, next_guess_ms = 0 WHERE id = ?"
    return Sql(text, (password_hash, version, user_id))


def write_fronts(fronts: list[tuple[str, int | None]]) -> Transaction[Sequence[None]]:
    yield from insert("REPLACE INTO fronts (user_id, game)", sorted(fronts, key=lambda front: front[0]))
    return [None] * len(fronts)


class UserDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
        self._accounts = GroupRead(database, _read_accounts, most=500)

    async def find(self, user_id: str) -> Account | None:
        return await self._accounts.get(user_id)

    async def add(self, user: User) -> Account:
        """An id that is already there stays as it is."""
        account = await self._commits.submit(self._write_users, user)
        assert account is not None
        return account

    async def set_front(self, user_id: str, game: int | None) -> None:
        await self._commits.submit(write_fronts, (user_id, game))

    async def set_password(self, user_id: str, password_hash: str, *, version: int, new_version: int) -> bool:
        """False, and nothing changes, if the account is gone or its credential version has passed `version`."""
        return await self._commits.submit(self._write_passwords, (user_id, password_hash, version, new_version))

    async def note_guess(self, user_id: str, misses: int, next_guess_ms: int) -> None:
        await self._commits.submit(_write_guesses, (misses, next_guess_ms, user_id))

    async def account_changes(self) -> int:
        text = "SELECT last_used FROM counters WHERE name = 'account changes'"
        return int((await self._database.read(lambda: query(text)))[0][0])

    async def credential_versions(self, user_ids: Sequence[str]) -> dict[str, int]:
        text = f"SELECT id, stamp FROM users WHERE id IN {marks(len(user_ids))}"
        return {row[0]: row[1] for row in await self._database.read(lambda: query(text, *user_ids))}

    def _write_users(self, users: list[User]) -> Transaction[Sequence[Account | None]]:
        # A first credential version above that of any earlier owner of the id.
        rows = [(*user, calendar_ms(), calendar_ms()) for user in sorted(users)]
        head = "INSERT INTO users (id, name, created_ms, stamp)"
        yield from insert(head, rows, keep_existing(self._database.dialect, "id"))
        return (yield from _read_accounts([user.id for user in users]))

    def _write_passwords(self, changes: list[tuple[str, str, int, int]]) -> Transaction[Sequence[bool]]:
        lock, done = for_update(self._database.dialect), []
        yield NOTE_ACCOUNT_CHANGE
        for user_id, password_hash, version, new_version in changes:
            found = yield Sql(f"SELECT 1 FROM users WHERE id = ? AND stamp <= ?{lock}", (user_id, version))
            done.append(bool(found))
            if done[-1]:
                yield new_password(user_id, password_hash, new_version)
        return done


def _read_accounts(user_ids: list[str]) -> Transaction[Sequence[Account | None]]:
    rows = yield Sql(
        "SELECT users.id, users.name, password_hash, stamp, is_member, misses, next_guess_ms, seats.game, side,"
        f" {PROFILE_COLUMNS}, EXISTS (SELECT 1 FROM challenges WHERE opponent = users.id),"
        " EXISTS (SELECT 1 FROM challenges WHERE challenger = users.id AND opponent = '' AND expires_ms > ?),"
        " EXISTS (SELECT 1 FROM seats AS own WHERE own.user_id = users.id AND own.finished = 0),"
        " EXISTS (SELECT 1 FROM talk WHERE missed_by = users.id),"
        " EXISTS (SELECT 1 FROM assignments WHERE assignments.user_id = users.id) FROM users"
        " LEFT JOIN profiles ON profiles.user_id = users.id"
        " LEFT JOIN fronts ON fronts.user_id = users.id"
        " LEFT JOIN seats ON seats.game = fronts.game AND seats.user_id = users.id"
        f" WHERE users.id IN {marks(len(user_ids))}",
        (calendar_ms(), *user_ids),
    )
    found = {}
    for user_id, name, password_hash, version, member, misses, next_guess_ms, game, side, *rest in rows:
        user, front = User(user_id, name), None if game is None else Seat(game, side)
        profile, flags = read_profile(rest[:4]), map(bool, rest[4:])
        found[user_id] = Account(
            user, password_hash, version, bool(member), misses, next_guess_ms, front, profile, *flags
        )
    return [found.get(user_id) for user_id in user_ids]


def _write_guesses(guesses: list[tuple[int, int, str]]) -> Transaction[Sequence[None]]:
    for values in guesses:
        yield Sql("UPDATE users SET misses = ?, next_guess_ms = ? WHERE id = ?", values)
    return [None] * len(guesses)
