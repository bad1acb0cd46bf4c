"""Finding the class code that a browser has given, and counting the wrong ones for all servers together.

Each code has a *key*, which is too long to guess. The QR code holds it, and a browser that gives the right code is
sent it. A code that comes with its own key is no guess, and is never held back. With an earlier code's key a browser
is known, and has higher limits. With none at all, whoever has seen one code could try every code there is.
"""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.group_read import GroupRead
from infra.sql import Sql, Transaction, Write, insert, marks
from server.store.class_codes import COUNTER, LOCK, OpenCode, read_open_codes
from server.store.numbers import reserve

# Wrong codes a minute, after which a browser is held back.
MOST_WRONG = 30  # in all, for one that is not known
MOST_WRONG_OF_A_CLASS = 120  # with the keys of its own class, so that a pupil holds back no other class
MOST_WRONG_FOR_THE_KNOWN = 600  # in all, since a teacher can make any number of classes
_MINUTE_MS = 60_000


class Attempt(NamedTuple):
    code: str
    key: str  # or empty


class Miss(Enum):
    WRONG = auto()
    HELD_BACK = auto()


class AttemptDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._commits = commits
        self._reads = GroupRead(database, _judge, most=500)

    async def judge(self, attempt: Attempt) -> OpenCode | Miss:
        """A guess is judged again under the lock, so that many at once gain nothing. A flood costs only reads."""
        found = await self._reads.get(attempt)
        if found is Miss.HELD_BACK or (isinstance(found, OpenCode) and found.key == attempt.key):
            return found
        return await self._commits.submit(_judge_and_count, attempt)


def _judge(attempts: list[Attempt]) -> Transaction[Sequence[OpenCode | Miss]]:
    now, these = calendar_ms(), marks(len(attempts))
    codes = {each.code: each for each in (yield from read_open_codes("code", [each.code for each in attempts]))}
    text = f"SELECT code_key, group_key FROM code_keys WHERE expires_ms > ? AND code_key IN {these}"
    classes = {row[0]: row[1] for row in (yield Sql(text, (now, *(each.key for each in attempts))))}
    # The upper bound matters once the system's clock has been set back.
    text = (
        "SELECT group_key, COUNT(*) FROM wrong_codes LEFT JOIN code_keys USING (code_key)"
        " WHERE at_ms > ? AND at_ms < ? GROUP BY group_key"
    )
    wrong = Counter({row[0]: row[1] for row in (yield Sql(text, (now - _MINUTE_MS, now + _MINUTE_MS)))})
    verdicts: list[OpenCode | Miss] = []
    for code, key in attempts:
        found, own_class = codes.get(code), classes.get(key)
        if own_class is None:
            is_past_limit = wrong.total() >= MOST_WRONG
        else:
            is_past_limit = wrong[own_class] >= MOST_WRONG_OF_A_CLASS or wrong.total() >= MOST_WRONG_FOR_THE_KNOWN
        if is_past_limit and not (found and found.key == key):
            verdicts.append(Miss.HELD_BACK)
        else:
            wrong[own_class] += found is None
            verdicts.append(found or Miss.WRONG)
    return verdicts


def _judge_and_count(attempts: list[Attempt]) -> Transaction[Sequence[OpenCode | Miss]]:
    yield LOCK
    verdicts = yield from _judge(attempts)
    if keys := [each.key for each, verdict in zip(attempts, verdicts, strict=True) if verdict is Miss.WRONG]:
        [numbers] = yield from reserve([len(keys)], COUNTER)
        yield Write("DELETE FROM wrong_codes WHERE at_ms <= ?", (calendar_ms() - _MINUTE_MS,))
        rows = [(number, calendar_ms(), key) for number, key in zip(numbers, keys, strict=True)]
        yield from insert("INSERT INTO wrong_codes (number, at_ms, code_key)", rows)
    return verdicts
