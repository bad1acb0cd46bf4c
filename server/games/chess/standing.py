"""How a game between two stands apart from its board: players, clocks and open offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from server.games.chess.terms import NAME_OF_SIDE, Terms
from server.games.views import Sided, Style, View

OFFERS = {"draw": "a draw", "takeback": "a takeback", "adjourn": "to adjourn"}


class Card(NamedTuple):
    """What never changes in a game."""

    players: Sequence[str]
    terms: Terms
    ratings: Sequence[str] | None  # as they stood at its start
    computer: Mapping[str, int] | None  # its side and level


@lru_cache(maxsize=16384)
def _clock_line(side: int, tenths: int) -> str:
    """M:SS.s. Give it the time rounded down, as a clock never shows what is not there."""
    return f"{NAME_OF_SIDE[side]} clock: {tenths // 600}:{tenths // 10 % 60:02}.{tenths % 10}"


@dataclass(slots=True)
class Standing(Sided):
    card: Card
    clocks: Sequence[int] | None
    running: int | None  # the side whose clock runs
    paused: str | None  # why none does
    offers: Mapping[str, int]
    can_abort: bool
    side: int | None = None

    def seen_by(self, side: int) -> View:
        return Standing(self.card, self.clocks, self.running, self.paused, self.offers, self.can_abort, side)

    def lines(self, style: Style) -> Sequence[str]:
        clocks = self.clocks
        lines = [_clock_line(0, clocks[0] // 100), _clock_line(1, clocks[1] // 100)] if clocks else []
        if self.paused:
            lines.append(_PAUSES[self.paused])
        if self.offers and self.side is not None:
            lines += [self._offer_line(word, by) for word, by in self.offers.items()]
        return lines

    def fields(self) -> Mapping[str, object]:
        card = self.card
        return {
            "players": _by_colour(card.players),
            "ratings": _by_colour(card.ratings),
            "side": None if self.side is None else NAME_OF_SIDE[self.side],
            "terms": card.terms.summary,
            "computer": card.computer and card.computer["level"],
            "clocks": _by_colour(self.clocks),
            "running": None if self.running is None else NAME_OF_SIDE[self.running],
            "paused": self.paused,
            "offers": {} if self.side is None else {word: NAME_OF_SIDE[by] for word, by in self.offers.items()},
            "can_abort": self.can_abort,
        }

    def _offer_line(self, word: str, by: int) -> str:
        verb = "ask" if word == "takeback" else "offer"
        what = f"for {OFFERS[word]}" if word == "takeback" else OFFERS[word]
        if by == self.side:
            return f"You {verb} {what}."
        return f"{self.card.players[by]} {verb}s {what}: `{word}` accepts, and `decline` declines."


_PAUSES = {
    "adjourned": "The game is adjourned. It goes on when both players have loaded it.",
    "restart": "The clocks wait until both players are back, or for two minutes after the first is.",
}


@dataclass(slots=True)
class Introduction(Sided):
    card: Card
    side: int | None = None

    def seen_by(self, side: int) -> View:
        return Introduction(self.card, side)

    def lines(self, style: Style) -> Sequence[str]:
        card = self.card
        white, black = [f"{n} ({card.ratings[side]})" if card.ratings else n for side, n in enumerate(card.players)]
        line = f"{white} has White and {black} has Black; {card.terms.summary}."
        return [line if self.side is None else f"{line} You are {NAME_OF_SIDE[self.side].title()}."]

    def fields(self) -> Mapping[str, object]:
        return {}


def _by_colour(pair: Sequence[object] | None) -> Mapping[str, object] | None:
    return None if pair is None else {"white": pair[0], "black": pair[1]}
