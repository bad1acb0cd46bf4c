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
    waiting = [(player.start(), y) for y, row in enumerate(rows) if (player := _PLAYER.search(row))]
    reached = set(waiting)
    while waiting:
        column, row = waiting.pop()
        for x, y in (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1):
            if not (0 <= y < len(rows) and 0 <= x < len(rows[y])):
                return None
            if rows[y][x] != "#" and (x, y) not in reached:
                reached.add((x, y))
                waiting.append((x, y))
    return range(min(y for _, y in reached) - 1, max(y for _, y in reached) + 2)
