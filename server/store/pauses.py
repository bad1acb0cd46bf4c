"""Why a game between two stands still, as the database can tell without a replay.

An organiser's pause has a row in `pauses`, written with its step. An adjournment is found among the last steps.
"""

from collections.abc import Sequence

from infra.sql import Transaction, Write, insert, marks

ORGANISER, ADJOURNED = "organiser", "adjourned"

# The last step, but for offers and the like, which can be made in an adjourned game and leave it so.
_LAST_TURNING_POINT = (
    "(SELECT step FROM steps WHERE steps.game = games.number"
    " AND (step LIKE '~adjourn%' OR step LIKE '~resume%' OR step NOT LIKE '~%' AND step NOT LIKE 'takeback %')"
    " ORDER BY steps.game DESC, steps.number DESC LIMIT 1)"
)
# These two are columns for a query over unfinished `games`.
HAS_CLOCK = "(SELECT time_control FROM game_facts AS own WHERE own.game = games.number) IS NOT NULL"
# An adjourned game without a clock is only set aside: either player may move on.
PAUSE = (
    f"CASE WHEN EXISTS (SELECT 1 FROM pauses WHERE pauses.game = games.number) THEN '{ORGANISER}'"
    f" WHEN {HAS_CLOCK} AND {_LAST_TURNING_POINT} LIKE '~adjourn%' THEN '{ADJOURNED}' END"
)


def write_pauses(games: Sequence[int], paused: bool) -> Transaction[None]:
    if paused:
        yield from insert("REPLACE INTO pauses (game)", [[game] for game in games])
    elif games:
        yield Write(f"DELETE FROM pauses WHERE game IN {marks(len(games))}", games)
