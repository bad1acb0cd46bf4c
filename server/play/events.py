"""What the core publishes, and the values that it shares with its callers."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from msgspec import Struct

from server.games.interface import UNCOUNTED
from server.games.match.results import MatchResult
from server.games.match.state import MatchInfo, MatchState, StepKind, TournamentGame
from server.games.match.terms import Terms
from server.games.refusal import Refusal
from server.games.views import AUDIENCE, Result, Sided, View
from server.store.ratings import Change
from server.store.talk import TalkLine
from server.store.tournament_rows import TournamentEnding, Withdrawal
from server.store.users import Account, User


class GameRef(Struct, frozen=True, gc=False):
    """A game at one moment."""

    kind: str
    number: int
    step: int  # how many counted steps are stored


class Challenge(Struct, frozen=True):
    id: str
    challenger: User
    opponent: User | None  # None in a seek
    terms: Terms
    challengers_side: int
    rematch_of: int | None = None
    replaces: "Challenge | None" = None  # the challenger's earlier one; known only when it is posted


class Event(Struct, frozen=True, tag=True):
    def reaches(self, side: int | None) -> bool:
        """Whether it is for a subscriber of this side. None is a spectator, or the owner of a solo game."""
        return True


# To those who watch a game.

_PRIVATE = (StepKind.OFFER, StepKind.DECLINE)


class GameEvent(Event, frozen=True):
    """Of the game in front, which stays there."""


class Stepped(GameEvent, frozen=True, gc=False):
    """A step is committed. This is also what the actor gets back, and then `step` is None if nothing changed."""

    game: GameRef
    step: str | None  # as stored
    views: Sequence[View]  # the game's own
    match: MatchState | None = None
    result: Result | None = None  # if this step ended the game
    rating_changes: Mapping[int, Change] | None = None  # by side
    side: int | None = None  # that took it, in a game with two sides on this server
    bye: bool = False  # the game asks that the actor's connection be closed
    is_attempt: bool = False  # at an exercise of a pack, on this server

    @property
    def is_uncounted(self) -> bool:
        return self.step is not None and self.step[:1] == UNCOUNTED

    def reaches(self, side: int | None) -> bool:
        if side == AUDIENCE:
            return any(isinstance(view, Sided) for view in self.views)
        return side is not None or self.match is None or self.match.last_step not in _PRIVATE


class ClocksRestarted(GameEvent, frozen=True):
    """Both players are back after a restart."""

    game: GameRef
    match: MatchState


class ClocksCorrected(GameEvent, frozen=True):
    """They have stopped for an outage, or it is over. Whoever counts down by themselves has counted too far."""

    game: GameRef
    match: MatchState


class SetAside(Event, frozen=True):
    """The players have agreed to adjourn, and no longer attend the game."""

    game: int

    def reaches(self, side: int | None) -> bool:
        return side is not None


class GameGone(Event, frozen=True):
    """It is deleted or damaged."""

    game: int
    why: Refusal


class PresenceChanged(GameEvent, frozen=True):
    """A player has left the board, or is back."""

    side: int
    name: str
    claim_in_ms: int | None  # None if they are back

    def reaches(self, side: int | None) -> bool:
        return side == 1 - self.side


class Renamed(GameEvent, frozen=True):
    """A player has been forgotten, and has a label in place of their name."""

    game: GameRef
    players: Sequence[str]


class EngineStalled(GameEvent, frozen=True):
    why: Refusal


class Said(GameEvent, frozen=True):
    name: str
    text: str
    among_spectators: bool


# To a user.


class GameStarted(Event, frozen=True):
    game: int
    kind: str
    player: User  # to whom this goes
    side: int
    opponent: User
    accepted: bool  # by this player, just now
    challenge: str | None = None  # the id of the one that it came from
    tournament: TournamentGame | None = None


class Reminder(Event, frozen=True):
    """For a player who does not attend the game."""

    game: int
    kind: str
    players: Sequence[str]


class TurnCame(Reminder, frozen=True):
    clock_runs: bool


class Missed(Reminder, frozen=True):
    claim_in_ms: int


class Awaited(Reminder, frozen=True):
    """The opponent is at the board of a game that waits for both players."""

    opponent: str


class Unpaused(Reminder, frozen=True):
    """An organiser lets the game go on."""


class FinishedMeanwhile(Reminder, frozen=True):
    result: MatchResult


class TalkMissed(Event, frozen=True):
    """What opponents said while the user was not at the board."""

    to: str  # the user's id
    lines: Sequence[TalkLine]
    more: bool = False  # was said before these


class LookedOn(Event, frozen=True):
    """One of the staff has opened the user's game against the computer."""

    game: int
    by: str


