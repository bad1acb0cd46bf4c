"""Play time that all servers share. It is counted in the database, and stands still while no server can beat."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from infra.sql import StorageError
from server.play.live.playtime import BEAT_MS, GAP_MS, HeartbeatTime
from server.store.cluster import Beat, ClusterDao


class ClusterPlayTime(HeartbeatTime):
    def __init__(
        self, dao: ClusterDao, before_beat: Callable[[], Awaitable[None]], after_beat: Callable[[Beat], None]
    ) -> None:
        super().__init__()
        self._dao = dao
        self._before_beat = before_beat
        self._after_beat = after_beat
        self._beating = True
        self._under_way: asyncio.Task[None] | None = None

    def count_clocks(self, more: int) -> None:
        """It beats whether or not clocks run here, since they may elsewhere."""

    async def confirm(self) -> None:
        """All who ask at once share a beat."""
        if self._under_way is None:
            self._under_way = asyncio.create_task(self._beat())
        await asyncio.shield(self._under_way)

    async def beat_forever(self) -> None:
        while True:
            await asyncio.sleep(BEAT_MS / 1000)
            with contextlib.suppress(StorageError):
                await self.confirm()

    async def _beat(self) -> None:
        try:
            asked_ms, beat = await self._ask()
            if self._monotonic_ms() - asked_ms > GAP_MS:  # the answer is stale if this server was frozen, so ask again
                self._apply_beat(beat)
                asked_ms, beat = await self._ask()
        except StorageError:
            self._stand_still()
            raise
        finally:
            self._under_way = None
        was_in_a_gap = self.is_in_a_gap()
        self.stands_still, self._last_beat_ms = False, self._monotonic_ms()
        # The database read its time at some point between question and answer. Keep our own time if it fits that
        # range, so that clocks do not jitter with each beat.
        latest_ms = beat.play_ms + min(self._last_beat_ms - asked_ms, GAP_MS)
        self._cut_ms = self._last_beat_ms - min(max(self.now_ms(), beat.play_ms), latest_ms)
        self._apply_beat(beat)
        if was_in_a_gap:
            self.on_gap()

    async def _ask(self) -> tuple[int, Beat]:
        asked_ms = self._monotonic_ms()
        await self._before_beat()
        return asked_ms, await self._dao.beat(GAP_MS)

    def _apply_beat(self, beat: Beat) -> None:
        self._after_beat(beat)
        self.restarted_ms = beat.restarted_ms
