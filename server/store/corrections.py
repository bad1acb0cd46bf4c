"""Correcting the ratings when the result of a rated game is changed.

Each rating moves by the difference between what the game gave it and what the new result would have given it then.
The games since are not rated again, and deviations stay as they are.
"""

from collections.abc import Sequence
from typing import NamedTuple

from infra.database import Dialect
from infra.sql import Sql, Transaction, Write, insert
from server.store.dialects import for_update
from server.store.glicko import Rating
from server.store.ratings import UNIT, WRITE_BASES, after_game, loaded_rating, rate, read_ratings, stored_rating


class Correction(NamedTuple):
    white_score: float | None  # None if the game is no longer to count
    ratings_at_start: Sequence[float]  # by side; needed only for a player who has been removed


class _Basis(NamedTuple):
    rating: Rating
    gain: int | None  # as ratings are stored. None while the game does not count


def correct(dialect: Dialect, game: int, correction: Correction) -> Transaction[None]:
    rows = yield Sql("SELECT side, user_id, rating_before, rating_after FROM seats WHERE game = ?", (game,))
    if not (seats := {side: seat for side, *seat in rows}):
        return
    today = yield from read_ratings(sorted(seat[0] for seat in seats.values()), for_update(dialect))
    text = "SELECT rating, deviation, volatility, gain FROM rating_bases WHERE game = ? ORDER BY side"
    bases = [_Basis(loaded_rating(rating), gain) for *rating, gain in (yield Sql(text, (game,)))]
    score = correction.white_score
    if not bases and all(after is None for _, _, after in seats.values()):  # it has never counted
        if score is not None:
            yield from rate(dialect, {game: score})
        return
    if not bases:  # format 1 kept only the whole numbers in `seats`, so today's deviations stand in
        bases = [_Basis(Rating(rating), None) for rating in correction.ratings_at_start]
        for side, (user_id, before, after) in seats.items():
            bases[side] = _Basis(today[user_id]._replace(rating=before), (after - before) * UNIT)
    then = [basis.rating for basis in bases]
    for side, (rating, old_gain) in enumerate(bases):
        new = None if score is None else after_game(then, side, score)
        gain = None if new is None else stored_rating(new)[0] - stored_rating(rating)[0]
        yield from insert(WRITE_BASES, [(game, side, *stored_rating(rating), gain)])
        if side in seats:
            user_id, more_games = seats[side][0], (gain is not None) - (old_gain is not None)
            text = "UPDATE ratings SET rating = rating + ?, games = games + ? WHERE user_id = ?"
            yield Write(text, ((gain or 0) - (old_gain or 0), more_games, user_id))
            shown = (None, None) if new is None else (round(rating.rating), round(new.rating))
            text = "UPDATE seats SET rating_before = ?, rating_after = ? WHERE game = ? AND user_id = ?"
            yield Write(text, (*shown, game, user_id))
