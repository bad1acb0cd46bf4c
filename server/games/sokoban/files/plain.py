"""Finding the maps in a text file, among its titles, comments and solutions. This covers Map.txt, XSB and SOK."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from server.games.sokoban.files.drawing import (
    Drawing,
    Line,
    check_level_count,
    check_square_count,
    is_map_txt,
    squares_in,
)
from server.games.sokoban.files.mending import Block, mend
from server.games.sokoban.files.titles import name_drawings

# A line can be megabytes long, so none of these may backtrack more than once over it.
_ONLY_SYMBOLS = re.compile(r"[-_# \t@+$*.pPbBOo0-9()|]++")
_WALLED = re.compile(r"[-_ \t0-9(]*+#.*[#|]")
_WORD = re.compile(r"[^\W\d_]{2}(?<![pPbBOo]{2})")
_NUMBERED = re.compile(r"[# ]++0*+[1-9][0-9 .()]*+(?:(?<= )#++)?")  # a title such as `#12 (3)` or `## 12 ##`
_PIECE = re.compile(r"[@+$*.pPbBOo]")
_OPEN_MAP_TXT_ROW = re.compile("0*+[OoP ][ OoP0]*+")
_OPEN_XSB_ROW = re.compile(r"[^@+$*]*+[@+$*].*")
_FLOOR = re.compile(r"(?:[0-9]*+[-_|]|[ .0])++")
_COMMENT_MARK = re.compile(r"comment(?P<end>[-_ ]?end)?\s*:?", re.IGNORECASE)


def find_drawings(text: str) -> list[Drawing]:
    blocks = []
    players = squares = 0
    for block in _blocks(_single_spaced(_lines(text))):
        blocks.append(block)
        check_level_count(players := players + block.has_player)  # without reading the rest
        if block.drawn:
            check_square_count(squares := squares + squares_in(block.lines), block.lines[0].number)
    drawings: list[Drawing] = []
    gaps: list[list[str]] = [[]]  # the text before the first map, and after each
    for block in mend(blocks):
        if block.drawn and _is_map(block.lines):
            drawings.append(Drawing(block.lines[0].number, block.lines))
            gaps.append([])
            check_level_count(len(drawings))
        else:
            gaps[-1] += [line.text for line in block.lines]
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


def _single_spaced(lines: Sequence[Line]) -> Sequence[Line]:
    """Undo the blank line after every line that a mail program or a web page adds."""
    if any(one.text and two.text for one, two in pairwise(lines)):
        return lines
    if not any(set(line.text.strip()) == {"#"} for line in lines):  # just maps of one line each
        return lines
    return [lines[0], *(line for before, line in pairwise(lines) if not before.text)]


def _blocks(lines: Sequence[Line]) -> Iterator[Block]:
    for could_be_map, group in groupby(lines, key=lambda line: _could_be_row(line.text)):
        if could_be_map:
            yield from _sift(list(group))
        else:
            yield Block(False, list(group))


def _could_be_row(text: str) -> bool:
    """A walled row with a slip in it counts, so that its level is reported rather than cut in two."""
    return bool(_ONLY_SYMBOLS.fullmatch(text) or (_WALLED.fullmatch(text) and not _WORD.search(text)))


def _sift(lines: list[Line]) -> Iterator[Block]:
    """Tell rows from what only looks like them: a title such as `12`, or a rule of dashes at a map's end."""
    drawn = ["#" in text and not _NUMBERED.fullmatch(text) for _, text in lines]
    if all(drawn):
        yield Block(True, lines)
        return
    walled = [line for line, is_row in zip(lines, drawn, strict=True) if is_row]
    if is_map_txt(walled or lines):
        drawn = [is_row or _is_open_map_txt_row(lines, at) for at, is_row in enumerate(drawn)]
    else:
        drawn = [is_row or bool(_OPEN_XSB_ROW.fullmatch(text)) for is_row, (_, text) in zip(drawn, lines, strict=True)]
    for above, below in pairwise([at for at, is_row in enumerate(drawn) if is_row]):
        if all(_FLOOR.fullmatch(text) for _, text in lines[above + 1 : below]):
            drawn[above:below] = [True] * (below - above)
    for is_row, group in groupby(zip(drawn, lines, strict=True), key=lambda pair: pair[0]):
        yield Block(is_row, [line for _, line in group])


def _is_open_map_txt_row(lines: list[Line], at: int) -> bool:
    """A map needs no walls. But `Poo` with nothing but wall above and below it is a name."""
    neighbours = lines[max(at - 1, 0) : at] + lines[at + 1 : at + 2]
    is_name = at + 1 < len(lines) and not any(text.strip("# ") for _, text in neighbours)
    return not is_name and _OPEN_MAP_TXT_ROW.fullmatch(lines[at].text) is not None


def _is_map(rows: Sequence[Line]) -> bool:
    """Or else it is an ornament."""
    symbols = "".join([row.text for row in rows])
    if "#" not in symbols:
        return any(all(piece in symbols for piece in pieces) for pieces in ("PoO", "@$."))
    return bool(_PIECE.search(symbols)) or (len(rows) >= 3 and "##" in symbols)
