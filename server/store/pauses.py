"""Why a game between two stands still, as the database can tell without a replay.

An organiser's pause has a row in `pauses`, written with its step. An adjournment is found among the last steps.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from infra.sql import Sql, Transaction, insert, marks

ORGANISER, ADJOURNED = "organiser", "adjourned"

# The last step, but for offers and the like, which can be made in an adjourned game and leave it so.
_LAST_TURNING_POINT = (
    "(SELECT step FROM steps WHERE steps.game = games.number"
    " AND (step LIKE '~adjourn%' OR step LIKE '~resume%' OR step NOT LIKE '~%' AND step NOT LIKE 'takeback %')"
    " ORDER BY steps.game DESC, steps.number DESC LIMIT 1)"
)
# A column for a query over unfinished `games`, which `pause_of` reads.
PAUSE = (
    f"CASE WHEN EXISTS (SELECT 1 FROM pauses WHERE pauses.game = games.number) THEN '{ORGANISER}'"
    f" WHEN {_LAST_TURNING_POINT} LIKE '~adjourn%' THEN '{ADJOURNED}' END"
)


def has_clock(setup: Mapping[str, Any]) -> bool:
    """Whether its terms hold a time control, such as 5+3."""
    return "+" in setup.get("match", {}).get("terms", "")


def pause_of(column: str | None, setup: Mapping[str, Any]) -> str | None:
    """An adjourned game without a clock is only set aside: either player may move on."""
    return None if column == ADJOURNED and not has_clock(setup) else column


def write_pauses(games: Sequence[int], paused: bool) -> Transaction[None]:
    if paused:
        yield from insert("REPLACE INTO pauses (game)", [[game] for game in games])
    elif games:
        yield Sql(f"DELETE FROM pauses WHERE game IN {marks(len(games))}", games)
