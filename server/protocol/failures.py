"""What a caller is told when a request fails."""

import logging
import time

from infra.sql import Conflict, StorageError
from server.games.refusal import Code, Refusal
from server.games.text import printable
from server.play.archive import ImportInterrupted
from server.play.reasons import Reason
from server.words import Sentence, tr, trn

log = logging.getLogger(__name__)

FAILURES = (Refusal, StorageError)  # what a call of the core raises, short of a bug


def how_far(games: int) -> Sentence:
    return trn(
        "The import stopped after {games} game of the file, and the next few may be stored too.",
        "The import stopped after {games} games of the file, and the next few may be stored too.",
        games=games,
    )


class Failures:
    """Turns whatever a handler raised into its refusal, and logs what the operator should know."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def refusal_for(self, error: Exception) -> Refusal:
        if isinstance(error, Refusal):
            return error.with_traceback(None)
        if isinstance(error, Conflict):  # the database works, and has stored nothing
            return Reason.JUST_CHANGED.refusal()
        if not isinstance(error, StorageError):
            log.error("a command failed", exc_info=error)
            return Reason.SERVER_FAILED.refusal()
        if time.monotonic() >= self._quiet_until:  # an outage fails every player's command alike
            self._quiet_until = time.monotonic() + 1
            log.error("the database failed: %s", printable(str(error)))
        if isinstance(error, ImportInterrupted):
            message = tr("The database failed. {how_far}", how_far=how_far(error.games))
            return Refusal(Code.STORAGE, message, "import-interrupted", games=error.games)
        return Reason.UNCONFIRMED.refusal()
