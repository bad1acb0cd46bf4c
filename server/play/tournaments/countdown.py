"""A break's or an arena's time. It runs on play time. A restart, a sleep or a pause holds it until it is set going."""

import secrets

from server.play.live.playtime import PlayTime
from server.store.tournament_rows import Header

_NO_EPOCH = -1


class Countdown:
    def __init__(self, time: PlayTime) -> None:
        self._time = time
        self.note_restart()

    def note_restart(self) -> None:
        self._own_epoch = secrets.randbits(62)

    @property
    def _epoch(self) -> int:
        """A lone server has a new one after each start or sleep. Peers share theirs until all of them have stopped."""
        return self._own_epoch if self._time.restarted_ms is None else self._time.restarted_ms

    def is_held(self, header: Header) -> bool:
        return header.epoch != self._epoch

    def left_ms(self, header: Header) -> int | None:
        return self.noted(header).left_ms

    def noted(self, header: Header) -> Header:
        """The same countdown, as of now. It ends when it would have, also if this server's time lags behind others'."""
        if header.left_ms is None or self.is_held(header):
            return header
        passed_ms = max(0, self._time.now_ms() - header.since_ms)
        return header._replace(left_ms=max(0, header.left_ms - passed_ms), since_ms=header.since_ms + passed_ms)

    async def set(self, header: Header, left_ms: int | None) -> Header:
        await self._time.confirm()  # a server that has just been frozen would date it too early
        return header._replace(left_ms=left_ms, since_ms=self._time.now_ms())

    async def going(self, header: Header, left_ms: int | None) -> Header:
        epoch = self._epoch  # first, so that it stays held if `set` waits out a sleep
        return (await self.set(header, left_ms))._replace(epoch=epoch)

    def held(self, header: Header) -> Header:
        return self.noted(header)._replace(epoch=_NO_EPOCH)
