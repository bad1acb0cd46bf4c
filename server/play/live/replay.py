"""Rebuilding a game from its stored steps."""

import asyncio
import contextlib
import json
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar, TypeVarTuple

from infra.fair_share import Share
from infra.long_work import LongWork
from infra.sql import StorageError
from server.games.interface import UNCOUNTED, Game, Material, Origin
from server.games.match.match import Match
from server.games.match.steps import is_ruling
from server.games.refusal import Code, Refusal
from server.play.events import GameRef, Stepped
from server.play.live.materials import Materials
from server.play.reasons import Reason
from server.store.games import GameDao
from server.store.records import Page, StoredGame
from server.words import tr

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

log = logging.getLogger(__name__)

# A replay runs in jobs of this length, so that others who share the thread get a turn.
_SLICE_S = 0.004
_MOST_NEWS = 200
STEP_SIZE = 8  # what a step adds to its game's size, besides its characters


class Runner(Protocol):
    """A place to run a job: a worker, a `Share` of a pool, or `ON_THE_LOOP`."""

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Awaitable[T]: ...


class _OnTheLoop:
    """For the few steps that no user asks for, and that so have no worker."""

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        await asyncio.sleep(0)
        return job(*arguments)


ON_THE_LOOP: Runner = _OnTheLoop()


class Replayed:
    """A game as far as it has been replayed. Steps after the first `published` are kept as news."""

    game: Game  # once it has begun

    def __init__(
        self, number: int, published: int | None = None, stored_steps: int = 0, counted_steps: int = 0
    ) -> None:
        self.number = number
        self.stored_steps = stored_steps
        self.counted_steps = counted_steps
        self.started_ms = self.size = 0
        self.players: Sequence[str] = ()
        self.clock_ms: int | None = None  # when the clock started after the last step
        self.news: deque[Stepped] = deque(maxlen=_MOST_NEWS)
        self._published = published

    def advance(self, page: Page, first: int) -> bool:
        """Replay for a slice of time, and say whether `page` is finished. It holds the steps after number `first`."""
        ends = time.monotonic() + _SLICE_S
        game = self.game
        for number, step, clock_ms in page.steps[self.stored_steps - first :]:
            if number != self.stored_steps + 1:
                raise ValueError("the step is missing")
            if game.result is not None and not (isinstance(game, Match) and is_ruling(step)):
                raise ValueError("the game was already over")
            self.counted_steps += not step.startswith(UNCOUNTED)
            if self._published is None or number <= self._published:
                game.replay(step)
            else:
                ref, views = GameRef(game.kind, self.number, self.counted_steps), game.retell(step)
                self.news.append(Stepped(ref, step, views, game.state() if isinstance(game, Match) else None))
            self.stored_steps, self.clock_ms = number, clock_ms
            self.size += STEP_SIZE + len(step)
            if time.monotonic() > ends:
                return False
        return True


class Replays:
    """`replay` and `go_on` refuse if the game turns out deleted or damaged."""

    def __init__(
        self, dao: GameDao, kinds: Mapping[str, type[Game]], materials: Materials, long_work: LongWork | None = None
    ) -> None:
        self._dao = dao
        self._kinds = kinds
        self._materials = materials
        self._long_work = long_work

    async def replay(self, number: int, runner: Runner, published: int | None = None) -> Replayed:
        stored = await self._dao.load(number)
        if stored is None:
            raise Reason.GAME_DELETED.refusal(game=number)
        if (rules := self._kinds.get(stored.kind)) and stored.rules_version > rules.rules_version:
            message = tr("Game {game} cannot be replayed until this server is upgraded.", game=number)
            raise Refusal(Code.NO_GAME, message, "newer-rules")
        replayed = Replayed(number, published)
        with _reporting_damage(replayed):
            material = await self._materials.get(stored.material) if stored.material else None
            done = await runner.run(self._begin, replayed, stored, material)
        if not done or stored.first_page.more:
            if self._long_work:  # the rest leaves the worker, and takes turns with other workers' long replays
                runner = Share(self._long_work, id(runner))
            await self.go_on(runner, replayed, stored.first_page, 0)
        return replayed

    async def go_on(self, runner: Runner, replayed: Replayed, page: Page, first: int) -> None:
        """Replay up to the last stored step. `page` holds the steps after number `first`, and some may be done."""
        with _reporting_damage(replayed):
            while True:
                while not await runner.run(replayed.advance, page, first):
                    pass
                if not page.more:
                    return
                first = replayed.stored_steps
                page = await self._dao.steps_after(replayed.number, first)

    def _begin(self, replayed: Replayed, stored: StoredGame, material: Material | None) -> bool:
        rules = self._kinds.get(stored.kind)
        if rules is None:
            raise ValueError(f"this program lacks the rules of {stored.kind}")
        facts, players = json.loads(stored.setup), json.loads(stored.players)
        origin = Origin(facts, players, stored.started_ms, material, stored.rules_version)
        replayed.game, replayed.started_ms = rules.begin(origin), stored.started_ms
        replayed.players, replayed.size = players, len(stored.setup)
        return replayed.advance(stored.first_page, 0)


def is_gone(refusal: Refusal) -> bool:
    """Whether it says that the game is deleted or damaged, or that only a newer server can open it."""
    reasons = Reason.GAME_DELETED, Reason.SETUP_DAMAGED, Reason.STEP_DAMAGED
    return refusal.reason == "newer-rules" or any(each.matches(refusal) for each in reasons)


@contextlib.contextmanager
def _reporting_damage(replayed: Replayed) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except Exception as error:
        number, step = replayed.number, replayed.stored_steps + 1
        if not (replayed.started_ms or replayed.stored_steps):
            log.error("game %d cannot be replayed from its start: %r", number, error)
            raise Reason.SETUP_DAMAGED.refusal(game=number) from error
        log.error("game %d cannot be replayed at step %d: %r", number, step, error)
        raise Reason.STEP_DAMAGED.refusal(game=number, step=step) from error
