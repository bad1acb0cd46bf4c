"""The DAO for what is said at the boards."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Value, insert, marks, query
from server.store.numbers import reserve

KEPT_DAYS = 30
_SWEPT_AT_ONCE = 500


class NewTalk(NamedTuple):
    game: int
    user_id: str
    side: int | None  # None for a spectator
    text: str
    missed_by: str | None  # the opponent, if they were not at the board


class TalkLine(NamedTuple):
    number: int
    game: int
    name: str
    side: int | None
    text: str
    at_ms: int


class Listener(NamedTuple):
    """Someone who hears only those in their own place, and nobody whom they have blocked."""

    user_id: str
    is_spectator: bool


_NOT_BLOCKED = "NOT EXISTS (SELECT 1 FROM blocks WHERE blocks.user_id = ? AND blocked = talk.user_id)"
_IS_REPORTED = "EXISTS (SELECT 1 FROM reports WHERE reports.game = talk.game)"  # and so kept, however old it is


class TalkDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def add(self, talk: NewTalk) -> None:
        await self._commits.submit(_write_talk, talk, len(talk.text))

    async def in_game(self, game: int, listener: Listener | None, *, before: int, most: int) -> list[TalkLine]:
        """The last lines under `before`, oldest first. With no listener it is everyone's."""
        which, values = "game = ? AND number < ?", list[Value]([game, before])
        if listener:
            which += f" AND side IS {'' if listener.is_spectator else 'NOT '}NULL AND {_NOT_BLOCKED}"
            values.append(listener.user_id)
        return await self._database.read(partial(_read_last, which, values, most))

    async def missed_by(self, user_id: str, most: int) -> list[TalkLine]:
        """The last lines, oldest first."""
        return await self._database.read(partial(_read_last, f"missed_by = ? AND {_NOT_BLOCKED}", [user_id] * 2, most))

    async def mark_heard(self, user_id: str, games: Collection[int], up_to: int) -> None:
        text = f"UPDATE talk SET missed_by = NULL WHERE missed_by = ? AND number <= ? AND game IN {marks(len(games))}"
        await self._commits.run(partial(query, text, user_id, up_to, *games))

    async def forget_old(self) -> None:
        text = f"SELECT number FROM talk WHERE at_ms < ? AND NOT {_IS_REPORTED} ORDER BY at_ms LIMIT ?"
        while rows := await self._database.read(lambda: query(text, _oldest_kept_ms(), _SWEPT_AT_ONCE)):
            delete = f"DELETE FROM talk WHERE number IN {marks(len(rows))}"
            await self._commits.run(partial(query, delete, *(number for (number,) in rows)))


def _oldest_kept_ms() -> int:
    return calendar_ms() - KEPT_DAYS * 24 * 3600_000


def _write_talk(talk: list[NewTalk]) -> Transaction[Sequence[None]]:
    [numbers] = yield from reserve([len(talk)], "talk")
    rows = [(number, calendar_ms(), *each) for number, each in zip(numbers, talk, strict=True)]
    yield from insert("INSERT INTO talk (number, at_ms, game, user_id, side, text, missed_by)", rows)
    return [None] * len(talk)


def _read_last(which: str, values: Sequence[Value], most: int) -> Transaction[list[TalkLine]]:
    rows = yield Sql(
        "SELECT number, game, (SELECT name FROM users WHERE id = talk.user_id), side, text, at_ms FROM talk"
        f" WHERE {which} AND (at_ms >= ? OR {_IS_REPORTED}) ORDER BY number DESC LIMIT ?",
        (*values, _oldest_kept_ms(), most),
    )
    return [*map(TalkLine._make, reversed(rows))]
