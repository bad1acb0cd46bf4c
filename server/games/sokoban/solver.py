"""Finding the next push of a solution, for `hint`.

The search is breadth first over pushes, so each hint shortens what is left, and following hints never goes round in
a circle. A set of cells is an integer with a bit for each, so the player's whole reach grows in a few shifts.
"""

from collections import deque
from collections.abc import Iterator

from msgspec import Struct

from server.games.sokoban.stage import Stage

# One search may shift this many sets of a small map's size. It holds up a thread for some tenths of a second.
_MOST_WORK = 400_000
_CELLS_OF_A_SMALL_MAP = 1000


class Push(Struct):
    ball: tuple[int, int]
    direction: str


class TooHard(Exception):
    """The search was stopped before it could tell."""


def next_push(stage: Stage) -> Push | None:
    """None if no pushes clear the stage. Some ball must be outside a hole."""
    return _Search(stage).run()


class _Search:
    def __init__(self, stage: Stage) -> None:
        self._stride = stride = stage.level.width + 1  # the spare column keeps a shift from wrapping round
        cells = "".join(row.ljust(stride - 1) + "#" for row in stage.rows())[::-1]

        def where(symbols: str) -> int:
            return int(cells.translate({ord(each): "01"[each in symbols] for each in "#OoP0 "}), 2)

        self._floor, self._balls, self._player = where("OoP0 "), where("o0"), where("P")
        self._holes = where("O0P" if stage.on_hole else "O0")
        self._offsets = {"left": -1, "right": 1, "up": -stride, "down": stride}
        self._shifts_left = _MOST_WORK // (1 + len(cells) // _CELLS_OF_A_SMALL_MAP)
        self._live = self._cells_that_lead_to_a_hole()

    def run(self) -> Push | None:
        if self._balls & ~self._live:
            return None
        start = self._balls, self._reach(self._player, self._balls)
        seen = {start}
        queue: deque[tuple[tuple[int, int], Push | None]] = deque([(start, None)])
        while queue:
            (balls, reach), first = queue.popleft()
            for ball, direction in self._pushes(balls, reach):
                moved = balls ^ ball | _shifted(ball, self._offsets[direction])
                push = first or Push(self._place(ball), direction)
                if not moved & ~self._holes:
                    return push
                if (position := (moved, self._reach(ball, moved))) not in seen:
                    seen.add(position)
                    queue.append((position, push))
        return None

    def _pushes(self, balls: int, reach: int) -> Iterator[tuple[int, str]]:
        for direction, offset in self._offsets.items():
            pushable = balls & _shifted(reach, offset) & _shifted(self._live & ~balls, -offset)
            while pushable:
                yield (ball := pushable & -pushable), direction
                pushable ^= ball

    def _reach(self, player: int, balls: int) -> int:
        free, stride, reach, before = self._floor & ~balls, self._stride, player, 0
        while reach != before:
            self._spend()
            before, reach = reach, (reach | reach << 1 | reach >> 1 | reach << stride | reach >> stride) & free
        return reach

    def _cells_that_lead_to_a_hole(self) -> int:
        """For a ball that is alone on the map."""
        live, before = self._holes, 0
        while live != before:
            before = live
            for offset in self._offsets.values():
                self._spend()
                live |= self._floor & _shifted(live, -offset) & _shifted(self._floor, offset)
        return live

    def _spend(self) -> None:
        self._shifts_left -= 1
        if self._shifts_left < 0:
            raise TooHard

    def _place(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell.bit_length() - 1, self._stride)
        return column, row


def _shifted(cells: int, offset: int) -> int:
    return cells << offset if offset > 0 else cells >> -offset
