"""One game's running clock. All times are play time, in milliseconds.

Two things decide whether it runs. By the rules it does from each side's first move until a stored pause or the end. And
after a restart or a sleep the server pauses it until the players are back. That pause can begin before the clock has
started: if Black returns first and makes the move that starts the clocks, White's must still wait.

In a tournament it also times each side's first move, so that this limit stands still whenever a clock would.
"""

from collections.abc import Callable

from server.games.match.state import ClockState, MatchState, Pause
from server.play.live.playtime import PlayTime

RESTART_PAUSE_MS = 120_000  # after the first player is back
# A clock's start is stored before its step is committed and announced. Up to this much of that delay is not charged.
_NEWS_TAKES_MS = 500


class GameClock:
    __slots__ = (
        "_can_run_out", "_first_back_ms", "_left_ms", "_settings", "_started_ms", "_state", "_time", "flag_falls",
        "paused_by_restart", "running", "running_since",
    )  # fmt: skip

    def __init__(self, time: PlayTime) -> None:
        self._time = time
        self.running = self.paused_by_restart = self._can_run_out = False
        self.flag_falls: int | None = None
        self.running_since = 0  # since when one side's clock or the other's has run without a stop
        self._settings: int | None = None  # the last `MatchState.clock_settings`, which changes when a clock is set
        self._state = ClockState.NONE  # after the last step
        self._left_ms = self._started_ms = 0  # of the side to move
        self._first_back_ms: int | None = None

    @property
    def pause(self) -> Pause | None:
        if self.paused_by_restart:
            return Pause.RESTART
        return Pause.STORAGE if self.running and self._time.stands_still else None

    def begin_restart_pause(self) -> None:
        self.paused_by_restart, self._first_back_ms = True, None
        self._start_or_stop()

    def end_restart_pause(self) -> None:
        self.paused_by_restart, self._first_back_ms = False, None
        self._start_or_stop()

    def stop_for_good(self) -> None:
        self._can_run_out = False
        self.end_restart_pause()

    def follow(self, match: MatchState) -> None:
        """A step has just been stored, which is when the next clock starts."""
        if match.clock_settings != self._settings:
            self._settings, self._started_ms = match.clock_settings, self._time.now_ms()
            self._left_ms = match.first_move_ms or (match.clocks[match.turn] if match.clocks else 0)
            if self._state is not ClockState.RUNNING:
                self.running_since = self._started_ms
        self._state, self._can_run_out = match.clock, match.can_run_out
        if match.over:
            self.stop_for_good()
        else:
            self._start_or_stop()

    def catch_up(self, match: MatchState, started_ms: int | None) -> None:
        """As `follow`, for steps read from the database. `started_ms` is what `start_to_store` gave for the last."""
        restarted_ms = self._time.restarted_ms
        if restarted_ms is None or not match.can_run_out or match.clock_settings == self._settings:
            self.follow(match)
        elif started_ms is None or started_ms < restarted_ms:
            self.begin_restart_pause()
            self.follow(match)
        else:  # it has been running on another server
            self.end_restart_pause()
            self.follow(match)
            self._started_ms = min(max(self._started_ms, started_ms), started_ms + _NEWS_TAKES_MS)
            self._start_or_stop()

    def start_to_store(self, match: MatchState, *, resumes: bool) -> Callable[[], int] | None:
        """The start of the clock that runs after this step, to be stored with it for other servers.

        It is a function, which the commit calls, so that the wait for the commit is charged to nobody.
        """
        if self._time.restarted_ms is None or not match.can_run_out or (self.paused_by_restart and not resumes):
            return None
        return (lambda: self._started_ms) if match.clock_settings == self._settings else self._time.now_ms

    def spent_ms(self, now_ms: int) -> int:
        return max(0, now_ms - self._started_ms) if self.running else 0

    def restart_pause_ends(self, players_present: int) -> int | None:
        """The first call with a player present starts the wait for the other."""
        if self.paused_by_restart and players_present and self._first_back_ms is None:
            self._first_back_ms = self._time.now_ms()
        if self._first_back_ms is None:
            return None
        return self._first_back_ms + (0 if players_present == 2 else RESTART_PAUSE_MS)

    def _start_or_stop(self) -> None:
        if self.running != (self._can_run_out and not self.paused_by_restart):
            self.running = not self.running
            self._time.count_clocks(1 if self.running else -1)
            self._started_ms = self.running_since = self._time.now_ms()
        self.flag_falls = self._started_ms + self._left_ms if self.running else None
