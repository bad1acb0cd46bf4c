"""Wrong guesses at a password: all of an account's, and those from each source that has logged in to it before."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.sql import Sql, Transaction, Write, insert

MOST_SOURCES = 20  # of one account
ANYWHERE = ""  # in place of a source: every guess counts under this too


class Misses(NamedTuple):
    wrong: int = 0  # guesses since the last right one
    next_guess_ms: int = 0


class KnownSource(NamedTuple):
    misses: Misses
    used_ms: int


class Guess(NamedTuple):
    user_id: str
    credential_version: int
    misses: Mapping[str, Misses]  # the new counts, by source


def write_guesses(guesses: list[Guess]) -> Transaction[Sequence[None]]:
    """A source with no misses has just given the right password, and so becomes known."""
    for user_id, version, misses in guesses:
        if not (yield Sql("SELECT 1 FROM users WHERE id = ? AND stamp = ?", (user_id, version))):
            continue
        for source, counted in misses.items():
            change = "SET misses = ?, next_guess_ms = ?"
            if source == ANYWHERE:
                yield Write(f"UPDATE users {change} WHERE id = ?", (*counted, user_id))
            elif counted.wrong:
                yield Write(
                    f"UPDATE login_sources {change} WHERE user_id = ? AND source = ?", (*counted, user_id, source)
                )
        if proved := [source for source, counted in misses.items() if source != ANYWHERE and not counted.wrong]:
            yield from add_sources(user_id, proved)
    return [None] * len(guesses)


def forget_sources(user_id: str) -> Write:
    return Write("DELETE FROM login_sources WHERE user_id = ?", (user_id,))


def add_sources(user_id: str, sources: Sequence[str]) -> Transaction[None]:
    """They push out those that have been unused for longest."""
    held = yield Sql("SELECT source FROM login_sources WHERE user_id = ? ORDER BY used_ms DESC", (user_id,))
    for source in [each for (each,) in held if each not in sources][MOST_SOURCES - len(sources) :]:
        yield Write("DELETE FROM login_sources WHERE user_id = ? AND source = ?", (user_id, source))
    rows = [(user_id, source, 0, 0, calendar_ms()) for source in sorted(sources)]
    yield from insert("REPLACE INTO login_sources (user_id, source, misses, next_guess_ms, used_ms)", rows)
