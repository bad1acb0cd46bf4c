"""Slowing down wrong guesses at a password. They count against the id and not the address, which a class may share."""

import contextlib
import math
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.sql import StorageError
from server.play.denials import Denial, Why
from server.store.users import Account, UserDao

_FREE_MISSES = 3
_LONGEST_WAIT_S = 30


class _Misses(NamedTuple):
    wrong: int
    next_guess_ms: int


class Guesses:
    """The count is stored, for other servers and restarts. While it cannot be, it is kept here."""

    def __init__(self, users: UserDao) -> None:
        self._users = users
        self._unstored: dict[tuple[str, int], _Misses] = {}  # by id and credential version

    def require_turn(self, account: Account) -> None:
        wait_s = math.ceil((self._misses(account).next_guess_ms - calendar_ms()) / 1000)
        if 0 < wait_s <= 2 * _LONGEST_WAIT_S:  # any longer, and the system's clock has been set back
            raise Denial(Why.GUESS_TOO_SOON, seconds=wait_s)

    async def note(self, account: Account, *, right: bool) -> None:
        before = self._misses(account).wrong
        if right and not before:
            return
        key = account.user.id, account.credential_version
        misses = self._unstored[key] = _Misses(0, 0) if right else _Misses(before + 1, _next_guess_ms(before + 1))
        with contextlib.suppress(StorageError):
            await self._users.note_guess(account.user.id, *misses)
            del self._unstored[key]

    def _misses(self, account: Account) -> _Misses:
        stored = _Misses(account.misses, account.next_guess_ms)
        return self._unstored.get((account.user.id, account.credential_version), stored)


def _next_guess_ms(misses: int) -> int:
    if misses < _FREE_MISSES:
        return 0
    return calendar_ms() + 1000 * min(1 << min(misses - _FREE_MISSES, 16), _LONGEST_WAIT_S)
