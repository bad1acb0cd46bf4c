"""How a game with two sides ended: a winner, an enum and a sentence.

A result's sentence is stored in English and written into PGN, so its English must not be reworded.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from server.games.views import Result
from server.words import Sentence, Words, tr, trc

NAME_OF_SIDE = ("white", "black")
DRAW = "1/2-1/2"
VOID = "void"
UNFINISHED = "unfinished"
FORFEITS = ("-/+", "+/-")  # by the side that forfeits
BOTH_FORFEIT = "-/-"

_WINS = ("1-0", "0-1")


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


def won(winner: int, how: Words, ending: str = Ending.ON_THE_BOARD) -> MatchResult:
    """A plain string finishes the sentence "White wins". What is to be translated must be the whole sentence."""
    if isinstance(how, str):
        return MatchResult(_WINS[winner], f"{NAME_OF_SIDE[winner].title()} wins {how}", ending, winner)
    return MatchResult.of(_WINS[winner], how, ending, winner)


def drawn(how: Words, ending: str = Ending.ON_THE_BOARD) -> MatchResult:
    """As `won`, for the sentence "Draw"."""
    return MatchResult(DRAW, f"Draw {how}", ending) if isinstance(how, str) else MatchResult.of(DRAW, how, ending)


# By ending, and then by the winner or None. A game adds its own endings to this.
SENTENCES: dict[str, Mapping[int | None, Sentence]] = {
    Ending.ON_THE_BOARD: {0: tr("White wins"), 1: tr("Black wins"), None: trc("result", "Draw")},
    Ending.RESIGNATION: {
        0: tr("White wins by resignation"),
        1: tr("Black wins by resignation"),
        None: tr("Draw: one side resigned, and the other cannot win"),
    },
    Ending.TIME: {
        0: tr("White wins on time"),
        1: tr("Black wins on time"),
        None: tr("Draw: one side ran out of time, and the other cannot win"),
    },
    Ending.ABANDONMENT: {
        0: tr("White wins as Black left the game"),
        1: tr("Black wins as White left the game"),
        None: tr("Draw as one side left the game"),
    },
    Ending.AGREEMENT: {None: tr("Draw by agreement")},
    Ending.ABORTED: {None: tr("Aborted before both sides had moved")},
    Ending.RULING: {
        0: tr("White wins by an organiser's ruling"),
        1: tr("Black wins by an organiser's ruling"),
        None: tr("Draw by an organiser's ruling"),
    },
    Ending.FORFEIT: {0: tr("White wins by forfeit"), 1: tr("Black wins by forfeit"), None: tr("Both sides forfeit")},
}
# The draws in place of a loss: by what the other side cannot do, the ending, and the side that would have lost.
_SPARED = {
    ("mate", Ending.RESIGNATION): (
        tr("Draw as White resigned and Black cannot mate"),
        tr("Draw as Black resigned and White cannot mate"),
    ),
    ("mate", Ending.TIME): (
        tr("Draw as White ran out of time and Black cannot mate"),
        tr("Draw as Black ran out of time and White cannot mate"),
    ),
    ("mate", Ending.ABANDONMENT): (
        tr("Draw as White left the game and Black cannot mate"),
        tr("Draw as Black left the game and White cannot mate"),
    ),
    ("win", Ending.RESIGNATION): (
        tr("Draw as White resigned and Black cannot win"),
        tr("Draw as Black resigned and White cannot win"),
    ),
    ("win", Ending.TIME): (
        tr("Draw as White ran out of time and Black cannot win"),
        tr("Draw as Black ran out of time and White cannot win"),
    ),
    ("win", Ending.ABANDONMENT): (
        tr("Draw as White left the game and Black cannot win"),
        tr("Draw as Black left the game and White cannot win"),
    ),
}


def ended(ending: str, winner: int | None = None) -> MatchResult:
    """A win or a draw, with its sentence from `SENTENCES`."""
    return MatchResult.of(DRAW if winner is None else _WINS[winner], SENTENCES[ending][winner], ending, winner)


def lost(loser: int, ending: Ending) -> MatchResult:
    return ended(ending, 1 - loser)


def spared(loser: int, ending: Ending, to_win: str) -> MatchResult:
    """The draw in place of that loss, where the other side has no way to win."""
    if sentences := _SPARED.get((to_win, ending)):
        return drawn(sentences[loser], ending)
    # A game author's own word is in no catalogue.
    return MatchResult(DRAW, _SPARED["win", ending][loser].english.removesuffix("win") + to_win, ending)


def ending_words(ending: str | None, winner: int | None, outcome: str = DRAW) -> Words:
    """For a list, which has no `Result`. With no winner, `outcome` tells a draw from a game with no result."""
    if winner is None and outcome != DRAW and ending not in (Ending.ABORTED, Ending.FORFEIT):
        return RULINGS[VOID].words if ending == Ending.RULING else tr("No result")
    return SENTENCES.get(ending or "", {}).get(winner) or SENTENCES[Ending.ON_THE_BOARD][winner]


ABORTED = MatchResult.of("*", SENTENCES[Ending.ABORTED][None], Ending.ABORTED)
AGREED = ended(Ending.AGREEMENT)
# By the side that left, where the other has asked only for a draw.
LEFT_DRAWN = (
    drawn(tr("Draw as White left the game"), Ending.ABANDONMENT),
    drawn(tr("Draw as Black left the game"), Ending.ABANDONMENT),
)
# What an organiser can rule, by the word for it.
RULINGS = {
    "1-0": ended(Ending.RULING, 0),
    "0-1": ended(Ending.RULING, 1),
    DRAW: ended(Ending.RULING),
    VOID: MatchResult.of("*", tr("Void by an organiser's ruling"), Ending.RULING),
    FORFEITS[0]: ended(Ending.FORFEIT, 1),
    FORFEITS[1]: ended(Ending.FORFEIT, 0),
    BOTH_FORFEIT: MatchResult.of("*", SENTENCES[Ending.FORFEIT][None], Ending.FORFEIT),
}
