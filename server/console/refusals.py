"""The words for each of the core's denials, and for failures."""

import logging
import time

from infra.sql import Conflict, StorageError
from server.games.refusal import Code, Refusal
from server.games.text import counted, printable
from server.play.archive import ImportInterrupted
from server.play.reasons import Reason

log = logging.getLogger(__name__)

FAILURES = (Refusal, StorageError)  # what a call of the core raises, short of a bug

_UNCONFIRMED = "the database did not confirm this. Try again, and see from `board` or `games` whether it was stored"


def error_fields(refusal: Refusal) -> dict[str, object]:
    reason = {"reason": refusal.reason, **refusal.facts} if refusal.reason else {}
    return {"code": refusal.code.value, "message": str(refusal), **reason}


def how_far(games: int) -> str:
    return f"the import stopped after {counted(games, 'game')} of the file, and the next few may be stored too"


def no_game_in_front() -> Refusal:
    return Refusal(Code.NO_GAME, "no game is in front: `start` begins one, and `games` lists yours", "no-front")


def game_running(game: int, between_two: bool) -> Refusal:
    how = "`adjourn alone` sets it aside" if between_two else "`end` ends it, and `adjourn` keeps it for later"
    return Refusal(Code.GAME_RUNNING, f"game {game} is running: {how}", "game-running", game=game)


class Failures:
    """Turns whatever a command raised into its refusal, and logs what the operator should know."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def refusal_for(self, error: Exception) -> Refusal:
        if isinstance(error, Refusal):
            return error.with_traceback(None)
        if isinstance(error, Conflict):  # the database works, and has stored nothing
            return Reason.JUST_CHANGED.refusal()
        if not isinstance(error, StorageError):
            log.error("a command failed", exc_info=error)
            # `storage`, since that is the one code that leaves the outcome open.
            return Refusal(Code.STORAGE, "the server failed on this command; `board` shows what is stored")
        if time.monotonic() >= self._quiet_until:  # an outage fails every player's command alike
            self._quiet_until = time.monotonic() + 1
            log.error("the database failed: %s", printable(str(error)))
        if isinstance(error, ImportInterrupted):
            return Refusal(Code.STORAGE, f"the database failed, and {how_far(error.games)}")
        return Refusal(Code.STORAGE, _UNCONFIRMED)
