"""Reading who races, and for how long."""

import re
import unicodedata

from server.games.refusal import Code, Refusal, quoted
from server.games.text import whole_number

LONGEST_NAME = 5
# The longest race then prints well under a megabyte.
MOST_CARS = 50
MOST_ROUNDS = 200

_COMMA = re.compile("[,，、]")  # as East Asian keyboards type it, too
# By Unicode category. Scripts such as Thai and Devanagari put up to three marks on a letter.
_LETTERS_AND_DIGITS = re.compile(r"(?:(?:L.|Nd)(?:M.){0,3})+")
_INVISIBLE_LETTERS = frozenset("\u115f\u1160\u3164\uffa0")  # the Hangul fillers
_MOST_CODE_POINTS = 4 * LONGEST_NAME


def split_off_rounds(line: str) -> tuple[str, str]:
    """`a, b 5` has rounds, and `a, b` has none."""
    names, _, last = line.rpartition(" ")
    names = names.rstrip()
    if not names or _COMMA.search(names[-1] + last):
        return line, ""
    return names, last


def read_names(text: str) -> list[str]:
    entries = _COMMA.split(text)
    if len(entries) > MOST_CARS:
        message = f"a race has at most {MOST_CARS} cars, not {len(entries)}"
        raise Refusal(Code.BAD_ARGUMENT, message, "too-many-cars", most=MOST_CARS)
    names: list[str] = []
    for entry in entries:
        name = _read_name(entry.strip())
        if name in names:
            message = f"two cars are called {quoted(name)}; names must differ"
            raise Refusal(Code.BAD_ARGUMENT, message, "car-name-twice", name=name)
        names.append(name)
    return names


def read_rounds(text: str) -> int:
    rounds = whole_number(text)
    if rounds is None or not 1 <= rounds <= MOST_ROUNDS:
        message = f"rounds are a whole number from 1 to {MOST_ROUNDS}, not {quoted(text)}"
        raise Refusal(Code.BAD_ARGUMENT, message, "rounds", most=MOST_ROUNDS)
    return rounds


def _read_name(text: str) -> str:
    if not text:
        message = "a name is empty; put one comma between names, as in pobi,woni,jun"
        raise Refusal(Code.BAD_ARGUMENT, message, "car-name-empty")
    # Cut first: normalising takes quadratic time on a long run of accents.
    name = unicodedata.normalize("NFC", text[: _MOST_CODE_POINTS + 1])
    categories = "".join(map(unicodedata.category, name))
    if not _LETTERS_AND_DIGITS.fullmatch(categories) or not _INVISIBLE_LETTERS.isdisjoint(name):
        message = f"{quoted(text)} is not just letters and digits; commas go between names"
        raise Refusal(Code.BAD_ARGUMENT, message, "car-name-characters", name=name)
    if len(name) - categories.count("M") > LONGEST_NAME or len(text) > _MOST_CODE_POINTS:
        message = f"{quoted(text)} is too long: a name has at most {LONGEST_NAME} characters"
        raise Refusal(Code.BAD_ARGUMENT, message, "car-name-length", name=name, most=LONGEST_NAME)
    return name
