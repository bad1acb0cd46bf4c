"""Run-length notation, as maps and solutions use it: `3#` is `###`, and `2(lR)` is `lRlR`."""

import re

_TOKEN = re.compile(r"([0-9]*)([()])|([0-9]+)([^0-9()]?)|([^0-9()]+)")
_DEEPEST = 20


class RunError(ValueError):
    """The message says what is wrong with the notation."""


class TooLong(RunError):
    pass


def expand(text: str, most: int) -> str:
    """The text written out. Nothing longer than `most` is ever built, whatever the counts say."""
    groups: list[tuple[int, int, list[str]]] = []  # for each open bracket: its count, and what came before it
    pieces: list[str] = []
    length = 0
    for token in _TOKEN.finditer(text):
        repeats, bracket, digits, symbol, plain = token.groups()
        if bracket == "(":
            if len(groups) == _DEEPEST:
                raise RunError(f"brackets are nested more than {_DEEPEST} deep")
            groups.append((_count(repeats, most), length, pieces))
            pieces = []
            continue
        if repeats or (digits and not symbol):
            raise RunError("a count has nothing after it to repeat")
        if bracket:
            if not groups:
                raise RunError("a bracket is closed but never opened")
            piece = "".join(pieces)
            count, length, pieces = groups.pop()
        else:
            piece, count = plain or symbol, _count(digits, most)
        length += count * len(piece)
        if length > most:
            raise TooLong(f"it comes to more than {most:,} symbols")
        pieces.append(piece * count)
    if groups:
        raise RunError("a bracket is opened but never closed")
    return "".join(pieces)


def _count(digits: str | None, most: int) -> int:
    if not digits:
        return 1
    digits = digits.lstrip("0")
    if not digits:
        raise RunError("a count is 0")
    if len(digits) > len(str(most)):
        raise TooLong(f"a count is over {most:,}")
    return int(digits)
