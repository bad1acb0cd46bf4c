"""Rebuilding a game from its stored steps."""

import asyncio
import contextlib
import json
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar, TypeVarTuple

from infra.sql import StorageError
from server.games.interface import UNCOUNTED, Game, Material, Origin
from server.games.refusal import Code, Refusal
from server.games.views import View
from server.play.materials import Materials
from server.store.games import GameDao
from server.store.records import Page, StoredGame

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

log = logging.getLogger(__name__)

# After this long a replay gives its worker to the other ids that share it.
_SLICE_S = 0.004
_MOST_NEWS = 200


class Runner(Protocol):
    """Where rules run: on a user's worker, as a rule."""

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Awaitable[T]: ...


class _OnTheLoop:
    """For the few steps that no user asks for, and that so have no worker."""

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        await asyncio.sleep(0)
        return job(*arguments)


ON_THE_LOOP: Runner = _OnTheLoop()


class News(NamedTuple):
    step: str
    views: Sequence[View]
    steps: int  # counted up to and with this one


class Replayed:
    """A game as far as it has been replayed. Steps after the first `told` are kept as news."""

    game: Game

    def __init__(self, told: int | None, rows: int = 0, steps: int = 0) -> None:
        self.rows = rows  # stored steps
        self.steps = steps  # those of them that count
        self.clock_ms: int | None = None  # the last one's
        self.news: deque[News] = deque(maxlen=_MOST_NEWS)
        self._told = told

    def advance(self, page: Page, first: int) -> bool:
        """Go on through the page that follows row `first`, and say whether it is done."""
        ends = time.monotonic() + _SLICE_S
        game = self.game
        for number, step, clock_ms in page.steps[self.rows - first :]:
            if number != self.rows + 1:
                raise ValueError("the step is missing")
            if game.result is not None:
                raise ValueError("the game was already over")
            self.steps += not step.startswith(UNCOUNTED)
            if self._told is None or number <= self._told:
                game.replay(step)
            else:
                self.news.append(News(step, game.retell(step), self.steps))
            self.rows, self.clock_ms = number, clock_ms
            if (len(step) > 16 or not number % 16) and time.monotonic() > ends:
                return False
        return True


class Replays:
    """Both ways of replaying refuse if the game turns out deleted or damaged."""

    def __init__(self, dao: GameDao, kinds: Mapping[str, type[Game]], materials: Materials) -> None:
        self._dao = dao
        self._kinds = kinds
        self._materials = materials

    async def replay(self, number: int, runner: Runner, told: int | None) -> Replayed:
        stored = await self._dao.load(number)
        if stored is None:
            raise Refusal(Code.NO_GAME, f"game {number} has been deleted")
        replayed = Replayed(told)
        with _reporting_damage(number, replayed):
            material = await self._materials.get(stored.material) if stored.material else None
            done = await runner.run(self._begin, replayed, stored, material)
        if not done or stored.first_page.more:
            await self.go_on(number, runner, replayed, stored.first_page, 0)
        return replayed

    async def go_on(self, number: int, runner: Runner, replayed: Replayed, page: Page, first: int) -> None:
        """To the last stored step, from somewhere in the page that follows row `first`."""
        with _reporting_damage(number, replayed):
            while True:
                while not await runner.run(replayed.advance, page, first):
                    pass
                if not page.more:
                    return
                first = replayed.rows
                page = await self._dao.steps_after(number, first)

    def _begin(self, replayed: Replayed, stored: StoredGame, material: Material | None) -> bool:
        rules = self._kinds.get(stored.kind)
        if rules is None or stored.rules_version > rules.rules_version:
            raise ValueError(f"this program lacks version {stored.rules_version} of the rules of {stored.kind}")
        facts, players = json.loads(stored.setup), json.loads(stored.players)
        origin = Origin(facts, players, stored.started_ms, material, stored.rules_version)
        replayed.game = rules.begin(origin)
        return replayed.advance(stored.first_page, 0)


@contextlib.contextmanager
def _reporting_damage(number: int, replayed: Replayed) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except Exception as error:
        where = f"at step {replayed.rows + 1}" if hasattr(replayed, "game") else "from its start"
        log.error("game %d cannot be replayed %s: %r", number, where, error)
        message = f"game {number} cannot be replayed {where}; its record is kept, and the server's log says why"
        raise Refusal(Code.NO_GAME, message) from error
