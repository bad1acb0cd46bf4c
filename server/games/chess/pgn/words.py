"""What a word among the moves means, in the spellings that programs and people use."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import chess

from server.decoding import WESTERN
from server.games.chess.pgn.source import has_raw_bytes
from server.games.chess.record import comment

NULL_MOVE = "--"

_NULL_MOVES = ("--", "Z0", "0000", "@@@@")
_RESULTS = {
    "1-0": "1-0", "1:0": "1-0", "0-1": "0-1", "0:1": "0-1", "*": "*", "1/2-1/2": "1/2-1/2", "1/2:1/2": "1/2-1/2",
    "1/2": "1/2-1/2", "½-½": "1/2-1/2", "½:½": "1/2-1/2", "=-=": "1/2-1/2", "0.5-0.5": "1/2-1/2", "0,5-0,5": "1/2-1/2",
}  # fmt: skip
_GLYPHS = {
    "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13, "~": 13,
    "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16, "-/+": 17, "∓": 17,
    "+-": 18, "+--": 18, "-+": 19, "--+": 19, "Δ": 140, "∆": 140, "∇": 141, "⌓": 142, "N": 146, "TN": 146,
}  # fmt: skip
# Informant's signs leave unsaid whose attack or initiative it is, while PGN has a NAG for each side. These are the
# NAGs after a move of White's, and after one of Black's. Zugzwang is the other side's.
_SIDED_GLYPHS = {
    "⨀": (23, 22), "⊙": (23, 22), "○": (26, 27), "⟳": (32, 33), "↻": (32, 33), "↑": (36, 37), "→": (40, 41),
    "=∞": (44, 45), "=/∞": (44, 45), "⇆": (132, 133), "⇄": (132, 133), "⊕": (138, 139), "⨁": (138, 139),
}  # fmt: skip
_TYPOGRAPHY = str.maketrans("♔♕♖♗♘♚♛♜♝♞‐‑–—−×†‡", "KQRBNKQRBN-----x+#", "♙♟")
_SIGN = re.compile(r"=/?∞|[^\x00-\x7f]")
# A move number, and a check or en passant mark that stands apart from its move.
_IDLE = re.compile(r"[0-9]*|(?:e\.?p\.?)?[+#]*")
_NUMBER = re.compile(r"^[0-9]+(?=[A-Za-z])")
_ENDING = re.compile(r"[!?]+$|(?<=[1-8O0+!?])(?:[-+=]/?[-+=]|=)$")


class Word(NamedTuple):
    move: str | None = None  # or anything else that is not known
    notes: tuple[str, ...] = ()  # each is `$` and a NAG's number, or a sign for `glyph`
    result: str | None = None


def read_result(text: str) -> str | None:
    return _RESULTS.get("".join(text.translate(_TYPOGRAPHY).split()))


def glyph(note: str, mover: chess.Color) -> str:
    """A word's note, as PGN. A sign that has no NAG is kept as a comment."""
    if (sign := note[1:]).isdigit():
        return note
    return f"${sided[mover == chess.BLACK]}" if (sided := _SIDED_GLYPHS.get(sign)) else comment(sign)


@lru_cache(maxsize=8192)
def read_word(text: str) -> Word:
    if has_raw_bytes(text):
        text = text.encode(errors="surrogateescape").decode(WESTERN, "replace")  # such as ½ and ±
    text = "".join(text.translate(_TYPOGRAPHY).split()).rstrip(":")
    if text in _RESULTS:
        return Word(result=_RESULTS[text])
    if text == "(=)":  # a draw offer on a score sheet, for which there is no NAG
        return Word(notes=("$(=)",))
    if text[:1] == "$" and text[1:].isdecimal():
        return Word(notes=(f"${int(text[1:])}",))
    notes = [note for sign in _SIGN.findall(text) if (note := _note_for(sign))]
    text = _SIGN.sub(lambda sign: "" if _note_for(sign[0]) else sign[0], text)
    if text in _GLYPHS:
        return Word(notes=(f"${_GLYPHS[text]}", *notes))
    while (ending := _ENDING.search(text)) and (number := _GLYPHS.get(ending[0]) or _GLYPHS.get(ending[0][:2])):
        text, notes = text[: ending.start()], [f"${number}", *notes]
    if text.rstrip("+") in _NULL_MOVES:
        return Word(NULL_MOVE, tuple(notes))
    return Word(None if _IDLE.fullmatch(text) else _NUMBER.sub("", text), tuple(notes))


def _note_for(sign: str) -> str | None:
    if sign in _GLYPHS:
        return f"${_GLYPHS[sign]}"
    is_symbol = sign in _SIDED_GLYPHS or (unicodedata.category(sign) in ("Sm", "So") and sign != "\ufffd")
    return f"${sign}" if is_symbol else None
