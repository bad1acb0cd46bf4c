"""The rules: one level in play. A turn, an undo and a redo each take constant time, and a turn is kept as one byte."""

import re
from functools import lru_cache

from server.games.customs import thousands
from server.games.sokoban.level import Level
from server.words import Words, tr

# So that a solution fits in one reply.
MOST_TURNS = 500_000

_WALL, _EDGE, _FLOOR, _HOLE, _BALL, _SUNK, _PLAYER = b"#\n Oo0P"
_CELLS = bytes.maketrans(b".$*@+", b"Oo0 O")
_WITH_BALL = {_FLOOR: _BALL, _HOLE: _SUNK}
_WITHOUT_BALL = {_BALL: _FLOOR, _SUNK: _HOLE}
_SOLID = (_WALL, _EDGE)
_LOOSE_BALL = re.compile(b"o")
_LOWER_CASE = 0x20  # the bit that tells a step from a push in LURD

_IN_THE_WAY = {_WALL: tr("a wall is in the way"), _EDGE: tr("the edge of the map is in the way")}
_BEHIND_THE_BALL = {
    _WALL: tr("a wall is behind the ball"),
    _EDGE: tr("the edge of the map is behind the ball"),
    **dict.fromkeys((_BALL, _SUNK), tr("another ball is behind the ball")),
}


class Stage:
    """The map is one row after another, framed by line feeds. So the edge stops a step just as a wall does."""

    __slots__ = (
        *("_cells", "_loose", "_offsets", "_path", "_player", "_start", "_stride"),
        *("level", "pushes", "turns"),
    )

    def __init__(self, level: Level) -> None:
        self.level = level
        width = level.width
        self._stride = stride = width + 1
        self._offsets = dict(zip(b"lurd", (-1, -stride, 1, stride), strict=True))
        rows = "".join(row.ljust(width) + "\n" for row in level.map.split("\n"))
        framed = ("\n" * stride + rows + "\n" * stride).encode()
        self._start = framed.translate(_CELLS), max(framed.find(b"@"), framed.find(b"+")), framed.count(b"$")
        self._path = bytearray()  # in LURD. What lies past `turns` has been undone, and can be redone
        self.reset()

    def reset(self) -> None:
        cells, self._player, self._loose = self._start
        self._cells = bytearray(cells)
        self.turns = self.pushes = 0

    def step(self, direction: int) -> Words:
        """Take a turn in a direction, one of b"lurd". Returns what prevents it, or nothing."""
        offset = self._offsets[direction]
        ahead = self._cells[self._player + offset]
        if ahead in _SOLID:
            return _IN_THE_WAY[ahead]
        if ahead in _WITHOUT_BALL:
            if (beyond := self._cells[self._player + 2 * offset]) not in _WITH_BALL:
                return _BEHIND_THE_BALL[beyond]
            direction ^= _LOWER_CASE
        if self.turns == MOST_TURNS:
            return tr("a stage takes at most {most} turns", most=thousands(MOST_TURNS))
        del self._path[self.turns :]
        self._path.append(direction)
        self.redo()
        return ""

    def redo(self) -> bool:
        if self.turns == len(self._path):
            return False
        move = self._path[self.turns]
        offset = self._offsets[move | _LOWER_CASE]
        self._player += offset
        self.turns += 1
        if not move & _LOWER_CASE:
            self.pushes += 1
            self._move_ball(self._player, self._player + offset)
        return True

    def undo(self) -> bool:
        if not self.turns:
            return False
        self.turns -= 1
        move = self._path[self.turns]
        offset = self._offsets[move | _LOWER_CASE]
        if not move & _LOWER_CASE:
            self.pushes -= 1
            self._move_ball(self._player + offset, self._player)
        self._player -= offset
        return True

    @property
    def cleared(self) -> bool:
        """A level that starts with every ball in a hole is cleared by a turn that leaves it so."""
        return not self._loose and self.turns > 0

    @property
    def loose(self) -> int:
        """How many balls are outside a hole."""
        return self._loose

    @property
    def lurd(self) -> str:
        return self._path[: self.turns].decode()

    @property
    def player(self) -> tuple[int, int]:
        return self._place(self._player)

    @property
    def on_hole(self) -> bool:
        return self._cells[self._player] == _HOLE

    @property
    def dead(self) -> list[tuple[int, int]]:
        """The balls that pushes have left where they can no longer reach any hole."""
        if not self.pushes:
            return []
        reaches = _cells_that_reach_a_hole(self._start[0], self._stride)
        balls = [each.start() for each in _LOOSE_BALL.finditer(self._cells)]
        return [self._place(ball) for ball in balls if not reaches[ball] or self._is_wedged(ball)]

    def in_a_corner(self, place: tuple[int, int]) -> bool:
        cells, stride = self._cells, self._stride
        cell = (place[1] + 1) * stride + place[0]
        beside = cells[cell - 1] in _SOLID or cells[cell + 1] in _SOLID
        return beside and (cells[cell - stride] in _SOLID or cells[cell + stride] in _SOLID)

    def rows(self) -> list[str]:
        cells = self._cells.copy()
        cells[self._player] = _PLAYER
        return [row.rstrip() for row in cells.decode().strip("\n").split("\n")]

    def _move_ball(self, source: int, target: int) -> None:
        cells = self._cells
        self._loose += (cells[source] == _SUNK) - (cells[target] == _HOLE)
        cells[source], cells[target] = _WITHOUT_BALL[cells[source]], _WITH_BALL[cells[target]]

    def _is_wedged(self, ball: int) -> bool:
        """Whether it is in a square of four walls and balls, none of which can then be pushed."""
        cells = self._cells
        return any(
            cells[ball + across] not in _WITH_BALL
            and cells[ball + down] not in _WITH_BALL
            and cells[min(ball + across + down, len(cells) - 1)] not in _WITH_BALL
            for across in (-1, 1)
            for down in (-self._stride, self._stride)
        )

    def _place(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell, self._stride)
        return column, row - 1


@lru_cache(maxsize=256)
def _cells_that_reach_a_hole(cells: bytes, stride: int) -> bytes:
    """A flag for each cell: whether a lone ball could be pushed from there into a hole."""
    reached = [at for at, cell in enumerate(cells) if cell in (_HOLE, _SUNK)]
    flags = bytearray(len(cells))
    for at in reached:
        flags[at] = 1
    for at in reached:  # which grows
        for offset in (-1, 1, -stride, stride):
            source = at + offset
            if not flags[source] and cells[source] not in _SOLID and cells[source + offset] not in _SOLID:
                flags[source] = 1
                reached.append(source)
    return bytes(flags)
