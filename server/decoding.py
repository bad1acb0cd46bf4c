"""From the bytes of someone's file to text. This is the one place where an encoding is guessed."""

import codecs
import contextlib
from collections.abc import Sequence
from typing import NamedTuple

# chardet has little to go on in a few names, and each further candidate is a way to misread Western ones.
WESTERN = ("cp1252",)

_UNICODE = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_NO_CHARACTER_SETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")
# One of these, such as the mark with which DOS ends a file, would make chardet call a short text binary.
_CONTROLS = bytes({*range(1, 32)} - {*b"\t\n\r"})
_WITHOUT_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


class DecodingError(Exception):
    """The message is for whoever brought the file."""


class Decoded(NamedTuple):
    text: str
    guessed: str | None = None  # the encoding, if it is not Unicode and nobody named it


def detect_encoding(data: bytes, candidates: Sequence[str] = WESTERN) -> str | None:
    """A Unicode encoding, or else one of the candidates. None if the data is no text."""
    import chardet  # slow to import, and most servers never need it

    return chardet.detect(
        data.translate(_WITHOUT_CONTROLS),
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, *candidates),
        compat_names=False,
        prefer_superset=False,
    )["encoding"]


def decode(data: bytes, encoding: str | None = None, candidates: Sequence[str] = WESTERN) -> Decoded:
    """The text of a whole file, without its byte order mark. An encoding that is named must fit every byte."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if encoding:
        try:
            return Decoded(data.decode(text_encoding(encoding)).removeprefix("\ufeff"))
        except UnicodeError:
            raise DecodingError(f"it is not {encoding} text: name another encoding") from None
    if (found := detect_encoding(data, candidates)) is None:
        raise DecodingError("it is not a text file")
    return Decoded(data.decode(found, "replace"), None if found in _UNICODE else found)


def text_encoding(name: str) -> str:
    """Python's name for an encoding that a user has named."""
    with contextlib.suppress(LookupError, ValueError):
        "".encode(name)  # refuses a codec that is not for text, such as zlib
        if (codec := codecs.lookup(name).name) not in _NO_CHARACTER_SETS:
            return codec
    raise DecodingError("there is no such encoding; try a name such as cp1251, cp1250 or utf-8")
