"""Between our terms and Lichess's variants, speeds and time controls."""

import math
from decimal import Decimal

from server.games.chess.match import ChessMatch
from server.games.match.results import NAME_OF_SIDE
from server.games.match.terms import LONGEST_MS, SHORTEST_MS, STANDARD, Terms, TimeControl
from server.games.refusal import quoted
from server.games.text import printable
from server.http.fields import Fields
from server.lichess.answers import bad

SPEEDS = {"ultraBullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500, "classical": math.inf, "correspondence": 0}

_VARIANTS = {"": STANDARD, "standard": STANDARD, "fromposition": STANDARD, "chess960": "960"}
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


def read_challenge(fields: Fields) -> Terms:
    """Lichess's `days` for each move is ignored, so such a challenge has no clock."""
    colour = fields.word("color").lower()
    if colour not in ("", "random", *NAME_OF_SIDE):
        raise bad("color is white, black or random")
    words = [_clock(fields, "clock.limit", "clock.increment", 1), *_rules(fields), colour.replace("random", "")]
    fen = printable(fields.word("fen"))
    return ChessMatch.read_terms(" ".join([*words, f"fen {fen}" if fen not in ("", "startpos") else ""]))


def read_seek(fields: Fields) -> Terms:
    """Its colour and its range of ratings are not heeded."""
    return ChessMatch.read_terms(" ".join([_clock(fields, "time", "increment", 60), *_rules(fields)]))


def read_truth(word: str, name: str) -> bool:
    if word.lower() not in ("", "true", "yes", "on", "1", "false", "no", "off", "0"):
        raise bad(f"{name} is true or false, and not {quoted(printable(word))}")
    return word.lower() in ("true", "yes", "on", "1")


def read_number(fields: Fields, name: str) -> float | None:
    if not (word := fields.word(name)):
        return None
    try:
        if 0 <= (number := float(word)) < 2**53:
            return number
    except ValueError:
        pass
    raise bad(f"{name} is a number from 0 on, and not {quoted(printable(word))}")


def _expected_s(clock: TimeControl) -> int:
    return clock.base_ms // 1000 + _MOVES_A_GAME * clock.added_s


def _rules(fields: Fields) -> list[str]:
    if (name := _VARIANTS.get(fields.word("variant").lower())) is None:
        raise bad("variant is standard, chess960 or fromPosition")
    return [name, "rated" if read_truth(fields.word("rated"), "rated") else ""]


def _clock(fields: Fields, limit_field: str, increment_field: str, unit_s: int) -> str:
    limit, increment = read_number(fields, limit_field), read_number(fields, increment_field)
    if limit is None and increment is None:
        return ""
    if limit is None or not (limit or increment):
        raise bad(f"a clock needs {limit_field}")
    if not SHORTEST_MS <= 1000 * (limit_s := limit * unit_s or _LEAST_S) <= LONGEST_MS:
        raise bad(f"{limit_field} must come to between a second and 24 hours")
    if increment and not increment.is_integer():
        raise bad(f"{increment_field} is in whole seconds")
    return f"{round(Decimal(limit_s) / 60, 6):f}+{int(increment or 0)}"
