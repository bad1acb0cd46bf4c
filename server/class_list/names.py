"""Making an id from someone's name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count

from server.games.text import fold

_LONGEST_STEM = 24  # which leaves room in an id for an initial and a number
_ACCENT = re.compile("[\u0300-\u036f]")


def whole_name(parts: Sequence[str], is_family_first: bool) -> str:
    """From its cells. "Lee, Ann" is Ann Lee, and 伟 and 张 are 张伟."""
    parts = [part for part in parts if part]
    if len(parts) == 1 and parts[0].count(",") == 1:
        parts = [part.strip() for part in reversed(parts[0].split(","))]
    elif len(parts) == 1 and is_family_first:
        parts = parts[0].split(" ", 1)[::-1]
    return "".join(reversed(parts)) if len(parts) > 1 and is_east_asian("".join(parts)) else " ".join(parts).strip()


def ids_for(name: str) -> Iterator[str]:
    """Ann.L, Ann.L2 and so on without end, or nothing if the name has no letter.

    Everyone sees an id, so it gives away no family name, unless the script writes a name as one word.
    """
    words = [word for each in unicodedata.normalize("NFC", name).split() if (word := _letters(each))]
    if not any(map(str.isalpha, "".join(words))):
        return
    if len(words) == 1 or is_east_asian("".join(words)):
        stem = "".join(words)[:_LONGEST_STEM]
    else:
        stem = f"{words[0][:_LONGEST_STEM]}.{words[-1][0]}"
    yield stem
    yield from (f"{stem}{number}" for number in count(2))


def ids_like(user_id: str) -> Iterator[str]:
    """For someone whose own id is taken, and who has no name to make one from."""
    return (f"{user_id[:_LONGEST_STEM]}-{number}" for number in count(2))


def words_of(name: str) -> frozenset[str]:
    """For comparing names, whatever their case, accents, order and punctuation."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", fold(name)))
    return frozenset(word for each in re.split(r"[\s,.-]+", plain) if (word := _letters(each)))


def _letters(word: str) -> str:
    kept = (each for each in word if unicodedata.category(each)[0] in "LM" or each.isdecimal() or each == "-")
    return "".join(kept).strip("-")


def is_east_asian(text: str) -> bool:
    return all(unicodedata.east_asian_width(each) == "W" for each in text)
