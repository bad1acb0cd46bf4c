"""One game in memory."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from infra.locks import FairLock
from server.games.interface import Game
from server.games.match.state import MatchState, Pause
from server.games.refusal import Refusal
from server.games.views import Result
from server.play.events import Event, GameRef
from server.play.live.attendance import Attendance
from server.play.live.clock import GameClock
from server.play.live.reading import ReadingCopy
from server.store.clocks import Clock
from server.store.ratings import Change


class Committed(Protocol):
    """What can be asked of a game at any moment, with no lock: how it stands after its last committed step."""

    @property
    def number(self) -> int: ...

    @property
    def rules(self) -> type[Game]: ...

    @property
    def ref(self) -> GameRef: ...

    @property
    def result(self) -> Result | None: ...

    @property
    def match(self) -> MatchState | None: ...

    @property
    def between_two(self) -> bool: ...


class LiveGame:
    __slots__ = (
        "__weakref__", "attendance", "clock", "copies", "loaded", "lock", "match", "number", "players",
        "rating_changes", "ref", "result", "rules", "size", "stalled", "state", "stored_steps",
    )  # fmt: skip

    # These are known once it is `loaded`, and the last three only if it has two sides.
    rules: type[Game]
    ref: GameRef
    clock: GameClock
    attendance: Attendance
    copies: dict[int | None, ReadingCopy]  # one for each side, and one for the spectators

    def __init__(self, number: int) -> None:
        self.number = number
        self.lock = FairLock()
        self.loaded = False
        self.players: Sequence[str] = ()  # unknown in a solo game that was begun here
        # Only for the holder of the lock. None while a step is on its way, and afterwards if that step failed.
        self.state: Game | None = None
        self.stored_steps = 0  # including the uncounted ones, such as offers
        self.size = 0  # roughly in characters, to tell whether a look at all of it is long work
        self.result: Result | None = None
        self.match: MatchState | None = None  # with the clocks as the last step left them
        self.rating_changes: Mapping[int, Change] | None = None  # by side, once a rated game is over
        self.stalled: Refusal | None = None  # why the computer has not moved yet

    @property
    def between_two(self) -> bool:
        """Two users, that is: not one against the computer."""
        return self.match is not None and not self.match.info.computer

    def match_at(self, now_ms: int) -> MatchState | None:
        return self.match and self.match.at(self.clock.spent_ms(now_ms), self.clock.pause)


def stored_clock(match: MatchState) -> Clock:
    if match.on_the_clock:
        return Clock.RUNS_ALONE if match.info.computer else Clock.RUNS
    return Clock.WAITS if Pause.ABSENCE in match.pauses and not match.info.computer else Clock.STANDS


class MatchChanged(Event, frozen=True):
    """For the services that listen: a game with two sides has a new step, or has been read from the database."""

    game: LiveGame
    stepped_here: bool = False  # this server has just stored that step


class WaitsAlone(Event, frozen=True):
    """A player has come to the board of an adjourned or waiting game, and the other is not there."""

    game: LiveGame
    side: int


class HostMoved(Event, frozen=True):
    """The host of a simul has come to one of its boards in person, or has left one."""

    user_id: str


class MatchInDoubt(Event, frozen=True):
    """A step of it may or may not have been committed."""

    game: LiveGame
