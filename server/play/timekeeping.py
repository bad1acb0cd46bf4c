"""One game's running clock, and who is at the board. All times are play time, in milliseconds."""

from server.games.chess.match import ChessMatch
from server.play.playtime import PlayTime

HOLD_MS = 120_000
CLAIM_AFTER_MS = 30_000
# A page that reloads, or a client that reconnects, is not worth an event.
MISSED_AFTER_MS = 5_000


class Timekeeper:
    """It copies what it needs from the game, so that it can answer outside the game's turn."""

    __slots__ = (
        "_absent_since", "_clocked", "_held_since", "_left_ms", "_present", "_running", "_running_since", "_settings",
        "_started", "_ticking", "_time", "held",
    )  # fmt: skip

    def __init__(self, time: PlayTime, match: ChessMatch, *, resumed: bool) -> None:
        self._time = time
        self._clocked = match.clocks is not None
        self.held = resumed and self._clocked  # after a restart, until the players are back
        self._held_since: int | None = None  # when the first of them came
        self._present = [0, 0]
        self._absent_since = [time.now_ms()] * 2
        self._ticking = self._running = False
        self._settings = -1
        self._left_ms = self._started = self._running_since = 0

    @property
    def running(self) -> bool:
        return self._running

    @property
    def both_present(self) -> bool:
        return all(self._present)

    def note(self, match: ChessMatch) -> None:
        """A step has been stored, which is when the next clock starts."""
        if match.clocks and match.clock_settings != self._settings:
            self._settings, self._left_ms = match.clock_settings, match.clocks[match.turn]
            self._started = self._time.now_ms()
        self._ticking = match.ticking
        self._clocked = self._clocked and match.result is None
        self._start_or_stop()

    def count_player(self, side: int, more: int) -> None:
        now = self._time.now_ms()
        self._present[side] += more
        if not self._present[side]:
            self._absent_since[side] = now
        elif self._held_since is None:
            self._held_since = now
        if self.both_present:
            self.release()

    def release(self) -> None:
        self.held = False
        self._start_or_stop()

    def stop(self) -> None:
        self._ticking = self._clocked = False
        self._start_or_stop()

    def spent_ms(self, now: int) -> int:
        return max(0, now - self._started) if self._running else 0

    def flag_falls(self) -> int | None:
        return self._started + self._left_ms if self._running else None

    def hold_ends(self) -> int | None:
        return self._held_since + HOLD_MS if self.held and self._clocked and self._held_since is not None else None

    def absent_since(self, side: int) -> int | None:
        """An absence counts only while a clock runs."""
        return max(self._absent_since[side], self._running_since) if self._running and not self._present[side] else None

    def _start_or_stop(self) -> None:
        running = self._ticking and not self.held
        if running != self._running:
            self._running = running
            self._time.count_clocks(1 if running else -1)
            self._started = self._running_since = self._time.now_ms()
