"""From a file's bytes to its levels. The content decides the format, not the file's name."""

from typing import NamedTuple

from server.decoding import DecodingError, decode
from server.games.customs import thousands
from server.games.sokoban.files import plain, slc
from server.games.sokoban.files.drawing import LevelFileError, check_square_count, to_level
from server.games.sokoban.files.limits import MOST_BYTES, MOST_LINES
from server.games.sokoban.level import BrokenLevel, Level
from server.words import tr

_LINE_ENDS = dict.fromkeys(("\r\r\n", "\r\n", "\r"), "\n")  # the first is CRLF that has been converted twice
# Left by web pages, by joining files, and by DOS.
_STRAYS = {"\xa0": " ", "\ufeff": "", "\x1a": ""}


class LevelFile(NamedTuple):
    levels: list[Level | BrokenLevel]
    guessed: str | None  # the encoding, if it had to be guessed


def read_levels(data: bytes, encoding: str | None = None) -> LevelFile:
    """At least one level, or else a LevelFileError."""
    if len(data) > MOST_BYTES:
        raise LevelFileError(tr("The file is larger than {most} MiB.", most=MOST_BYTES // 2**20))
    try:
        text, guessed = decode(data, encoding)
    except DecodingError as error:
        raise LevelFileError(error.message) from None
    for stray, meant in (_LINE_ENDS | _STRAYS).items():
        text = text.replace(stray, meant)
    if text.count("\n") > MOST_LINES:
        raise LevelFileError(tr("The file has more than {most} lines.", most=thousands(MOST_LINES)))
    drawings = slc.find_drawings(text) if slc.is_slc(text) else plain.find_drawings(text)
    if not drawings:
        raise LevelFileError(tr("There is no level in the Map.txt, XSB, SOK or SLC form."))
    levels = []
    total = 0
    for number, drawing in enumerate(drawings, 1):
        level, squares = to_level(drawing, number)
        check_square_count(total := total + squares, drawing.line)
        levels.append(level)
    return LevelFile(levels, guessed)
