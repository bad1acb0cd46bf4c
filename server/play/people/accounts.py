"""Who may log in as whom, and ending the logins that a new password or a removal has outdated."""

import asyncio
import contextlib
import math
import unicodedata
from collections import Counter
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, fold
from server.games.views import Text
from server.play.limits import Gate
from server.play.people.passwords import Hashers
from server.play.people.presence import Presence
from server.play.replies import Event
from server.store.users import Account, User, UserDao

if TYPE_CHECKING:
    from server.play.session import Session

LONGEST_ID = 32

# Wrong guesses count against the id and not the address, which a whole class may share.
_FREE_MISSES = 3
_LONGEST_WAIT_S = 30
_MOST_HASHES_WAITING = 500  # from one address, and twice that from all
_WATCH_EVERY_S = 1.0
_IDS_A_QUERY = 1000

_OUTDATED = Event("logout", [Text("This login has ended: the id has a new password, or was removed.")], bye=True)


def read_user(text: str) -> User:
    name = unicodedata.normalize("NFC", text) if len(text) <= 4 * LONGEST_ID else text
    if not 1 <= len(name) <= LONGEST_ID:
        raise Refusal(Code.BAD_ID, f"an id has 1 to {LONGEST_ID} characters")
    for character in name:
        category = unicodedata.category(character)
        if category[0] not in "LM" and category != "Nd" and character not in "_-.":
            raise Refusal(Code.BAD_ID, f"an id holds only letters, digits, _, - and ., so not {quoted(character)}")
    return User(fold(name), name)


class Accounts:
    def __init__(self, users: UserDao, presence: Presence, gate: Gate, members_only: bool) -> None:
        self._users = users
        self._presence = presence
        self._gate = gate
        self._members_only = members_only
        self._hashers = Hashers()
        self._by_id, self._by_address = KeyedLocks(), KeyedLocks()
        self._hashes_waiting: Counter[str] = Counter()

    def admits(self, account: Account | None) -> bool:
        return not self._members_only or (account is not None and account.member)

    async def find_or_add(self, text: str, address: str) -> tuple[Account, bool]:
        """The account, and whether it is new. If it has a password, that is yet to be checked."""
        user = read_user(text)
        account = await self._users.find(user.id)
        if not self.admits(account):
            raise Refusal(Code.NOT_ALLOWED, "this server is for members only: ask its operator to add that id")
        if account:
            return account, False
        self._gate.allow_new_id(address)
        return await self._users.add(user), True

    async def check_password(self, user_id: str, password: str, address: str) -> Account:
        """The account as it stands now. An id's guesses take turns, so that sending many at once gains nothing."""
        if not password.strip():
            raise Refusal(Code.BAD_PASSWORD, "this id needs its password")
        async with self._by_id[user_id]:
            account = await self._users.find(user_id)
            if account is None or account.password_hash is None:
                raise Refusal(Code.BAD_PASSWORD, "this id has just been removed; connect again")
            wait_s = math.ceil((account.next_guess_ms - calendar_ms()) / 1000)
            if 0 < wait_s <= 2 * _LONGEST_WAIT_S:  # any longer, and the system's clock has been set back
                raise Refusal(Code.TOO_FAST, f"too many wrong passwords; try again in {counted(wait_s, 'second')}")
            async with self._turn_to_hash(address):
                right = await self._hashers.matches(account.password_hash, password)
            if not right:
                misses = account.misses + 1
                await self._users.note_guess(user_id, misses, _next_guess_ms(misses))
                raise Refusal(Code.BAD_PASSWORD, "that password is wrong")
            if account.misses:
                await self._users.note_guess(user_id, 0, 0)
            return account

    async def set_password(self, session: "Session", password: str) -> None:
        """Ends the id's other logins."""
        async with self._turn_to_hash(session.address):
            password_hash = await self._hashers.hash(password)
        old, new = session.stamp, max(session.stamp + 1, calendar_ms())
        session.stamp = new  # first, or the watch could see the change and end this login too
        if not await self._users.set_password(session.user.id, password_hash, version=old, new_version=new):
            session.stamp = old
            raise Refusal(Code.NOT_ALLOWED, "this id's password has just been changed elsewhere")
        for other in self._presence.sessions(session.user.id):
            if other.stamp < new:
                other.tell(_OUTDATED)

    async def watch(self) -> None:
        """`adjourn user` and other servers change accounts too, and tell only the database."""
        # Each change is looked into twice, for a login that was on its way in the first time.
        seen: list[int | None] = [None, None]
        while True:
            await asyncio.sleep(_WATCH_EVERY_S)
            with contextlib.suppress(StorageError):
                if self._presence.visitors:
                    changes = await self._users.account_changes()
                    if changes != seen[0]:
                        await self._end_outdated_logins()
                    seen = [seen[1], changes]

    def close(self) -> None:
        self._hashers.close()

    @contextlib.asynccontextmanager
    async def _turn_to_hash(self, address: str) -> AsyncIterator[None]:
        """One address keeps at most one hasher busy."""
        waiting = self._hashes_waiting
        if waiting[address] >= _MOST_HASHES_WAITING or waiting.total() >= 2 * _MOST_HASHES_WAITING:
            raise self._gate.busy("too many passwords are being checked")
        waiting[address] += 1
        try:
            async with self._by_address[address]:
                yield
        finally:
            waiting -= Counter([address])

    async def _end_outdated_logins(self) -> None:
        sessions = [session for visitor in self._presence.visitors for session in visitor.sessions]
        for first in range(0, len(sessions), _IDS_A_QUERY):
            some = sessions[first : first + _IDS_A_QUERY]
            stamps = await self._users.credential_versions([session.user.id for session in some])
            for session in some:
                if session.logged_in and stamps.get(session.user.id, math.inf) > session.stamp:
                    session.tell(_OUTDATED)


def _next_guess_ms(misses: int) -> int:
    if misses < _FREE_MISSES:
        return 0
    return calendar_ms() + 1000 * min(1 << min(misses - _FREE_MISSES, 16), _LONGEST_WAIT_S)
