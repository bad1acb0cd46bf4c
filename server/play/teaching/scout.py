"""Going through a game for the mistakes that make good puzzles.

It has one process, and one of an engine if there is any, both at the lowest priority. Those who ask take turns at them,
a few moves at a time. What it finds is JSON, which its callers only keep and hand back.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

import chess
import chess.engine
import msgspec

from infra.fair_share import FairShare, Share
from infra.long_work import LongWork
from infra.priority import LOWEST
from infra.yielding import FAILURES, YieldingProcesses
from server.games.interface import Setup
from server.games.puzzle.game import PuzzleGame
from server.games.puzzle.mistakes import Mistake, is_upheld, is_upheld_by_engine, propose, repeats, selection, turns_of
from server.games.refusal import Refusal
from server.play.analysis import Analysis
from server.play.engines import BUILT_IN, Engines
from server.play.fair_play import FairPlay
from server.play.reasons import Reason
from server.store.paging import batched

T = TypeVar("T")

log = logging.getLogger(__name__)

KIND = PuzzleGame.kind
NOTHING = "[]"
MOST_TO_PRACTISE = 20

_TURNS_A_JOB = 8
_STARVED_AFTER_S, _HUNG_AFTER_S = 3.0, 20.0
_ENGINES_LIMIT = chess.engine.Limit(depth=12, nodes=400_000)
_ENGINE_HUNG_AFTER_S = 5.0
_WITHOUT_ENGINE_FOR_S = 60.0  # after it has failed, or starved
_ENGINE_IDLE_S = 60.0
_MATE_CP = 10_000
_ATTEMPTS = 2


class Scout:
    def __init__(self, program: str | None, analysis: Analysis, fair_play: FairPlay, long_work: LongWork) -> None:
        self._analysis = analysis
        self._fair_play = fair_play
        self._long_work = long_work
        self._processes = YieldingProcesses(1, _STARVED_AFTER_S, _HUNG_AFTER_S)
        self._turns = FairShare(1)
        self._engines = Engines(program, processes=1, niceness=LOWEST)
        self._no_engine_until = float("inf") if program == BUILT_IN else 0.0
        self._retiring: asyncio.TimerHandle | None = None

    async def search(
        self,
        asker: str,
        game: int,
        score: tuple[chess.Board, list[str]],
        side: int | None,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> str:
        """Through the moves of one side, or with None of both. It refuses if its processes keep failing."""
        thread = Share(self._long_work, asker)
        judged = await self._analysis.stored(game, *score, thread) or ()
        turns = await thread.run(turns_of, *score, side, frozenset(each.ply for each in judged if not each.judgement))
        found: list[Mistake] = []
        done = 0
        for some in batched(turns, _TURNS_A_JOB):
            on_progress(done, len(turns))
            for each in await self._run(asker, partial(propose, some)):
                if not repeats(each, found) and (each.is_proved or await self._is_upheld(asker, each)):
                    found.append(each)
            done += len(some)
        return msgspec.json.encode(found).decode()

    async def pack(self, findings: Iterable[Sequence[str]], most: int, solvers: Iterable[str]) -> list[str]:
        """The parts of one, from what was found in each player's games.

        A position that now stands in a game of one of the `solvers` is left out, since its answer would help them.
        """
        is_in_play = await self._fair_play.in_play_for(solvers)

        def parts() -> list[str]:
            players = [[each for found in own for each in _read(found)] for own in findings]
            fair = [[each for each in own if not is_in_play(each.turn.board())] for own in players]
            return [each.puzzle().part for each in selection(fair, most)]

        return await self._long_work.run(Scout, parts)

    def close(self) -> None:
        self._processes.close()
        self._engines.close()

    async def _is_upheld(self, asker: str, mistake: Mistake) -> bool:
        if time.monotonic() > self._no_engine_until and await asyncio.to_thread(self._engines.installed) is not None:
            with contextlib.suppress(Refusal):
                return bool(await self._ask_engine(asker, mistake))
            self._no_engine_until = time.monotonic() + _WITHOUT_ENGINE_FOR_S
        return await self._run(asker, partial(is_upheld, mistake))

    async def _ask_engine(self, asker: str, mistake: Mistake) -> bool | None:
        """It is needed once a week or so, and so gives its memory back in between."""
        try:
            return await self._engines.ask(asker, partial(_engine_upholds, mistake), _ENGINE_HUNG_AFTER_S)
        finally:
            if self._retiring:
                self._retiring.cancel()
            self._retiring = asyncio.get_running_loop().call_later(_ENGINE_IDLE_S, self._engines.close)

    async def _run(self, asker: str, job: Callable[[], T]) -> T:
        async with self._turns.place(asker):
            for _ in range(_ATTEMPTS):
                try:
                    return (await self._processes.run(asker, job))[0]
                except FAILURES as error:
                    log.warning("the search for mistakes failed, and is replaced: %r", error)
        raise Reason.ENGINE_SILENT.refusal()


def practice_from(game: int, found: str) -> Setup | None:
    """A run of puzzles through one player's mistakes in that game, unless they made none."""
    if not (mistakes := selection([_read(found)], MOST_TO_PRACTISE)):
        return None
    blunders = [each.turn.board().san(chess.Move.from_uci(each.turn.played)) for each in mistakes]
    return PuzzleGame.practice(game, [each.puzzle() for each in mistakes], blunders)


def _read(found: str) -> list[Mistake]:
    return msgspec.json.decode(found, type=list[Mistake])


async def _engine_upholds(mistake: Mistake, engine: chess.engine.UciProtocol) -> bool:
    # As a new game, so that its answer does not depend on what it was asked before.
    lines = await engine.analyse(mistake.turn.board(), _ENGINES_LIMIT, multipv=2, game=object())
    if len(lines) < 2 or not all(each.get("pv") and "score" in each for each in lines):
        raise chess.engine.EngineError("it did not give its two best moves")
    best, second = (each["score"].relative.score(mate_score=_MATE_CP) for each in lines[:2])
    return is_upheld_by_engine(mistake, lines[0]["pv"][0].uci(), best, second)
