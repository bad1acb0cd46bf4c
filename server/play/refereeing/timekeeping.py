"""One game's running clock, and who is at the board. All times are play time, in milliseconds."""

from server.games.chess.match import ChessMatch
from server.play.refereeing.playtime import PlayTime

HOLD_MS = 120_000
CLAIM_AFTER_MS = 30_000
# A page that reloads, or a client that reconnects, is not worth an event.
MISSED_AFTER_MS = 5_000
# Another server notes when a clock starts just before it commits the step, and the news then has to travel.
_NEWS_TAKES_MS = 500
# A player's own server times their move, so the others wait before they call the flag.
_ELSEWHERE_MS = 1000


class Timekeeper:
    """It copies what it needs from the game, so that it can answer outside the game's turn."""

    __slots__ = (
        "_absent_since", "_clocked", "_elsewhere", "_held_since", "_here", "_left_ms", "_running_since", "_settings",
        "_started", "_time", "_turn", "both_present", "flag_falls", "held", "running", "ticking",
    )  # fmt: skip

    def __init__(self, time: PlayTime, match: ChessMatch, *, resumed: bool) -> None:
        self._time = time
        self._clocked = match.clocks is not None
        self.held = resumed and self._clocked  # after a restart, until the players are back
        self._held_since: int | None = None  # when the first of them came
        self._here = [0, 0]  # connections with the game in front, by side
        self._elsewhere: frozenset[int] = frozenset()  # the sides that have one on another server
        self._absent_since = [time.now_ms()] * 2
        self.ticking = self.running = False  # by the rules, and in fact
        self.both_present = False
        self.flag_falls: int | None = None
        self._settings = -1
        self._turn = self._left_ms = self._started = self._running_since = 0

    def is_present(self, side: int) -> bool:
        return bool(self._here[side]) or side in self._elsewhere

    def note(self, match: ChessMatch) -> None:
        """A step has been stored, which is when the next clock starts."""
        self.ticking, self._turn = match.ticking, match.turn
        self._clocked = self._clocked and match.result is None
        if match.clocks and match.clock_settings != self._settings:
            self._settings, self._left_ms = match.clock_settings, match.clocks[match.turn]
            self._started = self._time.now_ms()
        self._set_the_clock()

    def learn(self, match: ChessMatch, started_ms: int | None) -> None:
        """As `note`, for steps read from the database. `started_ms` is what `stamp` said for the last of them."""
        is_news = match.clock_settings != self._settings
        restarted_ms = self._time.restarted_ms
        if is_news and match.ticking and restarted_ms is not None:
            self.held = started_ms is None or started_ms < restarted_ms
        self.note(match)
        if is_news and self.running and restarted_ms is not None and started_ms is not None:
            self._started = min(self._started, started_ms + _NEWS_TAKES_MS)
            self._set_the_clock()

    def stamp(self, match: ChessMatch) -> int | None:
        """For other servers: when the clock starts that runs once this step is stored."""
        if self._time.restarted_ms is None or not match.ticking or match.held:
            return None
        return self._started if match.clock_settings == self._settings else self._time.now_ms()

    def count_here(self, side: int, more: int) -> None:
        was_present = self.is_present(side)
        self._here[side] += more
        self._note_presence(side, was_present)

    def place_elsewhere(self, sides: frozenset[int]) -> None:
        were_present = [self.is_present(0), self.is_present(1)]
        self._elsewhere = sides
        for side, was_present in enumerate(were_present):
            self._note_presence(side, was_present)

    def hold(self) -> None:
        self.held = True
        self._set_the_clock()

    def release(self) -> None:
        self.held, self._held_since = False, None
        self._set_the_clock()

    def stop(self) -> None:
        self.ticking = self._clocked = False
        self._set_the_clock()

    def spent_ms(self, now: int) -> int:
        return max(0, now - self._started) if self.running else 0

    def hold_ends(self) -> int | None:
        if not (self.held and self._clocked):
            return None
        if self._held_since is None and (self.is_present(0) or self.is_present(1)):
            self._held_since = self._time.now_ms()
        return None if self._held_since is None else self._held_since + (0 if self.both_present else HOLD_MS)

    def absent_since(self, side: int) -> int | None:
        """An absence counts only while a clock runs."""
        return (
            max(self._absent_since[side], self._running_since) if self.running and not self.is_present(side) else None
        )

    def _note_presence(self, side: int, was_present: bool) -> None:
        self.both_present = self.is_present(0) and self.is_present(1)
        if was_present and not self.is_present(side):
            self._absent_since[side] = self._time.now_ms()
        if self.held and self.both_present and not self.ticking:
            self.release()  # no clock starts by it, so there is nothing to store
        self._set_the_clock()

    def _set_the_clock(self) -> None:
        running = self.ticking and not self.held
        if running != self.running:
            self.running = running
            self._time.count_clocks(1 if running else -1)
            self._started = self._running_since = self._time.now_ms()
        self.flag_falls = self._started + self._left_ms if running else None
        if self.flag_falls and self._turn in self._elsewhere and not self._here[self._turn]:
            self.flag_falls += _ELSEWHERE_MS
