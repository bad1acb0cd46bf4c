"""What the clients sent and saw, when the server was out, and what the audit made of it."""

import itertools
import math
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any, Literal, NamedTuple

Message = dict[str, Any]

_PICTURE_FIELDS = ("fen", "level", "map", "turns", "cars", "rounds", "result", "reason", "rating_changes")
_PUZZLE_FIELDS = ("puzzle", "tries", "solved", "skipped")
_COURSE_FIELDS = ("exercise", "tries", "made", "stars")
_DEMO_FIELDS = ("ply", "last_move", "arrows", "comment", "turned", "asking", "next")
# Steps are stamped by the wall clock and timed by the monotonic one, each rounded.
CLOCK_TOLERANCE_MS = 20


class Outcome(Enum):
    UNKNOWN = auto()  # no reply yet, none ever, or `storage`
    ACKNOWLEDGED = auto()
    REFUSED = auto()


class Breach(StrEnum):
    LOST = "lost"
    TWICE = "stored twice"
    REFUSED = "refused but stored"
    UNASKED = "stored unasked"
    PART = "stored in part"
    KEPT = "removed but stored"
    REPLAY = "does not replay"
    RATING = "wrong rating"
    CLOCK = "clock overcharged"
    PAIRED = "paired twice"
    PAIRING = "wrong pairing"
    STANDINGS = "wrong standings"
    PROGRESS = "wrong progress"
    TALLY = "wrong tally"
    AHEAD = "shown ahead"
    FORFEIT = "forfeit too soon"
    SKIPPED = "event skipped"
    STUCK = "play stuck"
    SERVER = "server failed"


class Finding(NamedTuple):
    breach: Breach
    detail: str


@dataclass(slots=True)
class Attempt:
    """One sending of a command that changes something."""

    word: str  # a move in UCI spelling, a line of keys, a new password, or the command
    step: int  # the count in its guard
    outcome: Outcome = Outcome.UNKNOWN
    counted: bool = False  # its reply showed a higher count
    stored: bool = False  # its reply or a later one showed that the change is in the database, counted or not
    by_api: bool = False

    def settle(self, code: str | None) -> bool:
        """By the error code of its reply. True if it was acknowledged."""
        if code != "storage":
            self.outcome = Outcome.REFUSED if code else Outcome.ACKNOWLEDGED
        return code is None


class Thing(NamedTuple):
    """Something that is stored until a client removes it."""

    kind: Literal["game", "seek", "cookie", "user", "token", "pack"]
    key: int | str  # the primary key of its row


@dataclass(slots=True)
class Upload:
    """One sending of a PGN file."""

    user: str
    games: list[list[str]]  # the moves of each, in UCI spelling
    outcome: Outcome = Outcome.UNKNOWN


class Sighting(NamedTuple):
    user: str
    step: int
    picture: Message


class Glimpse(NamedTuple):
    """What one message told a pupil of a teacher's board."""

    user: str
    step: int
    found: set[str]  # each placement of pieces, comment, and name of a field that is for the teacher
    line: list[str] | None  # the moves that it lists


@dataclass(slots=True)
class Evidence:
    """About one game."""

    attempts: list[Attempt] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # acknowledged by `save`, by user
    orders: list[Attempt] = field(default_factory=list)  # an organiser's, each in the words of its step
    answers: dict[str, list[Attempt]] = field(default_factory=dict)  # by pupil, in order
    glimpses: list[Glimpse] = field(default_factory=list)


class Countdown(NamedTuple):
    """How much of a break's or an arena's time passed between two looks at it."""

    of: str
    since_ms: float
    until_ms: float
    passed_ms: int


@dataclass(slots=True)
class Followed:
    """A tournament, as its organiser was shown it."""

    number: int
    table: str
    is_running: bool = False
    is_in_a_break: bool = False
    rounds: list[list[Message]] = field(default_factory=list)  # the pairings of each
    countdowns: list[Countdown] = field(default_factory=list)
    finished_by_ms: float = 0
    standings: list[Message] = field(default_factory=list)  # the final ones


@dataclass(slots=True)
class Outage:
    """In wall-clock milliseconds, like the stored steps."""

    starts: float
    unnoticed_ms: int  # how much of it may pass before the server can know
    ends: float = math.inf
    back_ms: dict[str, float] = field(default_factory=dict)  # after a sleep, the earliest that each user returns

    def ends_for(self, began_ms: float, players: Sequence[str]) -> float:
        """A game that began before a sleep waits for all its players, and a tournament at least for someone."""
        if began_ms >= self.starts or not self.back_ms:
            return self.ends
        return max((self.back_ms[each] for each in players), default=min(self.back_ms.values()))


