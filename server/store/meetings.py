"""The DAO for what pairing a class must know of earlier rounds. Who met whom is read from the games themselves."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database, Dialect
from infra.sql import Sql, Transaction, insert, marks
from server.store.dialects import seats_by_user
from server.store.paging import batched

_REMEMBERED = 6
_PEOPLE_A_READ = 40


class Past(NamedTuple):
    opponents: Sequence[str] = ()  # the latest first
    white_surplus: int = 0  # in those games
    sat_out_ms: int = 0


class MeetingDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def pasts(self, user_ids: Sequence[str]) -> dict[str, Past]:
        found: dict[str, Past] = {}
        for some in batched(user_ids, _PEOPLE_A_READ):
            found |= await self._database.read(partial(_read_pasts, self._database.dialect, some))
        return found


def note_sat_out(user_ids: Sequence[str]) -> Transaction[None]:
    yield from insert("REPLACE INTO sat_out (user_id, at_ms)", [(user_id, calendar_ms()) for user_id in user_ids])


def _read_pasts(dialect: Dialect, user_ids: Sequence[str]) -> Transaction[dict[str, Past]]:
    rows = yield Sql(f"SELECT user_id, at_ms FROM sat_out WHERE user_id IN {marks(len(user_ids))}", user_ids)
    sat_out, pasts = {row[0]: row[1] for row in rows}, {}
    other = "(SELECT user_id FROM seats AS other WHERE other.game = seats.game AND other.side = 1 - seats.side)"
    latest = [
        f"SELECT * FROM (SELECT game, side, {other} AS opponent FROM {seats_by_user(dialect)} WHERE user_id = ?"
        f" AND finished = {finished} AND {other} IS NOT NULL ORDER BY game DESC LIMIT {_REMEMBERED}) AS own_{finished}"
        for finished in (0, 1)
    ]
    for user_id in user_ids:
        games = sorted((yield Sql(" UNION ALL ".join(latest), (user_id, user_id))), reverse=True)[:_REMEMBERED]
        surplus = sum(1 - 2 * side for _, side, _ in games)
        pasts[user_id] = Past([opponent for _, _, opponent in games], surplus, sat_out.get(user_id, 0))
    return pasts
