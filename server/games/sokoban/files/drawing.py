"""A map as some file draws it, and the checks that make it a level."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from server.games.customs import thousands
from server.games.refusal import quoted
from server.games.sokoban.files.limits import LONGEST_SIDE, LONGEST_TITLE, MOST_LEVELS, MOST_SQUARES
from server.games.sokoban.level import BrokenLevel, Level
from server.games.sokoban.runs import RunError, TooLong, expand
from server.games.text import printable
from server.words import Words, joined, tr, trn

_LONGEST_RUN = LONGEST_SIDE * (LONGEST_SIDE + 1)  # a whole map, with a `|` after each row

_FROM_MAP_TXT = str.maketrans("OoP0", ".$@*")
_FROM_XSB = str.maketrans("-_pPbB", "  @+$*")
_ONLY_IN_MAP_TXT = re.compile("[Oo]|(?<![0-9])0")
_ONLY_IN_XSB = re.compile(r"[@+$*.pbB]")
_XSB_SPELLING = re.compile(r"[-_|1-9]")
_NOT_MAP_TXT = re.compile("[^# OoP0]")
_NOT_XSB = re.compile(r"[^-_# @+$*.pPbB|0-9()]")
_RUN = re.compile("[0-9()]")
_TOO_LARGE = tr("the map is larger than {most} by {most}", most=LONGEST_SIDE)


class LevelFileError(Exception):
    """The whole file is of no use."""

    def __init__(self, problem: Words, line: int | None = None) -> None:
        self.problem = tr("Line {line}: {problem}", line=line, problem=problem) if line else problem
        super().__init__(self.problem)


class Line(NamedTuple):
    number: int
    text: str


@dataclass(slots=True)
class Drawing:
    line: int
    rows: Sequence[Line]
    title: str = ""


class _Flaw(Exception):
    """One level is broken. The problem is a clause, to follow that level's name."""

    def __init__(self, problem: Words, line: int | None = None) -> None:
        self.problem, self.line = problem, line


def check_level_count(count: int) -> None:
    if count > MOST_LEVELS:
        raise LevelFileError(tr("The file has more than {most} levels.", most=thousands(MOST_LEVELS)))


def check_square_count(count: int, line: int) -> None:
    if count > MOST_SQUARES:
        problem = tr("The maps come to more than {most} squares.", most=thousands(MOST_SQUARES))
        raise LevelFileError(problem, line)


def squares_in(rows: Sequence[Line]) -> int:
    return sum(len(row.text) + 1 for row in rows)


def is_map_txt(rows: Sequence[Line]) -> bool:
    """`P` and `0` mean other things in XSB, so each map's other symbols decide how it is read."""
    text = "\n".join([row.text for row in rows[:LONGEST_SIDE]])[:_LONGEST_RUN]
    for_it, against = len(_ONLY_IN_MAP_TXT.findall(text)), len(_ONLY_IN_XSB.findall(text))
    return for_it > against if for_it or against else not _XSB_SPELLING.search(text)


def to_level(drawing: Drawing, number: int) -> tuple[Level | BrokenLevel, int]:
    """The level, and how many squares it took to find out."""
    title = " ".join(printable(drawing.title).split())[:LONGEST_TITLE].rstrip() or f"Level {number}"
    lines = _without_shared_tabs(drawing.rows)
    rows: list[Line] = []
    level: Level | BrokenLevel
    try:
        if is_map_txt(lines):
            _read_map_txt(lines, rows)
            level = Level(title, _joined(rows, margin=0))
        else:
            _read_xsb(lines, rows)
            margin = min((len(text) - len(text.lstrip()) for _, text in rows if text.strip()), default=0)
            level = Level(title, _joined(rows, margin))
        _check_pieces(level, rows)
    except _Flaw as flaw:
        level = BrokenLevel(title, flaw.problem, flaw.line or drawing.line)
    return level, max(squares_in(rows), squares_in(lines))  # `()` is read too, though it draws nothing


def _without_shared_tabs(lines: Sequence[Line]) -> Sequence[Line]:
    """Any other tab is reported, since its width is anyone's guess."""
    tabs = min((len(text) - len(text.lstrip("\t")) for _, text in lines), default=0)
    return [Line(number, text[tabs:]) for number, text in lines] if tabs else lines


def _read_map_txt(lines: Sequence[Line], rows: list[Line]) -> None:
    for number, text in lines:
        _check_line(_NOT_MAP_TXT, number, text)
        _add_row(rows, number, text.translate(_FROM_MAP_TXT))


def _read_xsb(lines: Sequence[Line], rows: list[Line]) -> None:
    for number, text in lines:
        _check_line(_NOT_XSB, number, text)
        try:
            written_out = expand(text, _LONGEST_RUN) if _RUN.search(text) else text
        except TooLong:
            raise _Flaw(_TOO_LARGE, number) from None
        except RunError as error:
            raise _Flaw(error.problem, number) from None
        for row in written_out.translate(_FROM_XSB).removesuffix("|").split("|", LONGEST_SIDE):
            _add_row(rows, number, row)


def _check_line(strays: re.Pattern[str], number: int, text: str) -> None:
    if len(text) > _LONGEST_RUN:
        raise _Flaw(_TOO_LARGE, number)
    if stray := strays.search(text):
        if stray[0] == "\t":
            raise _Flaw(tr("a tab in column {column} is no symbol of this map", column=stray.end()), number)
        symbol = quoted(stray[0]) if stray[0].isprintable() else ascii(stray[0])
        problem = tr("{symbol} in column {column} is no symbol of this map", symbol=symbol, column=stray.end())
        raise _Flaw(problem, number)


def _add_row(rows: list[Line], number: int, text: str) -> None:
    rows.append(Line(number, text))
    if len(text) > LONGEST_SIDE or len(rows) > LONGEST_SIDE:
        raise _Flaw(_TOO_LARGE, number)


def _joined(rows: Sequence[Line], margin: int) -> str:
    return "\n".join([text[margin:].rstrip() for _, text in rows]).strip("\n")


def _check_pieces(level: Level, rows: Sequence[Line]) -> None:
    players = level.map.count("@") + level.map.count("+")
    if not players:
        raise _Flaw(tr("it has no player"))
    if players > 1:
        lines = (number for number, text in rows for symbol in text if symbol in "@+")
        next(lines)
        raise _Flaw(trn("it has {n} player", "it has {n} players", n=players), next(lines))
    if not level.balls:
        raise _Flaw(tr("it has no balls"))
    if level.balls > level.holes:
        counts = trn("{n} ball", "{n} balls", n=level.balls), trn("{n} hole", "{n} holes", n=level.holes)
        raise _Flaw(tr("it has more balls than holes: {counts}", counts=joined(", ", counts)))
