"""Calendar days: when a due day ends, and on which days someone was here.

A page gives its own time zone, as minutes ahead of UTC. A command gives None, which stands for the server's.
"""

import asyncio
import contextlib
import re
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone

from infra.clock import calendar_ms
from infra.sql import StorageError
from server.games.refusal import shortened
from server.play.people.actor import Actor
from server.play.reasons import Reason
from server.store.assignments import Due
from server.store.days_here import DaysHereDao
from server.store.paging import batched

_DAY = re.compile(r"2[0-9]{3}-[0-9]{2}-[0-9]{2}")
_STORE_EVERY_S = 5.0
_IDS_A_WRITE = 200  # so that the moves in the same commit hardly notice


def read_due(text: str, zone_minutes: int | None) -> Due:
    with contextlib.suppress(ValueError):
        if _DAY.fullmatch(text):
            midnight = datetime.fromisoformat(text).replace(tzinfo=_zone(zone_minutes)) + timedelta(days=1)
            return Due(text, 1000 * int(midnight.timestamp()))
    raise Reason.BAD_DUE_DAY.refusal(text=shortened(text))


def days_of(moments_ms: Iterable[int], zone_minutes: int | None) -> list[str]:
    """Each once, as YYYY-MM-DD, oldest first."""
    zone = _zone(zone_minutes)
    return [*map(str, sorted({datetime.fromtimestamp(each / 1000, zone).date() for each in moments_ms}))]


def _zone(minutes: int | None) -> timezone | None:
    return None if minutes is None else timezone(timedelta(minutes=minutes))


class DaysHere:
    """It goes by what someone does, since a page that is left open stays connected, and connects again, by itself.

    Nobody waits for it to be stored, so a kill loses the last few seconds.
    """

    def __init__(self, dao: DaysHereDao) -> None:
        self._dao = dao
        self._unstored: dict[str, int] = {}  # by user id: the last moment

    def note(self, actor: Actor) -> None:
        if not actor.seems_staff:
            self.note_pupil(actor.user.id)

    def note_pupil(self, user_id: str) -> None:
        self._unstored[user_id] = calendar_ms()

    async def moments(self, user_id: str) -> list[int]:
        unstored = self._unstored.get(user_id)
        return [*await self._dao.moments(user_id), *filter(None, [unstored])]

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_STORE_EVERY_S)
            await self.store()

    async def store(self) -> None:
        """Those of one write, who came within seconds of each other, all get its last moment."""
        with contextlib.suppress(StorageError):  # they are kept for the next time
            for some in batched(sorted(self._unstored.items(), key=lambda each: each[1]), _IDS_A_WRITE):
                await self._dao.add([user_id for user_id, _ in some], some[-1][1])
                for user_id, at_ms in some:
                    if self._unstored.get(user_id) == at_ms:
                        del self._unstored[user_id]