class ShowChanged(Event, frozen=True):
    """The user is to follow a teacher's board, or another one, or none any more."""

    game: int | None
    by: str | None
    was: int | None


class Announced(Event, frozen=True):
    by: str
    text: str
    to: frozenset[str] | None = None  # ids. None is everyone


class Reported(Event, frozen=True):
    """For the staff concerned."""

    game: int
    by: str
    text: str


class TournamentNews(Event, frozen=True):
    """Each server tells those of a tournament's players who are connected to it."""

    tournament: int
    name: str
    round: int


class RoundOver(TournamentNews, frozen=True):
    starts_in_ms: int | None  # the next one; None if that waits for an organiser


class GivenBye(TournamentNews, frozen=True):
    points: float


class Withdrawn(TournamentNews, frozen=True):
    why: Withdrawal


class TournamentFinished(TournamentNews, frozen=True):
    ending: TournamentEnding


class PairingFailed(TournamentNews, frozen=True):
    """For an organiser. It is tried again."""

    cause: str


class NobodyCame(TournamentNews, frozen=True):
    """For an organiser: it is paused, since no player was online when the time for a first move ran out."""


class DroppedOut(TournamentNews, frozen=True):
    """For an organiser: these are withdrawn, after two forfeits in a row."""

    names: Sequence[str]


class HomeworkSet(Event, frozen=True):
    pack: str
    kind: str
    due: str | None = None


class MistakesSearched(Event, frozen=True):
    """For the one who asked for a pack of mistakes. With no puzzle, or no room for another pack, none is made."""

    pack: str
    size: int
    games: int
    has_no_room: bool = False


class ChallengeOpened(Event, frozen=True):
    challenge: Challenge


class ChallengeClosed(Event, frozen=True):
    challenge: Challenge
    declined: bool  # by the opponent; else the challenger has withdrawn it
    reason: str = ""  # a program's word for why


class Echo(Event, frozen=True):
    """What the user has done themselves. A console has shown the reply, but a program's stream must be told."""

    of: ChallengeOpened | ChallengeClosed | GameStarted


class Changed(Event, frozen=True):
    """To one of `topics`. It says nothing more, so whoever shows that list reads it again."""


# To one connection.


class Dismissal(StrEnum):
    ACCOUNT_CHANGED = "account-changed"
    SUSPENDED = "suspended"
    LOGGED_OUT = "logged-out"  # or its token is revoked
    NO_LOGIN = "no-login"


class LanguageChanged(Event, frozen=True):
    """On another connection, or by their teacher."""

    code: str | None


class Dismissed(Event, frozen=True):
    why: Dismissal


# Only to the services that listen for them.


class CameOnline(Event, frozen=True):
    user: User
    seeking: bool


class LoggedIn(Event, frozen=True):
    """On one more connection. What is published to the id from now on follows that connection's greeting."""

    account: Account


class JoinedGroup(Event, frozen=True):
    """These were not in it before."""

    key: str
    user_ids: Sequence[str]


class WentOffline(Event, frozen=True):
    """From this server."""

    user: User


class CookiesDeleted(Event, frozen=True):
    """On any server. Each closes the connections that it has for them."""

    digests: Sequence[str]


class GameFinished(Event, frozen=True):
    """This server has stored the result of a game with two sides, or a correction of it."""

    game: int
    info: MatchInfo


class SaidElsewhere(Event, frozen=True):
    """On another server. The chat passes it on to those who may hear it."""

    game: int
    said: Said
    blocked_by: frozenset[str]

    def reaches(self, side: int | None) -> bool:
        return False


class Forgot(Event, frozen=True):
    """Someone has been forgotten, on any server or in a shell. It is also told at start, of the last time."""

    at_ms: int


class Overslept(Event, frozen=True):
    """The server has stood still for so long that clients may have gone without its sockets knowing."""


class StopWanted(Event, frozen=True):
    starts_again: bool = False


class Woke(Event, frozen=True):
    """The server has stood still, and has since learned who is left. It is to go on as after a restart."""


class StepFailed(Event, frozen=True):
    """The database did not confirm it."""

    game: int
    number: int


# Those that go from one server to another, as JSON.
SharedEvent = (
    SaidElsewhere | GameStarted | TurnCame | Missed | Awaited | Unpaused | FinishedMeanwhile | TalkMissed | Announced
    | LookedOn
    | Echo | HomeworkSet | Reported | PairingFailed | NobodyCame | DroppedOut | ChallengeOpened | ChallengeClosed
    | CookiesDeleted | MistakesSearched
)  # fmt: skip
Topic = int | str  # a game's number, a user's id, or one of `topics`
EVERYONE = ""  # a topic that is no id. Nobody subscribes to it, so it is for listeners on every server