def now_ms() -> float:
    return time.time() * 1000


def picture_of(message: Message) -> Message:
    """The fields that follow from a game's stored steps alone."""
    picture = {name: message[name] for name in _PICTURE_FIELDS if name in message}
    if "solver" in message:
        picture |= {name: message[name] for name in _PUZZLE_FIELDS}
    if "stage" in message:
        picture |= {name: message.get(name) for name in _COURSE_FIELDS}
    if "arrows" in message:
        picture |= {name: message[name] for name in _DEMO_FIELDS if name in message}
        picture["answers"] = [(each["move"], each["count"]) for each in message.get("answers", ())]
    if message.get("side"):  # spectators see no offers
        picture["offers"] = message["offers"]
    # While the database is away the clocks stand in mid-turn, at a time that no step records.
    if message.get("clocks") and not message["running"] and message["paused"] != "storage":
        picture["clocks"] = message["clocks"]
    return picture


class Ledger:
    def __init__(self) -> None:
        self.games: defaultdict[int, Evidence] = defaultdict(Evidence)
        self.unnumbered: defaultdict[int, Evidence] = defaultdict(Evidence)  # by challenge, as the API knows games
        self._numbers: dict[int, int] = {}  # of games, by challenge
        self.touched: set[int] = set()  # since the last audit
        self.users: set[str] = set()  # whose login was acknowledged
        self.starts: defaultdict[str, list[Attempt]] = defaultdict(list)  # by user: each may have begun a game
        self.passwords: defaultdict[str, list[Attempt]] = defaultdict(list)  # by user, in order
        self.unseen_passwords: set[str] = set()  # users to whom a shell command may have given one
        self.commands: Counter[str] = Counter()  # in the shell: each kind that succeeded, and the killed and failed
        self.made: set[Thing] = set()  # and acknowledged; games are not among them
        self.removals: defaultdict[Thing, list[Attempt]] = defaultdict(list)
        self.uploads: list[Upload] = []
        self.tournaments: dict[int, Followed] = {}
        self.outages: list[Outage] = []  # of the whole site: one server of several dying is none
        self.findings: dict[Finding, None] = {}  # in order, and each once
        self.unstored_steps = 0  # commands for a game that were answered with `storage`
        self._downtime: Outage | None = None

    def about(self, game: int) -> Evidence:
        self.touched.add(game)
        return self.games[game]

    def about_api_game(self, challenge: int) -> Evidence:
        return self.about(self._numbers[challenge]) if challenge in self._numbers else self.unnumbered[challenge]

    def number_games(self, numbers: dict[int, int]) -> None:
        """The API never tells a game's number, so the audit brings them from the database, by challenge."""
        self._numbers |= numbers
        for challenge in self.unnumbered.keys() & numbers.keys():
            early, evidence = self.unnumbered.pop(challenge), self.about(numbers[challenge])
            evidence.attempts += early.attempts
            evidence.sightings += early.sightings

    def may_be_gone(self, thing: Thing) -> bool:
        return any(attempt.outcome is not Outcome.REFUSED for attempt in self.removals.get(thing, ()))

    def give_password(self, user: str, password: str) -> None:
        """One that a shell command has printed and stored."""
        self.passwords[user].append(Attempt(password, 0, Outcome.ACKNOWLEDGED, stored=True))

    def known_password(self, user: str) -> str | None:
        """The last one that was acknowledged, or that let its user in."""
        return next((attempt.word for attempt in reversed(self.passwords[user]) if attempt.stored), None)

    def possible_passwords(self, user: str) -> list[str]:
        """The known one, and then any that has been left in doubt since."""
        in_doubt = itertools.takewhile(lambda attempt: not attempt.stored, reversed(self.passwords[user]))
        words = [self.known_password(user), *(each.word for each in in_doubt if each.outcome is Outcome.UNKNOWN)]
        return [word for word in dict.fromkeys(words) if word]

    def report(self, breach: Breach, detail: str) -> None:
        self.findings[Finding(breach, detail)] = None

    def out_ms(self, since_ms: float, until_ms: float, began_ms: float, players: Sequence[str] = ()) -> float:
        """How much of that time the server must have known to be an outage, for a game or a tournament."""
        return sum(
            max(0, min(each.ends_for(began_ms, players), until_ms) - max(each.starts + each.unnoticed_ms, since_ms))
            for each in self.outages
        )

    def server_is_down(self) -> None:
        if self._downtime is None:
            self._downtime = Outage(now_ms(), unnoticed_ms=0)
            self.outages.append(self._downtime)

    def server_greets(self) -> None:
        """No clock may run before a player is back, and no player is back before a greeting."""
        if self._downtime:
            self._downtime.ends, self._downtime = now_ms(), None
