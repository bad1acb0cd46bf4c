"""An open-loop load: moves fall due on a timetable, however the server is doing."""

import asyncio
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from bench.load import PATIENCE_S, no_collections
from bench.tables import Table, Timing


class Paced(NamedTuple):
    due: float
    timing: Timing

    @property
    def latency_s(self) -> float:
        """From when the move was due until both players saw it, so a stall counts against every move it delays."""
        return self.timing.seen_by_both - self.due


async def play_paced(tables: Sequence[Table], every_s: float, seconds: float) -> list[Paced]:
    """Each table moves once in `every_s`, and the tables are spread evenly over that time."""
    loop, gap_s = asyncio.get_running_loop(), every_s / len(tables)
    moves: list[Paced] = []
    stopped = threading.Event()

    async def move(table: Table, due: float) -> None:
        async with table.busy:
            moves.append(Paced(due, await table.move()))

    def fall_due(table: Table, due: float) -> None:
        if not stopped.is_set():
            group.create_task(move(table, due))

    def keep_time() -> None:
        """In a thread, since the event loop's timers are only good to a millisecond."""
        began = time.perf_counter()
        for number in range(max(1, round(seconds / gap_s))):
            due = began + (number + 0.5) * gap_s
            if stopped.wait(due - time.perf_counter()):
                return
            loop.call_soon_threadsafe(fall_due, tables[number % len(tables)], due)

    with no_collections():
        async with asyncio.timeout(seconds + PATIENCE_S), asyncio.TaskGroup() as group:
            try:
                await asyncio.to_thread(keep_time)
            finally:
                stopped.set()
    return moves


async def play_until(work: asyncio.Future[Any], tables: Sequence[Table], every_s: float) -> list[Paced]:
    """For as long as the work lasts, and to the end of that turn of the tables. Raises if the work does."""
    moves = await play_paced(tables, every_s, every_s)
    while not work.done():
        moves += await play_paced(tables, every_s, every_s)
    work.result()
    return moves
