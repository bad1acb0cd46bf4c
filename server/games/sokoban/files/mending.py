"""Joining the parts of a map that a stray blank line has cut apart.

A blank line also ends a map, so parts are joined only where that alone puts a wall all round the player.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from server.games.sokoban.files.drawing import Line
from server.games.sokoban.files.limits import LONGEST_SIDE

_PLAYER = re.compile("[@+pP]")
_RUN_LENGTH = re.compile("[1-9|]")
_OUTSIDE = "\n"  # no row holds one


class Block(NamedTuple):
    drawn: bool  # rows of a map, rather than text
    lines: list[Line]

    @property
    def has_player(self) -> bool:
        return self.drawn and any(_PLAYER.search(text) for _, text in self.lines)


def mend(blocks: Sequence[Block]) -> Iterator[Block]:
    done = 0
    for at, block in enumerate(blocks):
        if at < done or not block.has_player:
            continue
        above = _loose_parts(blocks, range(at - 2, done - 1, -2))
        below = _loose_parts(blocks, range(at + 2, len(blocks), 2))
        if not (above or below):
            continue
        parts = [*reversed(above), at, *below]
        owners = [part for part in parts for _ in blocks[part].lines]
        if room := _rows_of_room([line.text for part in parts for line in blocks[part].lines]):
            first, last = owners[room[0]], owners[room[-1]]
            yield from blocks[done:first]
            yield Block(True, [line for part in blocks[first : last + 1 : 2] for line in part.lines])
            done = last + 1
    yield from blocks[done:]


def _loose_parts(blocks: Sequence[Block], places: range) -> list[int]:
    """The drawn blocks with no player that follow in one direction, with only blank lines between."""
    parts: list[int] = []
    for at in places[:LONGEST_SIDE]:
        between = blocks[at - places.step // 2]
        if not blocks[at].drawn or any(text for _, text in between.lines) or blocks[at].has_player:
            break
        parts.append(at)
    return parts


def _rows_of_room(rows: Sequence[str]) -> range | None:
    """The rows that the player can reach and the walls above and below them, or None if there is a way out."""
    if len(rows) > LONGEST_SIDE or any(len(row) > LONGEST_SIDE or _RUN_LENGTH.search(row) for row in rows):
        return None
    width = max(map(len, rows)) + 1
    squares = list("".join(row.ljust(width, _OUTSIDE) for row in ["", *rows, ""]))  # a set would take far longer
    reached = [width * y + player.start() for y, row in enumerate(rows, 1) if (player := _PLAYER.search(row))]
    for at in reached:
        for beside in at - 1, at + 1, at - width, at + width:
            if squares[beside] == _OUTSIDE:
                return None
            if squares[beside] != "#":
                squares[beside] = "#"
                reached.append(beside)
    return range(min(reached) // width - 2, max(reached) // width + 1)
