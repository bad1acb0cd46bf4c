"""Ratings worked out again from the stored results, so that a game rated twice or never shows."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bench.crash.ledger import Breach, Ledger
from bench.crash.records import Record, Snapshot
from server.store.glicko import Rating, after_period

_WHITE_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
_UNIT = 10**9


class Ladder:
    def __init__(self, ledger: Ledger) -> None:
        self.rated: set[int] = set()
        self._ledger = ledger
        self._ratings: defaultdict[str, Rating] = defaultdict(Rating)
        self._games: Counter[str] = Counter()

    def check(self, snapshot: Snapshot, played_for_rating: Sequence[Record], *, complete: bool) -> None:
        """A snapshot that is not complete may lack the newest games, and then says less about the table of ratings."""
        ended = [game for game in played_for_rating if game.result and game.number not in self.rated]
        for game in sorted(ended, key=lambda game: game.rows[-1].at_ms):
            if (score := _WHITE_SCORES.get(str(game.result).split()[0])) is not None:
                self._rate(game, score)
        for game in snapshot.games.values():
            if game.number not in self.rated and any(seat.rating_after is not None for seat in game.seats):
                self._ledger.report(Breach.RATING, f"game {game.number} has no rated result, and changed ratings")
        for user in snapshot.ratings.keys() | self._games.keys():
            expected = (*(round(value * _UNIT) for value in self._ratings[user]), self._games[user])
            stored = snapshot.ratings.get(user)
            if stored != expected and (complete or stored is None or stored[-1] <= expected[-1]):
                self._ledger.report(Breach.RATING, f"{user} has {stored}, where the results give {expected}")

    def _rate(self, game: Record, white_score: float) -> None:
        self.rated.add(game.number)
        before = [self._ratings[seat.user] for seat in game.seats]
        for side, (seat, score) in enumerate(zip(game.seats, (white_score, 1 - white_score), strict=True)):
            exact = after_period(before[side], [(before[1 - side], score)])
            after = self._ratings[seat.user] = Rating(*(round(value * _UNIT) / _UNIT for value in exact))
            self._games[seat.user] += 1
            expected = round(before[side].rating), round(after.rating)
            if (seat.rating_before, seat.rating_after) != expected:
                self._ledger.report(Breach.RATING, f"game {game.number} has {seat}, where the results give {expected}")
