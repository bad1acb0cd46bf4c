"""Slowing down wrong guesses at a password, without letting whoever guesses keep its owner out.

Guesses are counted for the account, and for each *source* (a browser or an address) that has logged in to it before.
A wrong one counts against the account and against each such source that it came from. A guess may be made once any of
those has waited. So a guesser gains no turns by having a known source, and the owner gets in from any that he lacks.
"""

import contextlib
import math
from collections.abc import Mapping
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.sql import StorageError
from server.play.people.credentials import digest_of
from server.play.reasons import Reason
from server.store.guesses import ANYWHERE, Guess, KnownSource, Misses
from server.store.users import Account, AccountKey, UserDao

_FREE_MISSES = 3
_LONGEST_WAIT_S = 30
_NOTE_USE_EVERY_MS = 24 * 3600_000


class Origin(NamedTuple):
    address: str
    browser: str = ""  # its mark

    @property
    def sources(self) -> list[str]:
        return [digest_of(f"{kind} {value}") for kind, value in self._asdict().items() if value]


class Guesses:
    """The counts are stored, for other servers and restarts. While they cannot be, they are kept here."""

    def __init__(self, users: UserDao) -> None:
        self._users = users
        self._unstored: dict[tuple[AccountKey, int, str], Misses] = {}  # by account, credential version and source

    def require_turn(self, account: Account, known: Mapping[str, KnownSource], origin: Origin) -> None:
        if wait_s := min(map(_wait_s, self._counts(account, known, origin).values())):
            raise Reason.GUESS_TOO_SOON.refusal(seconds=wait_s)

    async def note_wrong(self, account: Account, known: Mapping[str, KnownSource], origin: Origin) -> None:
        counts = self._counts(account, known, origin)
        await self._store(account, {source: _one_more(misses) for source, misses in counts.items()})

    async def note_right(self, account: Account, known: Mapping[str, KnownSource], origin: Origin) -> None:
        """A count that is still waiting stands, or each login of the owner's would give a guesser a fresh start."""
        counts = self._counts(account, known, origin)
        due = [source for source, misses in counts.items() if misses.wrong and not _wait_s(misses)]
        for source in origin.sources:
            if source not in known or (_is_old(known[source]) and not counts[source].wrong):
                due.append(source)
        if due:
            await self._store(account, dict.fromkeys(due, Misses()))

    def _counts(self, account: Account, known: Mapping[str, KnownSource], origin: Origin) -> dict[str, Misses]:
        stored = {ANYWHERE: Misses(account.misses, account.next_guess_ms)}
        stored |= {source: known[source].misses for source in origin.sources if source in known}
        return {
            source: self._unstored.get((account.key, account.credential_version, source), misses)
            for source, misses in stored.items()
        }

    async def _store(self, account: Account, counts: Mapping[str, Misses]) -> None:
        unstored = {(account.key, account.credential_version, source): misses for source, misses in counts.items()}
        self._unstored |= unstored
        with contextlib.suppress(StorageError):
            await self._users.note_guess(Guess(account.user.id, account.credential_version, counts))
            for each in unstored:
                self._unstored.pop(each, None)


def _wait_s(misses: Misses) -> int:
    wait_s = math.ceil((misses.next_guess_ms - calendar_ms()) / 1000)
    return wait_s if 0 < wait_s <= 2 * _LONGEST_WAIT_S else 0  # any longer, and the system's clock has been set back


def _one_more(misses: Misses) -> Misses:
    if (wrong := misses.wrong + 1) < _FREE_MISSES:
        return Misses(wrong)
    return Misses(wrong, calendar_ms() + 1000 * min(1 << min(wrong - _FREE_MISSES, 16), _LONGEST_WAIT_S))


def _is_old(source: KnownSource) -> bool:
    return abs(calendar_ms() - source.used_ms) > _NOTE_USE_EVERY_MS
