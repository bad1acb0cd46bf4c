"""Reading who races, and for how long."""

import re
import unicodedata

from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.words import tr, trn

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
        message = trn("A race has at most {most} car.", "A race has at most {most} cars.", most=MOST_CARS)
        raise Refusal(Code.BAD_ARGUMENT, message, "too-many-cars")
    names: list[str] = []
    for entry in entries:
        name = _read_name(entry.strip())
        if name in names:
            raise Refusal(Code.BAD_ARGUMENT, tr('Two cars are called "{name}".', name=name), "car-name-twice")
        names.append(name)
    return names


def read_rounds(text: str) -> int:
    rounds = whole_number(text)
    if rounds is None or not 1 <= rounds <= MOST_ROUNDS:
        message = trn("A race has 1 to {most} round.", "A race has 1 to {most} rounds.", most=MOST_ROUNDS)
        raise Refusal(Code.BAD_ARGUMENT, message, "rounds")
    return rounds


def _read_name(text: str) -> str:
    if not text:
        message = tr("A name is empty. Put one comma between names, as in pobi,woni,jun.")
        raise Refusal(Code.BAD_ARGUMENT, message, "car-name-empty")
    # Cut first: normalising takes quadratic time on a long run of accents.
    name = unicodedata.normalize("NFC", text[: _MOST_CODE_POINTS + 1])
    categories = "".join(map(unicodedata.category, name))
    if not _LETTERS_AND_DIGITS.fullmatch(categories) or not _INVISIBLE_LETTERS.isdisjoint(name):
        message = tr('"{name}" is not just letters and digits. Commas go between names.', name=shortened(text))
        raise Refusal(Code.BAD_ARGUMENT, message, "car-name-characters", name=name)
    if len(name) - categories.count("M") > LONGEST_NAME or len(text) > _MOST_CODE_POINTS:
        message = trn(
            '"{name}" is too long: a name has at most {most} character.',
            '"{name}" is too long: a name has at most {most} characters.',
            name=shortened(text),
            most=LONGEST_NAME,
        )
        raise Refusal(Code.BAD_ARGUMENT, message, "car-name-length", name=name)
    return name
