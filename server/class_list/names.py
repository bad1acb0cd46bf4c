"""Making an id from someone's name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from server.games.text import fold

_LONGEST_STEM = 24  # which leaves room in an id for an initial and a number
_ACCENT = re.compile("[\u0300-\u036f]")
_KOREAN = re.compile("[가-힣]{2,4}")
_WITH_PARTICLES = re.compile(r"(?:(?:de l[ao]s?|del?|y) )?\S+", re.IGNORECASE)
# The commonest. "Ana María Ruiz" has one surname, and "Ana Ruiz Gil" two.
_SECOND_GIVEN_NAME = re.compile(
    "[aá]ngel|antonio|carlos|(del )?carmen|david|isabel|javier|jes[uú]s|jos[eé]|luc[ií]a|luis|manuel|mar[ií]a|miguel"
    "|pablo|paula|sof[ií]a",
    re.IGNORECASE,
)


class Name(NamedTuple):
    whole: str
    short: str  # what an id is made from: of two surnames it has only the first, by which a pupil is known


def read_name(cells: Sequence[str], is_family_first: bool, is_spanish: bool) -> Name:
    """ "Lee, Ann" is Ann Lee, and 伟 and 张 are 张伟."""
    parts = [cell for cell in cells if cell]
    if len(parts) == 1 and parts[0].count(",") == 1:
        parts = [part.strip() for part in reversed(parts[0].split(","))]
    elif len(parts) == 1 and is_spanish:
        parts = _given_and_surnames(parts[0], is_family_first)
    elif len(parts) == 1 and is_family_first:
        parts = parts[0].split(" ", 1)[::-1]
    if len(parts) > 1 and is_east_asian("".join(parts)):
        parts = ["".join(reversed(parts))]
    whole = closed_up(" ".join(parts).strip())
    if is_spanish and len(parts) > 1 and parts[1]:
        return Name(whole, f"{parts[0]} {with_particles(parts[1])[0]}")
    return Name(whole, whole)


def closed_up(name: str) -> str:
    """A Korean name has no space, though a list may spread it over its cell."""
    return bare if _KOREAN.fullmatch(bare := name.replace(" ", "")) else name


def with_particles(name: str) -> list[str]:
    """Its words, of which "de la Cruz" is one."""
    return _WITH_PARTICLES.findall(name)


def _given_and_surnames(name: str, is_family_first: bool) -> list[str]:
    words = with_particles(name)
    if len(words) < 2 or is_east_asian("".join(words)):
        return [name]
    has_one = len(words) == 2 or (len(words) == 3 and _SECOND_GIVEN_NAME.fullmatch(words[1]))
    surnames = 1 if has_one else 2
    given, family = (words[surnames:], words[:surnames]) if is_family_first else (words[:-surnames], words[-surnames:])
    return [" ".join(given), " ".join(family)]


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
    if _KOREAN.fullmatch(name := closed_up(name)) and len(name) > 2:
        name = f"{name[:-2]} {name[-2:]}"  # a full name, though it is one word
    return frozenset(word for each in re.split(r"[\s,.-]+", _plain(fold(name))) if (word := _letters(each)))


def alphabetical(name: str) -> str:
    """A key for sorting, in which case and accents do not count, but ñ is a letter of its own, after n."""
    return _plain(fold(name).replace("ñ", "n\U0010ffff"))


def _plain(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", text))


def _letters(word: str) -> str:
    kept = (each for each in word if unicodedata.category(each)[0] in "LM" or each.isdecimal() or each == "-")
    return "".join(kept).strip("-")


def is_east_asian(text: str) -> bool:
    return all(unicodedata.east_asian_width(each) == "W" for each in text)
