"""From the bytes of someone's file to text. This is the one place where an encoding is guessed."""

import codecs
import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from server.words import Sentence, Words, tr

# In characters. A game with all the notes that are kept fits on one line, as does any solution to a Sokoban level.
LONGEST_LINE = 1_000_000

WESTERN = "cp1252"
# What a page offers, by Python's names. Any other that Python knows can be named too.
COMMON_ENCODINGS = {
    WESTERN: tr("Western European (Windows-1252)"),
    "cp1250": tr("Central European (Windows-1250)"),
    "cp1251": tr("Cyrillic (Windows-1251)"),
    "cp1253": tr("Greek (Windows-1253)"),
    "cp1254": tr("Turkish (Windows-1254)"),
    "cp1257": tr("Baltic (Windows-1257)"),
    "cp1255": tr("Hebrew (Windows-1255)"),
    "cp1256": tr("Arabic (Windows-1256)"),
    "gb18030": tr("Simplified Chinese (GB 18030)"),
    "cp950": tr("Traditional Chinese (Big5)"),
    "cp932": tr("Japanese (Shift JIS)"),
    "cp949": tr("Korean (Windows-949)"),
    "utf-8": tr("Unicode (UTF-8)"),
}

# On a few names chardet can hardly tell Western from Central European, and scores Muńoz just above Muñoz. Names that
# are Central European mostly score several times higher.
_WESTERN_WEIGHT = 2.5
UNICODE = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_NO_CHARACTER_SETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")
# One of these, such as the mark with which DOS ends a file, would make chardet call a short text binary.
_CONTROLS = bytes({*range(1, 32)} - {*b"\t\n\r"})
_WITHOUT_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


class DecodingError(Exception):
    """The message is for whoever brought the file."""

    def __init__(self, message: Words) -> None:
        super().__init__(message)
        self.message = message


class Encoding(Struct, frozen=True):
    name: str
    label: Words


ENCODING_CHOICES = [Encoding(*each) for each in COMMON_ENCODINGS.items()]


class Decoded(NamedTuple):
    text: str
    guessed: str | None = None  # the encoding, if it is not Unicode and nobody named it


def detect_encoding(data: bytes, candidates: Sequence[str] = (WESTERN,)) -> str | None:
    """A Unicode encoding, or else one of the candidates. None if the data is no text."""
    import chardet  # slow to import, and most servers never need it

    readings = chardet.detect_all(
        data.translate(_WITHOUT_CONTROLS),
        max_bytes=len(data) + 1,
        include_encodings=(*UNICODE, *candidates),
        ignore_threshold=True,
        compat_names=False,
        prefer_superset=False,
    )
    best = max(readings, key=lambda each: each["confidence"] * (_WESTERN_WEIGHT if each["encoding"] == WESTERN else 1))
    return best["encoding"]


def decode(data: bytes, encoding: str | None = None, candidates: Sequence[str] = (WESTERN,)) -> Decoded:
    """The text of a whole file, without its byte order mark. An encoding that is named must fit every byte."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if encoding:
        try:
            decoded = Decoded(data.decode(text_encoding(encoding)).removeprefix("\ufeff"))
        except UnicodeError:
            raise DecodingError(not_in_encoding(encoding)) from None
    elif found := detect_encoding(data, candidates):
        decoded = Decoded(data.decode(found, "replace"), None if found in UNICODE else found)
    else:
        raise DecodingError(tr("That is not a text file."))
    if (start := start_of_long_line(decoded.text)) is not None:
        raise DecodingError(
            line_too_long(1 + (decoded.text.count("\n", 0, start) or decoded.text.count("\r", 0, start)))
        )
    return decoded


def start_of_long_line(text: str, line_ends: str = "\n\r") -> int | None:
    """Where the first line of over `LONGEST_LINE` characters begins."""
    start = 0
    while len(text) - start > LONGEST_LINE:
        if (end := max(text.rfind(each, start, start + LONGEST_LINE + 1) for each in line_ends)) < 0:
            return start
        start = end + 1
    return None


def line_too_long(number: int) -> Sentence:
    return tr("Line {line} has over {most} characters.", line=number, most=f"{LONGEST_LINE:,}")


def not_in_encoding(encoding: str) -> Sentence:
    return tr("The file is not {encoding} text.", encoding=encoding)


def text_encoding(name: str) -> str:
    """Python's name for an encoding that a user has named."""
    with contextlib.suppress(LookupError, ValueError):
        "".encode(name)  # refuses a codec that is not for text, such as zlib
        if (codec := codecs.lookup(name).name) not in _NO_CHARACTER_SETS:
            return codec
    raise DecodingError(tr("There is no such encoding. Try a name such as cp1251, cp1250 or utf-8."))
