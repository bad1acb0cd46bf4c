"""Between our terms and Lichess's variants, speeds and time controls."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from server.games.chess.match import ChessMatch
from server.games.match.results import NAME_OF_SIDE
from server.games.match.terms import LONGEST_MS, SHORTEST_MS, STANDARD, Terms, TimeControl
from server.games.refusal import Refusal, quoted
from server.games.text import printable
from server.lichess.answers import bad
from server.lichess.parameters import Parameters

SPEEDS = {"ultraBullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500, "classical": math.inf, "correspondence": 0}
PERFS = (*SPEEDS, "chess960")

# The parameters that `read_challenge` heeds, and those of a seek.
OF_A_CHALLENGE = ("rated", "clock.limit", "clock.increment", "days", "color", "variant", "fen")
OF_A_SEEK = ("rated", "time", "increment", "days", "color", "variant", "ratingRange")

_VARIANTS = {"standard": STANDARD, "chess960": "960", "fromPosition": STANDARD}
_RATING_RANGE = re.compile("([0-9]{1,5})-([0-9]{1,5})")
_MOVES_A_GAME = 40
_LEAST_S = 3  # for a clock that begins at zero, as on Lichess


def is_served(terms: Terms) -> bool:
    return terms.kind == ChessMatch.kind and terms.variant in _VARIANTS.values()


def variant(terms: Terms) -> dict[str, str]:
    if terms.variant != STANDARD:
        return {"key": "chess960", "name": "Chess960", "short": "960"}
    if terms.position:
        return {"key": "fromPosition", "name": "From Position", "short": "FEN"}
    return {"key": "standard", "name": "Standard", "short": "Std"}


def speed(terms: Terms) -> str:
    if terms.clock is None:
        return "correspondence"
    return next(name for name, under in SPEEDS.items() if _expected_s(terms.clock) < under)


def perf(terms: Terms) -> str:
    return speed(terms) if terms.variant == STANDARD else "chess960"


def perf_name(terms: Terms) -> str:
    name = perf(terms)
    return name[0].upper() + name[1:]


def time_control(terms: Terms) -> dict[str, object]:
    if (clock := terms.clock) is None:
        return {"type": "unlimited"}
    return {"type": "clock", "limit": round(clock.base_ms / 1000), "increment": clock.added_s, "show": str(clock)}


def exported_clock(clock: TimeControl) -> dict[str, int]:
    return {"initial": clock.base_ms // 1000, "increment": clock.added_s, "totalTime": _expected_s(clock)}


def read_challenge(given: Parameters) -> Terms:
    """There is no clock of days a move, so with `days` the game has none, as the challenge's `timeControl` says."""
    clock, fen = _clock(given, "clock.limit", "clock.increment", 1), printable(given.word("fen"))
    if given.count("days") and clock:
        raise bad("give days or a clock, and not both")
    return ChessMatch.read_terms(" ".join([clock, *_rules(given), f"fen {fen}" if fen not in ("", "startpos") else ""]))


def read_seek(given: Parameters) -> Terms:
    if given.count("days"):
        raise bad("A seek is for a game with a clock, so days is not served")
    return ChessMatch.read_terms(" ".join([_clock(given, "time", "increment", 60), *_rules(given)]))


def read_rating_range(given: Parameters) -> range | None:
    if not (word := given.word("ratingRange")):
        return None
    if not ((ends := _RATING_RANGE.fullmatch(word)) and (ratings := range(int(ends[1]), int(ends[2]) + 1))):
        raise bad(f"ratingRange is two ratings, the lower first, as in 1500-1800, and not {quoted(printable(word))}")
    return ratings


def of_setup(setup: Mapping[str, Any]) -> Terms | None:
    """A stored game's, without a replay. None if they cannot be read as those of chess."""
    try:
        return ChessMatch.read_terms(setup["match"]["terms"])
    except (KeyError, Refusal):
        return None


def _expected_s(clock: TimeControl) -> int:
    return clock.base_ms // 1000 + _MOVES_A_GAME * clock.added_s


def _rules(given: Parameters) -> list[str]:
    colour = given.choice("color", (*NAME_OF_SIDE, "random")) or ""
    name = _VARIANTS[given.choice("variant", _VARIANTS) or "standard"]
    return [name, "rated" if given.truth("rated") else "", colour.replace("random", "")]


def _clock(given: Parameters, limit_field: str, increment_field: str, unit_s: int) -> str:
    limit, increment = given.amount(limit_field), given.amount(increment_field)
    if limit is None and increment is None:
        return ""
    if limit is None or not (limit or increment):
        raise bad(f"a clock needs {limit_field}")
    if not SHORTEST_MS <= 1000 * (limit_s := limit * unit_s or _LEAST_S) <= LONGEST_MS:
        raise bad(f"{limit_field} must come to between a second and 24 hours")
    if increment and not increment.is_integer():
        raise bad(f"{increment_field} is in whole seconds")
    return f"{round(Decimal(limit_s) / 60, 6):f}+{int(increment or 0)}"
