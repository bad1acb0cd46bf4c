"""Users' text, made safe to show and to compare."""

import re
import unicodedata

_UNPRINTABLE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O[A-D])"  # a whole escape sequence, or an arrow key would leave a letter behind
    r"|[\x00-\x1f\x7f-\x9f\u2028\u2029"  # controls and line breaks
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"  # marks that reorder a line, and the byte order mark
)


def printable(text: str) -> str:
    """The text without anything that a terminal would act on."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text.replace("\t", " "))


def fold(text: str) -> str:
    """The form in which ids and names are compared: alike whatever their case or composition."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def whole_number(text: str) -> int | None:
    """The number that `text` spells in plain digits, if a database column can hold it."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 18 else None


def counted(count: int, noun: str, plural: str = "") -> str:
    """For text that is never translated: the command line's, or a game author's."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
