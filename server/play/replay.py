"""Rebuilding a game from its stored steps."""

import json
import logging
import time
from collections.abc import Mapping, Sequence

from infra.sql import StorageError
from infra.workers import Worker
from server.games.interface import Game, Material, Origin
from server.games.refusal import Code, Refusal
from server.play.materials import Materials
from server.store.games import STEPS_A_PAGE, GameDao, StoredGame

log = logging.getLogger(__name__)

# After this long a replay gives its worker to the other ids that share it.
_SLICE_S = 0.002


async def replay(
    number: int, dao: GameDao, kinds: Mapping[str, type[Game]], materials: Materials, worker: Worker
) -> tuple[Game, int] | None:
    """The game and its count of steps, or None if it has been deleted."""
    stored = await dao.load(number)
    if stored is None:
        return None
    replayer = _Replayer(stored, kinds)
    page = stored.steps
    try:
        if stored.material:
            replayer.material = await materials.get(stored.material)
        while True:
            first = replayer.count
            while not await worker.run(replayer.advance, page, first):
                pass
            if len(page) < STEPS_A_PAGE:
                assert replayer.game is not None
                return replayer.game, replayer.count
            page = await dao.steps_after(number, replayer.count)
    except StorageError:
        raise
    except Exception as error:
        where = f"at step {replayer.count + 1}" if replayer.game else "from its start"
        log.error("game %d cannot be replayed %s: %r", number, where, error)
        message = f"game {number} cannot be replayed {where}; its record is kept, and the server's log says why"
        raise Refusal(Code.NO_GAME, message) from error


class _Replayer:
    def __init__(self, stored: StoredGame, kinds: Mapping[str, type[Game]]) -> None:
        self._stored = stored
        self._kinds = kinds
        self.game: Game | None = None
        self.material: Material | None = None
        self.count = 0

    def advance(self, page: Sequence[tuple[int, str]], first: int) -> bool:
        """Go on through the page that follows step `first`, and say whether it is done."""
        ends = time.thread_time() + _SLICE_S
        game = self.game = self.game or self._begin()
        for number, step in page[self.count - first :]:
            if number != self.count + 1:
                raise ValueError("the step is missing")
            if game.result is not None:
                raise ValueError("the game was already over")
            game.replay(step)
            self.count = number
            if (len(step) > 16 or not number % 16) and time.thread_time() > ends:
                return False
        return True

    def _begin(self) -> Game:
        stored = self._stored
        rules = self._kinds.get(stored.kind)
        if rules is None or stored.rules_version > rules.rules_version:
            raise ValueError(f"this program lacks version {stored.rules_version} of the rules of {stored.kind}")
        return rules.begin(
            Origin(json.loads(stored.setup), json.loads(stored.players), stored.started_ms, self.material)
        )
