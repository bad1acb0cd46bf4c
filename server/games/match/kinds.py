"""The games for two among those that a server offers."""

from collections.abc import Iterable
from dataclasses import replace

from server.games.interface import Game
from server.games.match.match import Match
from server.games.match.terms import DEFAULT_KIND, STANDARD, Terms, checked_clock
from server.games.refusal import Code, Refusal
from server.words import tr


class MatchKinds:
    def __init__(self, games: Iterable[type[Game]]) -> None:
        self._rules = {game.kind: game.for_two for game in games if game.for_two and issubclass(game.for_two, Match)}

    def __getitem__(self, kind: str) -> type[Match]:
        return self._rules[kind]

    def checked(self, terms: Terms) -> Terms:
        """For terms that have come as values, and so may hold anything."""
        rules = self._rules.get(terms.kind)
        if rules is None or terms.side not in (None, 0, 1) or terms.variant not in (STANDARD, *rules.variants.values()):
            raise Refusal(Code.BAD_ARGUMENT, tr("This server has no game on those terms."), "no-such-terms")
        return rules.checked_terms(replace(terms, clock=terms.clock and checked_clock(terms.clock)))

    def read_terms(self, text: str) -> Terms:
        """By the rules of the game that they name."""
        kind = next((word for word in text.lower().split() if word in self._rules), DEFAULT_KIND)
        return self._rules[kind].read_terms(text)
