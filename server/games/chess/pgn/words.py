"""What a word among the moves means, in the spellings that programs and people use."""

import re
from functools import lru_cache
from typing import NamedTuple

from server.games.chess.pgn.source import as_latin, has_raw_bytes

NULL_MOVE = "--"

_NULL_MOVES = ("--", "Z0", "0000", "@@@@")
_RESULTS = {
    "1-0": "1-0", "1:0": "1-0", "0-1": "0-1", "0:1": "0-1", "*": "*",
    "1/2-1/2": "1/2-1/2", "1/2": "1/2-1/2", "½-½": "1/2-1/2", "½:½": "1/2-1/2", "=-=": "1/2-1/2",
}  # fmt: skip
_GLYPHS = {
    "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13, "~": 13,
    "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16, "-/+": 17, "∓": 17,
    "+-": 18, "-+": 19, "N": 146,
}  # fmt: skip
_TYPOGRAPHY = str.maketrans("♔♕♖♗♘♚♛♜♝♞‐‑–—−×", "KQRBNKQRBN-----x", "♙♟")
# A move number, and a check or en passant mark that stands apart from its move.
_IDLE = re.compile(r"[0-9]*|(?:e\.?p\.?)?[+#]*")
_NUMBER = re.compile(r"^[0-9]+(?=[A-Za-z])")
_ENDING = re.compile(r"[!?]+$|(?<=[1-8O0+])(?:[-+=]/?[-+=]|[=□∞⩲⩱±∓])$")


class Word(NamedTuple):
    move: str | None = None  # or anything else that is not known
    glyph: str | None = None  # as a NAG, such as $1
    result: str | None = None


def read_result(text: str) -> str | None:
    return _RESULTS.get("".join(text.translate(_TYPOGRAPHY).split()))


@lru_cache(maxsize=8192)
def read_word(text: str) -> Word:
    text = (as_latin(text) if has_raw_bytes(text) else text).translate(_TYPOGRAPHY)
    if text in _RESULTS:
        return Word(result=_RESULTS[text])
    if text in _GLYPHS:
        return Word(glyph=f"${_GLYPHS[text]}")
    if text[:1] == "$" and text[1:].isdecimal():
        return Word(glyph=f"${int(text[1:])}")
    glyph = None
    if (ending := _ENDING.search(text)) and (number := _GLYPHS.get(ending[0]) or _GLYPHS.get(ending[0][:2])):
        text, glyph = text[: ending.start()], f"${number}"
    if text.rstrip("+") in _NULL_MOVES:
        return Word(NULL_MOVE, glyph)
    return Word(None if _IDLE.fullmatch(text) else _NUMBER.sub("", text), glyph)
