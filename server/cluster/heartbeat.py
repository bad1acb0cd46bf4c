"""Play time that all servers share. It is counted in the database, and stands still while no server can beat."""

import asyncio
import contextlib
from collections.abc import Callable

from infra.sql import StorageError
from server.play.playtime import BEAT_MS, GAP_MS, BeatenTime
from server.store.cluster import Beat, ClusterDao

# A beat's answer takes a varying while to come back, and the clocks should not tremble with it.
_TOLERANCE_MS = 100


class SharedTime(BeatenTime):
    def __init__(self, dao: ClusterDao, after_beat: Callable[[Beat], None]) -> None:
        super().__init__()
        self._dao = dao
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
            beat = await self._dao.beat(GAP_MS, first=self.restarted_ms is None)
        except StorageError:
            self._failed = True
            raise
        finally:
            self._under_way = None
        self._failed, self._proven_ms, self.restarted_ms = False, self._monotonic_ms(), beat.restarted_ms
        if abs(self.now_ms() - beat.play_ms) > _TOLERANCE_MS:
            self._cut_ms = self._proven_ms - beat.play_ms
        self._after_beat(beat)
