"""A player's private run of puzzles, from their own mistakes in one finished game.

The search takes a second or so, and is kept only in memory. After a restart they ask again.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.interface import Game, Setup
from server.games.refusal import Code, Refusal
from server.play.analysis import MOST_WAITING, Analysis, moves_of, tell_asker
from server.play.events import Event
from server.play.games import Games
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.reasons import Reason
from server.play.teaching.scout import KIND, Scout, practice_from
from server.store.packs import PackDao
from server.store.users import AccountKey
from server.words import tr

_ANSWERED_WITHIN_S = 2.0  # or else events follow
_MOST_REMEMBERED = 1000


class PracticeProgress(Event, frozen=True):
    game: int
    done: int  # of the player's moves
    total: int


class PracticeSought(Event, frozen=True):
    """Asking again now gives the answer at once, unless it has failed."""

    game: int
    puzzles: int
    failure: Refusal | None = None


class Run(NamedTuple):
    rules: type[Game]
    setup: Setup


@dataclass
class _Job:
    progress: PracticeProgress
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    is_reported: bool = False  # by events, since the request has been answered
    setup: Setup | None = None
    failure: Refusal | None = None


class Practice:
    def __init__(
        self,
        scout: Scout,
        analysis: Analysis,
        games: Games,
        packs: PackDao,
        rules: type[Game] | None,
        hub: Hub,
        tasks: BackgroundTasks,
    ) -> None:
        self._scout = scout
        self._analysis = analysis
        self._games = games
        self._packs = packs
        self._rules = rules
        self._hub = hub
        self._tasks = tasks
        self._jobs: dict[tuple[AccountKey, int], _Job] = {}  # the oldest first

    async def prepare(self, actor: Actor, game: int) -> Run | int | PracticeProgress | None:
        """A run to begin, or the number of the same one unfinished, or how far the search has come.

        None if they made no such mistake.
        """
        if self._rules is None:
            raise Reason.NO_SUCH_KIND.refusal(kind=KIND)
        if not await self._games.has_seat(actor, game):
            raise Reason.NO_SUCH_GAME.refusal(game=game)
        now = await self._games.snapshot(actor, game)
        score = await self._games.read(actor, game, moves_of)
        if now.result is None:
            raise Refusal(Code.NOT_ALLOWED, tr("You can practise a game's mistakes once it is over."), "not-over")
        await self._analysis.require_fair(actor, *score)
        job = self._jobs.get((actor.key, game)) or self._begin(
            actor, game, partial(self._scout.search, actor.user.id, game, score, now.side)
        )
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(job.ended.wait(), _ANSWERED_WITHIN_S)
        if not job.ended.is_set():
            job.is_reported = True
            return job.progress
        if job.failure:
            raise job.failure
        if not (job.setup and (material := job.setup.material)):
            return None
        runs = await self._packs.runs(actor.user.id, KIND)
        return next((each.game for each in runs if each.digest == material.digest), None) or Run(self._rules, job.setup)

    def _begin(self, actor: Actor, game: int, search: Callable[[Callable[[int, int], None]], Awaitable[str]]) -> _Job:
        waiting = {key for key, each in self._jobs.items() if not each.ended.is_set()}
        if sum(asker == actor.key for asker, _ in waiting) >= MOST_WAITING:
            raise Reason.TOO_MANY_ANALYSES.refusal(most=MOST_WAITING)
        for key in [*self._jobs][:-_MOST_REMEMBERED]:
            if key not in waiting:
                del self._jobs[key]
        self._jobs[actor.key, game] = job = _Job(PracticeProgress(game, 0, 0))
        self._tasks.start(self._run(actor, job, search))
        return job

    async def _run(
        self, actor: Actor, job: _Job, search: Callable[[Callable[[int, int], None]], Awaitable[str]]
    ) -> None:
        game = job.progress.game

        def on_progress(done: int, total: int) -> None:
            job.progress = PracticeProgress(game, done, total)
            if job.is_reported:
                tell_asker(self._hub, actor.key, job.progress)

        job.failure = Reason.ENGINE_SILENT.refusal()  # unless it turns out otherwise
        try:
            with contextlib.suppress(Refusal, StorageError):
                job.setup = await actor.long_work.run(practice_from, game, await search(on_progress))
                job.failure = None
        finally:
            job.ended.set()
            if job.failure:
                del self._jobs[actor.key, game]
            if job.is_reported:
                size = len(job.setup.material.parts) if job.setup and job.setup.material else 0
                tell_asker(self._hub, actor.key, PracticeSought(game, size, job.failure))
