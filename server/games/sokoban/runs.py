"""Run-length notation, as maps and solutions use it: `3#` is `###`, and `2(lR)` is `lRlR`."""

import re

from server.words import Words, tr

_TOKEN = re.compile(r"([0-9]*)([()])|([0-9]+)([^0-9()]?)|([^0-9()]+)")
_DEEPEST = 20


class RunError(ValueError):
    def __init__(self, problem: Words) -> None:
        super().__init__(problem)
        self.problem = problem


class TooLong(ValueError):
    """It would come to more than is allowed."""


def expand(text: str, most: int) -> str:
    """The text written out. Nothing longer than `most` is ever built, whatever the counts say."""
    groups: list[tuple[int, int, list[str]]] = []  # for each open bracket: its count, and what came before it
    pieces: list[str] = []
    length = 0
    for token in _TOKEN.finditer(text):
        repeats, bracket, digits, symbol, plain = token.groups()
        if bracket == "(":
            if len(groups) == _DEEPEST:
                raise RunError(tr("brackets are nested more than {most} deep", most=_DEEPEST))
            groups.append((_count(repeats, most), length, pieces))
            pieces = []
            continue
        if repeats or (digits and not symbol):
            raise RunError(tr("a count has nothing after it to repeat"))
        if bracket:
            if not groups:
                raise RunError(tr("a bracket is closed but never opened"))
            piece = "".join(pieces)
            count, length, pieces = groups.pop()
        else:
            piece, count = plain or symbol, _count(digits, most)
        length += count * len(piece)
        if length > most:
            raise TooLong
        pieces.append(piece * count)
    if groups:
        raise RunError(tr("a bracket is opened but never closed"))
    return "".join(pieces)


def _count(digits: str | None, most: int) -> int:
    if not digits:
        return 1
    digits = digits.lstrip("0")
    if not digits:
        raise RunError(tr("a count is 0"))
    if len(digits) > len(str(most)):
        raise TooLong
    return int(digits)
