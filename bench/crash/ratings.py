"""Ratings worked out again from the stored results, so that a game rated twice, never or by an old result shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bench.crash.ledger import Breach, Ledger, Message
from bench.crash.records import Record, Snapshot
from bench.crash.replay import Replay, Score
from server.store.glicko import Rating, after_period

_UNIT = 10**9
_COLOURS = ("white", "black")

_Billionths = tuple[int, ...]  # rating, deviation and volatility, as they are stored


class _Result(NamedTuple):
    """A game's first result that counts, or a correction of it."""

    game: Record
    score: Score
    corrects: bool


class _Rated(NamedTuple):
    before: list[_Billionths]  # by side
    gains: list[int] | None  # None while the game is void


class Ladder:
    def __init__(self, ledger: Ledger) -> None:
        self.rated: dict[int, _Rated] = {}
        self.corrections = 0
        self._ledger = ledger
        self._ratings: defaultdict[str, _Billionths] = defaultdict(lambda: _in_billionths(Rating()))
        self._games: Counter[str] = Counter()
        self._scores_taken: Counter[int] = Counter()
        self._changes: defaultdict[int, list[tuple[int, Message]]] = defaultdict(list)  # by game, each with its step

    def changes_since(self, game: int, step: int) -> list[Message]:
        """The rating changes that could be shown with that step. On several servers a correction can overtake it."""
        return [changes for at_step, changes in self._changes[game] if at_step >= step]

    def check(self, snapshot: Snapshot, replays: Mapping[int, Replay]) -> None:
        waiting = [
            result
            for number, game in snapshot.games.items()
            if number in replays
            for result in self._new_results(game, replays[number])
        ]
        waiting.sort(key=lambda result: result.score.at_ms)
        while waiting:
            self._take(waiting.pop(self._next_of(waiting)))
        for game in snapshot.games.values():
            stored = {
                colour: {"before": seat.rating_before, "after": seat.rating_after}
                for colour, seat in zip(_COLOURS, game.seats, strict=False)
                if seat.rating_after is not None
            }
            if stored != (expected := changes[-1][1] if (changes := self._changes.get(game.number)) else {}):
                self._ledger.report(Breach.RATING, f"game {game.number} has {stored}, where results give {expected}")
        for user in snapshot.ratings.keys() | self._games.keys():
            if (has := snapshot.ratings.get(user)) != (due := (*self._ratings[user], self._games[user])):
                self._ledger.report(Breach.RATING, f"{user} has {has}, where the results give {due}")

    def _new_results(self, game: Record, replay: Replay) -> Iterable[_Result]:
        has_counted = game.number in self.rated
        for score in replay.scores[self._scores_taken[game.number] :]:
            if has_counted or score.white is not None:
                yield _Result(game, score, has_counted)
                has_counted = True
        self._scores_taken[game.number] = len(replay.scores)

    def _next_of(self, waiting: list[_Result]) -> int:
        """Time stamps cannot order a result and a correction that raced it. The ratings that it was rated from can."""
        for place, (game, _, corrects) in enumerate(waiting):
            if not corrects and game.rated_from == [self._ratings[seat.user] for seat in game.seats]:
                return place
        return next((n for n, each in enumerate(waiting) if each.corrects and each.game.number in self.rated), 0)

    def _take(self, result: _Result) -> None:
        """A correction moves ratings by the difference in what the game gave, and leaves deviations as they are."""
        game, score, corrects = result
        users = [seat.user for seat in game.seats]
        before, old_gains = self.rated[game.number] if corrects else ([self._ratings[user] for user in users], None)
        after = None if score.white is None else _after_game(before, score.white)
        gains = [new[0] - old[0] for old, new in zip(before, after, strict=True)] if after else None
        for side, user in enumerate(users):
            rating, *rest = self._ratings[user]
            rating += (gains[side] if gains else 0) - (old_gains[side] if old_gains else 0)
            self._ratings[user] = after[side] if after and not corrects else (rating, *rest)
            self._games[user] += bool(gains) - bool(old_gains)
        self.rated[game.number] = _Rated(before, gains)
        self.corrections += corrects
        shown = {
            colour: {"before": round(old[0] / _UNIT), "after": round(new[0] / _UNIT)}
            for colour, old, new in zip(_COLOURS, before, after or (), strict=False)
        }
        self._changes[game.number].append((score.step, shown))


def _after_game(before: list[_Billionths], white_score: float) -> list[_Billionths]:
    white, black = (Rating(*(value / _UNIT for value in each)) for each in before)
    after = after_period(white, [(black, white_score)]), after_period(black, [(white, 1 - white_score)])
    return [*map(_in_billionths, after)]


def _in_billionths(rating: Rating) -> _Billionths:
    return tuple(round(value * _UNIT) for value in rating)
