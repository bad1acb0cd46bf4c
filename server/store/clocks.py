"""The unfinished games whose clocks run or wait for a player, so that they are found without reading all the others."""

from collections.abc import Sequence
from enum import StrEnum

from infra.sql import Transaction, Write, marks


class Clock(StrEnum):
    RUNS = "runs"  # between two, or will once both have moved or are back from a restart
    RUNS_ALONE = "runs alone"  # the same against the computer
    WAITS = "waits"  # between two, until both are at the board
    STANDS = "stands"  # any other game, which has no row


def write_clocks(games: Sequence[int], clock: Clock) -> Transaction[None]:
    if not games:
        return
    these = f"WHERE game IN {marks(len(games))}"
    if clock is Clock.STANDS:
        yield Write(f"DELETE FROM clocks {these}", games)
    else:
        text = f"REPLACE INTO clocks (game, user_id, state) SELECT game, user_id, ? FROM seats {these}"
        yield Write(text, (clock.value, *games))
