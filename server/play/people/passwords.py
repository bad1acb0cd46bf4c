"""Hashing passwords with Argon2, on threads of their own."""

import asyncio
import os
import secrets
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from typing import TypeVar

import argon2

from infra.fair_share import FairShare
from infra.priority import give_way
from server.games.refusal import Refusal
from server.games.text import printable
from server.play.reasons import Reason

T = TypeVar("T")

LONGEST_PASSWORD = 256
_AT_ONCE = 2 if (os.cpu_count() or 1) > 2 else 1  # so that a core is left for the moves
MOST_WAITING = 500  # in one line
# Argon2id with 19 MiB and two passes: a class logs in within a second or two, even on a small machine.
_HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# Nothing that looks like something else on a printed slip, and no vowel, so that no word turns up.
_FIRST_PASSWORD_CHARACTERS = "cdfhjkmnprtvwxy3479"
_FIRST_PASSWORD_LENGTH = 8


def first_password() -> str:
    """Short, since guesses are throttled."""
    return "".join(secrets.choice(_FIRST_PASSWORD_CHARACTERS) for _ in range(_FIRST_PASSWORD_LENGTH))


def hash_password(password: str) -> str:
    if not 0 < len(_as_typed(password)) <= LONGEST_PASSWORD:
        raise Reason.PASSWORD_LENGTH.refusal(most=LONGEST_PASSWORD)
    return _HASHER.hash(_as_typed(password))


def _matches(password_hash: str, password: str) -> bool:
    try:
        return _HASHER.verify(password_hash, _as_typed(password))
    except argon2.exceptions.VerificationError:
        return False


def _as_typed(password: str) -> str:
    """The same from any keyboard, by line or by browser."""
    return unicodedata.normalize("NFKC", printable(password).strip()[: 4 * LONGEST_PASSWORD])


class Hashers:
    """Addresses take turns. At each, new passwords have a line of their own, since anyone can make ids and set them."""

    def __init__(self, busy: Callable[[Reason], Refusal]) -> None:
        self._busy = busy
        self._threads = ThreadPoolExecutor(_AT_ONCE, "argon2", give_way)
        self._share = FairShare(_AT_ONCE)

    async def hash(self, password: str, address: str) -> str:
        async with self._turn((address, "new")):
            return await self._run(lambda: hash_password(password))

    async def matches(self, password_hash: str, password: str, address: str, is_wanted: Callable[[], bool]) -> bool:
        """False, with no hash, for someone who has gone when their turn comes, so that those behind need not wait."""
        async with self._turn((address, "login")):
            return is_wanted() and await self._run(lambda: _matches(password_hash, password))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _turn(self, line: tuple[str, str]) -> AbstractAsyncContextManager[None]:
        if self._share.waiting(line) >= MOST_WAITING:
            raise self._busy(Reason.PASSWORDS_BUSY)
        return self._share.place(line)

    async def _run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)
