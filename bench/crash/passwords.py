"""The check of passwords: the stored hash is that of the last one acknowledged, or of a later one left in doubt."""

import asyncio
import functools

import argon2

from bench.crash.ledger import Breach, Ledger, Outcome
from bench.crash.records import Snapshot
from bench.crash.tally import Tally


class Passwords:
    def __init__(self, ledger: Ledger, tally: Tally) -> None:
        self._ledger = ledger
        self._tally = tally

    def due(self) -> dict[str, int]:
        """For each user, the place of the last change that is known to be stored."""
        changes = self._ledger.passwords.items()
        return {user: place for user, attempts in changes for place, each in enumerate(attempts) if each.stored}

    async def check(self, snapshot: Snapshot, due: dict[str, int]) -> None:
        for user, stored_hash in snapshot.users.items():
            if (stored_hash or user in due) and user not in self._ledger.unseen_passwords:
                await self._check_user(user, stored_hash, due.get(user))
        outcomes = [each.outcome for attempts in self._ledger.passwords.values() for each in attempts]
        self._tally.passwords = outcomes.count(Outcome.ACKNOWLEDGED)
        self._tally.passwords_in_doubt = outcomes.count(Outcome.UNKNOWN)

    async def _check_user(self, user: str, stored_hash: str | None, due: int | None) -> None:
        attempts = self._ledger.passwords[user][due:]
        allowed = {each.word for each in attempts if each.stored or each.outcome is not Outcome.REFUSED}
        for word in dict.fromkeys(each.word for each in attempts):
            if stored_hash is not None and await asyncio.to_thread(_is_hash_of, stored_hash, word):
                if word not in allowed:
                    self._ledger.report(Breach.REFUSED, f"{user} has the password {word}")
                return
        if due is None:
            self._ledger.report(Breach.UNASKED, f"{user} has a password that nobody sent")
        else:
            self._ledger.report(Breach.LOST, f"{user} was told that the password is {attempts[0].word}")


@functools.cache
def _is_hash_of(stored_hash: str, password: str) -> bool:
    try:
        return argon2.PasswordHasher().verify(stored_hash, password)
    except argon2.exceptions.VerifyMismatchError:
        return False
