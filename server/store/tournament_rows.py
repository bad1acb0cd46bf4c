"""What is stored of a tournament. Its standings are not: they follow from its pairings."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

# Version 2 swaps the last two rounds of a double round robin's first cycle. A tournament keeps the one it was made in.
RULES_VERSION = 2


class Format(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "roundrobin"
    ARENA = "arena"


class State(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"


class TournamentEnding(StrEnum):
    PLAYED_OUT = "played-out"
    STOPPED = "stopped"
    TOO_FEW = "too-few-players"
    NO_PAIRING = "no-legal-pairing"


class Withdrawal(StrEnum):
    OWN_WISH = "own-wish"
    ORGANISER = "organiser"
    FORFEITS = "forfeits"
    BARRED = "barred"  # suspended or removed


class PauseCause(StrEnum):
    ORGANISER = "organiser"
    NOBODY_CAME = "nobody-came"  # no player was online when the time for a first move ran out


class TournamentPause(NamedTuple):
    cause: PauseCause
    named: Sequence[int] = ()  # the entrants whom `pause PEOPLE` meant. A `resume` that names them ends it


class Settings(NamedTuple):
    name: str
    format: Format
    length: int  # a Swiss's rounds, an arena's minutes, or how often two meet in a round robin
    is_manual: bool
    break_s: int
    noshow_s: int
    terms: str


class Header(NamedTuple):
    number: int
    settings: Settings
    state: State = State.OPEN
    round: int = 0  # the last that was paired. In an arena, each batch of games is one
    is_asked: bool = False  # an organiser wants the next round now
    pause: TournamentPause | None = None  # until an organiser ends it, nobody is paired and the countdown stands still
    ending: TournamentEnding | None = None  # with it no more is paired, though games may still run
    dated_ms: int = 0  # when it started, or until then, when it was made
    # The countdown of a break or an arena: what was left of it at a moment of play time, which began anew at `epoch`.
    epoch: int = 0
    left_ms: int | None = None
    since_ms: int = 0
    revision: int = 0  # counts every change but a game's result
    version: int = 0  # counts those too. Each entrant and pairing has the version that last changed it
    rules_version: int = RULES_VERSION
    owner: str | None = None  # the teacher who made it


class Entrant(NamedTuple):
    number: int  # in the order of entry. It is their key, since a removed id can be taken again
    user_id: str | None  # None once they are removed
    name: str
    rating: int
    start_rank: int | None = None  # given up by one who leaves a Swiss or an arena without having been paired
    withdrawn: Withdrawal | None = None
    joined_after: int = 0  # a round. Forfeits up to it no longer count towards a withdrawal
    bye_round: int = 0  # in which they are to have a half-point bye
    is_bot: bool = False


class Pairing(NamedTuple):
    round: int
    board: int
    white: int  # an entrant's number
    black: int | None  # None for a bye
    game: int | None = None
    result: str | None = None  # a word of `RULINGS`, or for a bye "1", "1/2" or "0"
    is_late: bool = False  # it was still running when an arena's time was up
