"""Finding the maps in a text file, among its titles, comments and solutions. This covers Map.txt, XSB and SOK."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from server.games.sokoban.files.drawing import Drawing, Line, is_map_txt
from server.games.sokoban.files.titles import name_drawings

_ONLY_SYMBOLS = re.compile(r"[-_# @+$*.pPbBOo0-9()|]+")
_WALLED = re.compile(r"[-_ \t0-9(]*#.*[#|]")
_WORD = re.compile(r"[^\W\d_]{2}(?<![pPbBOo]{2})")
_NUMBERED = re.compile(r"[# ]+[0-9]*[1-9][0-9]*(?:\.|[# ]* #+| *)")  # a title such as `#12` or `## 12 ##`
_PIECE = re.compile(r"[@+$*.pPbBOo]")
_OPEN_MAP_TXT_ROW = re.compile("[ OoP0]*[OoP ][ OoP0]*")
_OPEN_XSB_ROW = re.compile(r"[-_ 0-9]*\*(?:.*\*)?[-_]*|.*[@+$].*")
_COMMENT_MARK = re.compile(r"comment(?P<end>[-_ ]?end)?\s*:?", re.IGNORECASE)


def find_drawings(text: str) -> list[Drawing]:
    drawings: list[Drawing] = []
    gaps: list[list[str]] = [[]]  # the text before the first map, and after each
    for could_be_map, group in groupby(_single_spaced(_lines(text)), key=lambda line: _could_be_row(line.text)):
        lines = list(group)
        first, end = _extent_of_map(lines) if could_be_map else (0, 0)
        if first < end:
            gaps[-1] += [line.text for line in lines[:first]]
            drawings.append(Drawing(lines[first].number, lines[first:end]))
            gaps.append([])
        gaps[-1] += [line.text for line in lines[end:]]
    name_drawings(drawings, gaps)
    return drawings


def _lines(text: str) -> list[Line]:
    """Without those from `Comment:` to `Comment-End:`, which may hold diagrams."""
    lines: list[Line] = []
    comment = None
    for number, line in enumerate(text.split("\n"), 1):
        lines.append(Line(number, line := line.rstrip()))
        if mark := _COMMENT_MARK.fullmatch(line):
            if mark["end"] and comment:
                del lines[comment:]
            comment = None if mark["end"] else len(lines)
    return lines


def _single_spaced(lines: Sequence[Line]) -> Iterator[Line]:
    """Undo the blank line after every line that a mail program or a web page adds."""
    doubled = not any(one.text and two.text for one, two in pairwise(lines))
    doubled = doubled and any(set(line.text.strip()) == {"#"} for line in lines)  # not just maps of one line each
    yield from lines[:1]
    yield from (line for before, line in pairwise(lines) if not (doubled and before.text))


def _could_be_row(text: str) -> bool:
    """A walled row with a slip in it counts, so that its level is reported rather than cut in two."""
    if _ONLY_SYMBOLS.fullmatch(text):
        return True
    return bool(_WALLED.fullmatch(text)) and not _WORD.search(text)


def _extent_of_map(lines: Sequence[Line]) -> tuple[int, int]:
    """Leave out what only looks like a row at either end: a title such as `12`, or a rule of dashes."""
    walled = [at for at, line in enumerate(lines) if "#" in line.text and not _NUMBERED.fullmatch(line.text)]
    open_row = _OPEN_MAP_TXT_ROW if is_map_txt([lines[at] for at in walled] or lines) else _OPEN_XSB_ROW
    rows = walled + [at for at, line in enumerate(lines) if open_row.fullmatch(line.text)]
    if not rows:
        return 0, 0
    first, end = min(rows), max(rows) + 1
    symbols = "".join([line.text for line in lines[first:end]])
    if not walled:
        is_map = any(all(piece in symbols for piece in pieces) for pieces in ("PoO", "@$."))
    else:
        is_map = bool(_PIECE.search(symbols)) or (end - first >= 3 and "##" in symbols)  # or else it is a banner
    return (first, end) if is_map else (0, 0)
