"""Rebuilding a game from its stored steps."""

import json
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar, TypeVarTuple

from infra.sql import StorageError
from server.games.interface import UNCOUNTED, Game, Material, Origin
from server.games.refusal import Code, Refusal
from server.games.views import View
from server.play.materials import Materials
from server.store.games import STEPS_A_PAGE, GameDao, StoredGame

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

log = logging.getLogger(__name__)

# After this long a replay gives its worker to the other ids that share it.
_SLICE_S = 0.002
_MOST_NEWS = 200


class Runner(Protocol):
    """Where rules run: on a user's worker, as a rule."""

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Awaitable[T]: ...


class News(NamedTuple):
    step: str
    views: Sequence[View]
    steps: int  # counted up to and with this one


class Replayed:
    """A game as far as it has been replayed."""

    game: Game

    def __init__(self, told: int | None) -> None:
        self.rows = 0  # stored steps
        self.steps = 0  # those of them that count
        self.news: deque[News] = deque(maxlen=_MOST_NEWS)
        self._told = told

    def advance(self, page: Sequence[tuple[int, str]], first: int) -> bool:
        """Go on through the page that follows row `first`, and say whether it is done."""
        ends = time.thread_time() + _SLICE_S
        game = self.game
        for number, step in page[self.rows - first :]:
            if number != self.rows + 1:
                raise ValueError("the step is missing")
            if game.result is not None:
                raise ValueError("the game was already over")
            self.steps += not step.startswith(UNCOUNTED)
            if self._told is None or number <= self._told:
                game.replay(step)
            else:
                self.news.append(News(step, game.retell(step), self.steps))
            self.rows = number
            if (len(step) > 16 or not number % 16) and time.thread_time() > ends:
                return False
        return True


class Replays:
    def __init__(self, dao: GameDao, kinds: Mapping[str, type[Game]], materials: Materials) -> None:
        self._dao = dao
        self._kinds = kinds
        self._materials = materials

    async def replay(self, number: int, runner: Runner, told: int | None) -> Replayed:
        """Steps after the first `told` are kept as news. Refuses if the game is deleted or damaged."""
        stored = await self._dao.load(number)
        if stored is None:
            raise Refusal(Code.NO_GAME, f"game {number} has been deleted")
        replayed, page, first = Replayed(told), stored.steps, 0
        try:
            material = await self._materials.get(stored.material) if stored.material else None
            done = await runner.run(self._begin, replayed, stored, material)
            while not done or len(page) == STEPS_A_PAGE:
                if done:
                    first = replayed.rows
                    page = await self._dao.steps_after(number, first)
                done = await runner.run(replayed.advance, page, first)
        except StorageError:
            raise
        except Exception as error:
            where = f"at step {replayed.rows + 1}" if hasattr(replayed, "game") else "from its start"
            log.error("game %d cannot be replayed %s: %r", number, where, error)
            message = f"game {number} cannot be replayed {where}; its record is kept, and the server's log says why"
            raise Refusal(Code.NO_GAME, message) from error
        return replayed

    def _begin(self, replayed: Replayed, stored: StoredGame, material: Material | None) -> bool:
        rules = self._kinds.get(stored.kind)
        if rules is None or stored.rules_version > rules.rules_version:
            raise ValueError(f"this program lacks version {stored.rules_version} of the rules of {stored.kind}")
        origin = Origin(json.loads(stored.setup), json.loads(stored.players), stored.started_ms, material)
        replayed.game = rules.begin(origin)
        return replayed.advance(stored.steps, 0)
