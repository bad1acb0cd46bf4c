"""How a game with two sides ended: a winner and an enum, and the sentence that is made from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from server.games.views import Result

NAME_OF_SIDE = ("white", "black")
DRAW = "1/2-1/2"
VOID = "void"
UNFINISHED = "unfinished"
FORFEITS = ("-/+", "+/-")  # by the side that forfeits
BOTH_FORFEIT = "-/-"


class Ending(StrEnum):
    """Those that all games share. A game may have an enum of its own for what happens on its board."""

    ON_THE_BOARD = "on-the-board"
    RESIGNATION = "resignation"
    TIME = "time"
    ABANDONMENT = "abandonment"
    AGREEMENT = "agreement"
    ABORTED = "aborted"
    RULING = "ruling"
    FORFEIT = "forfeit"  # in a tournament: the game was not played, and is not rated


@dataclass(frozen=True, slots=True)
class MatchResult(Result):
    ending: str  # an `Ending`, or a member of the game's own enum
    winner: int | None = None

    @property
    def white_score(self) -> float | None:
        """None for a game with no result."""
        if self.winner is None:
            return 0.5 if self.outcome == DRAW else None
        return 1 - self.winner

    @property
    def is_forfeit(self) -> bool:
        return self.ending == Ending.FORFEIT

    @property
    def ruling(self) -> str:
        """The word that an organiser would rule it with, which is also how a tournament keeps it."""
        if self.is_forfeit:
            return BOTH_FORFEIT if self.winner is None else FORFEITS[1 - self.winner]
        return VOID if self.white_score is None else self.outcome

    def fields(self) -> Mapping[str, object]:
        winner = None if self.winner is None else NAME_OF_SIDE[self.winner]
        return {**Result.fields(self), "ending": self.ending, "winner": winner}


def won(winner: int, how: str, ending: str = Ending.ON_THE_BOARD) -> MatchResult:
    """`how` finishes the sentence "White wins"."""
    return MatchResult(("1-0", "0-1")[winner], f"{NAME_OF_SIDE[winner].title()} wins {how}", ending, winner)


def drawn(how: str, ending: str = Ending.ON_THE_BOARD) -> MatchResult:
    """`how` finishes the sentence "Draw"."""
    return MatchResult(DRAW, f"Draw {how}", ending)


ABORTED = MatchResult("*", "Aborted before both sides had moved", Ending.ABORTED)
AGREED = drawn("by agreement", Ending.AGREEMENT)
# What an organiser can rule, by the word for it.
RULINGS = {
    "1-0": won(0, "by an organiser's ruling", Ending.RULING),
    "0-1": won(1, "by an organiser's ruling", Ending.RULING),
    DRAW: drawn("by an organiser's ruling", Ending.RULING),
    VOID: MatchResult("*", "Void by an organiser's ruling", Ending.RULING),
    FORFEITS[0]: won(1, "by forfeit", Ending.FORFEIT),
    FORFEITS[1]: won(0, "by forfeit", Ending.FORFEIT),
    BOTH_FORFEIT: MatchResult("*", "Both sides forfeit", Ending.FORFEIT),
}

# How the other side wins, and what the loser did.
_LOSSES = {
    Ending.RESIGNATION: ("by resignation", "resigned"),
    Ending.TIME: ("on time", "ran out of time"),
    Ending.ABANDONMENT: ("as {loser} left the game", "left the game"),
}


def lost(loser: int, ending: Ending) -> MatchResult:
    return won(1 - loser, _LOSSES[ending][0].format(loser=NAME_OF_SIDE[loser].title()), ending)


def spared(loser: int, ending: Ending, to_win: str) -> MatchResult:
    """The draw in place of that loss, where the other side has no way to win."""
    name, other = NAME_OF_SIDE[loser].title(), NAME_OF_SIDE[1 - loser].title()
    return drawn(f"as {name} {_LOSSES[ending][1]} and {other} cannot {to_win}", ending)
