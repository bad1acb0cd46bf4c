"""Glicko-2, as in Mark Glickman's "Example of the Glicko-2 system". The names follow that paper."""

import math
from collections.abc import Sequence
from typing import NamedTuple

TAU = 0.5
_SCALE = 173.7178
_TOLERANCE = 1e-6
# Above this deviation a rating could still be off by over 200 points.
_PROVISIONAL_ABOVE = 110


class Rating(NamedTuple):
    rating: float = 1500.0
    deviation: float = 350.0
    volatility: float = 0.06

    @property
    def provisional(self) -> bool:
        return self.deviation > _PROVISIONAL_ABOVE

    def __str__(self) -> str:
        return f"{round(self.rating)}{'?' if self.provisional else ''}"


def after_period(player: Rating, games: Sequence[tuple[Rating, float]]) -> Rating:
    """`games` holds each opponent, and the player's score against them: 1, 0.5 or 0."""
    mu, phi = (player.rating - 1500) / _SCALE, player.deviation / _SCALE
    information = surprise = 0.0
    for opponent, score in games:
        g = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
        expected = 1 / (1 + math.exp(-g * (mu - (opponent.rating - 1500) / _SCALE)))
        information += g * g * expected * (1 - expected)
        surprise += g * (score - expected)
    v = 1 / information
    sigma = _volatility(player.volatility, phi, v, v * surprise)
    phi = 1 / math.sqrt(1 / (phi * phi + sigma * sigma) + information)
    return Rating(1500 + _SCALE * (mu + phi * phi * surprise), min(_SCALE * phi, Rating().deviation), sigma)


def _volatility(sigma: float, phi: float, v: float, delta: float) -> float:
    """The root of f, by the Illinois method."""
    start, spread = math.log(sigma * sigma), phi * phi + v

    def f(x: float) -> float:
        grown = spread + math.exp(x)
        return math.exp(x) * (delta * delta - grown) / (2 * grown * grown) - (x - start) / (TAU * TAU)

    a = start
    if delta * delta > spread:
        b = math.log(delta * delta - spread)
    else:
        b = start - TAU
        while f(b) < 0:
            b -= TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return math.exp(a / 2)
