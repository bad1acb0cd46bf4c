"""The games for two among those that a server offers."""

from collections.abc import Iterable

from server.games.interface import Game
from server.games.match.match import Match
from server.games.match.terms import DEFAULT_KIND, Terms


class MatchKinds:
    def __init__(self, games: Iterable[type[Game]]) -> None:
        self._rules = {game.kind: game.for_two for game in games if game.for_two and issubclass(game.for_two, Match)}

    def __getitem__(self, kind: str) -> type[Match]:
        return self._rules[kind]

    def read_terms(self, text: str) -> Terms:
        """By the rules of the game that they name."""
        kind = next((word for word in text.lower().split() if word in self._rules), DEFAULT_KIND)
        return self._rules[kind].read_terms(text)
