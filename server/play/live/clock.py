"""One game's running clock. All times are play time, in milliseconds.

Two things decide whether it runs. By the rules it ticks from each side's first move until an adjournment, a pause, a
wait or the end. And after a restart or a sleep the server holds it until the players are back. A hold can begin before
the clock ticks: if Black returns first and makes the move that starts the clocks, White's must still wait.

In a tournament it also times each side's first move, so that this limit stands still whenever a clock would.
"""

from collections.abc import Callable
from enum import Enum, auto

from server.games.match.state import MatchState, Pause
from server.play.live.playtime import PlayTime

HOLD_MS = 120_000  # after the first player is back
# A clock's start is stored before its step is committed and announced. Up to this much of that delay is not charged.
_NEWS_TAKES_MS = 500


class State(Enum):
    STOPPED = auto()
    RUNNING = auto()
    HELD = auto()  # it would run but for the hold
    WAITING = auto()  # it would not run yet anyway, and will be held when it would


class Trigger(Enum):
    TICK = auto()
    STOP = auto()
    HOLD = auto()
    RELEASE = auto()


_HELD = (State.HELD, State.WAITING)
# Any other pair changes nothing.
TRANSITIONS = {
    (State.STOPPED, Trigger.TICK): State.RUNNING,
    (State.STOPPED, Trigger.HOLD): State.WAITING,
    (State.RUNNING, Trigger.STOP): State.STOPPED,
    (State.RUNNING, Trigger.HOLD): State.HELD,
    (State.HELD, Trigger.STOP): State.WAITING,
    (State.HELD, Trigger.RELEASE): State.RUNNING,
    (State.WAITING, Trigger.TICK): State.HELD,
    (State.WAITING, Trigger.RELEASE): State.STOPPED,
}


class GameClock:
    __slots__ = (
        "_first_back_ms", "_left_ms", "_settings", "_started_ms", "_ticking", "_time", "flag_falls", "running_since",
        "state",
    )  # fmt: skip

    def __init__(self, time: PlayTime) -> None:
        self._time = time
        self.state = State.STOPPED
        self.flag_falls: int | None = None
        self.running_since = 0  # since when one side's clock or the other's has run without a stop
        self._settings: int | None = None  # the last `MatchState.clock_settings`, which changes when a clock is set
        self._ticking = False
        self._left_ms = self._started_ms = 0  # of the side to move
        self._first_back_ms: int | None = None

    @property
    def running(self) -> bool:
        return self.state is State.RUNNING

    @property
    def held(self) -> bool:
        return self.state in _HELD

    @property
    def pause(self) -> Pause | None:
        if self.held:
            return Pause.RESTART
        return Pause.STORAGE if self.running and self._time.stands_still else None

    def fire(self, trigger: Trigger) -> None:
        was_running, self.state = self.running, TRANSITIONS.get((self.state, trigger), self.state)
        if not self.held or trigger is Trigger.HOLD:
            self._first_back_ms = None
        if self.running != was_running:
            self._time.count_clocks(1 if self.running else -1)
            self._started_ms = self.running_since = self._time.now_ms()
        self._set_the_flag()

    def stop_for_good(self) -> None:
        self.fire(Trigger.STOP)
        self.fire(Trigger.RELEASE)

    def follow(self, match: MatchState) -> None:
        """A step has just been stored, which is when the next clock starts."""
        if match.clock_settings != self._settings:
            self._settings, self._started_ms = match.clock_settings, self._time.now_ms()
            self._left_ms = match.first_move_ms or (match.clocks[match.turn] if match.clocks else 0)
            if not self._ticking:
                self.running_since = self._started_ms
        self._ticking = match.ticking
        if match.over:
            self.stop_for_good()
        elif self.running and match.timed:
            self._set_the_flag()
        else:
            self.fire(Trigger.TICK if match.timed else Trigger.STOP)

    def catch_up(self, match: MatchState, started_ms: int | None) -> None:
        """As `follow`, for steps read from the database. `started_ms` is what `start_to_store` gave for the last."""
        restarted_ms = self._time.restarted_ms
        if restarted_ms is None or not match.timed or match.clock_settings == self._settings:
            self.follow(match)
        elif started_ms is None or started_ms < restarted_ms:
            self.fire(Trigger.HOLD)
            self.follow(match)
        else:  # it has been running on another server
            self.fire(Trigger.RELEASE)
            self.follow(match)
            self._started_ms = min(max(self._started_ms, started_ms), started_ms + _NEWS_TAKES_MS)
            self._set_the_flag()

    def start_to_store(self, match: MatchState, *, resumes: bool) -> Callable[[], int] | None:
        """The start of the clock that runs after this step, to be stored with it for other servers.

        It is a function, which the commit calls, so that the wait for the commit is charged to nobody.
        """
        if self._time.restarted_ms is None or not match.timed or (self.held and not resumes):
            return None
        return (lambda: self._started_ms) if match.clock_settings == self._settings else self._time.now_ms

    def spent_ms(self, now_ms: int) -> int:
        return max(0, now_ms - self._started_ms) if self.running else 0

    def hold_ends(self, players_present: int) -> int | None:
        """When the hold ends. The first call with a player present starts the wait for the other."""
        if self.held and players_present and self._first_back_ms is None:
            self._first_back_ms = self._time.now_ms()
        return None if self._first_back_ms is None else self._first_back_ms + (0 if players_present == 2 else HOLD_MS)

    def _set_the_flag(self) -> None:
        self.flag_falls = self._started_ms + self._left_ms if self.running else None
