"""A look back at a chess game with an engine.

It has one process of its own, at the lowest priority, so it never delays the computer's move. Ids take turns at it,
one position at a time.
"""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

import chess
import chess.engine
import msgspec

from infra.fair_share import FairShare
from infra.priority import LOWEST
from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.chess.base import ChessBase
from server.games.chess.judgement import Evaluation, JudgedMove, judge, pgn_notes, without_a_move
from server.games.interface import Game
from server.games.refusal import Refusal
from server.play.engines import Engines
from server.play.events import Event
from server.play.fair_play import FairPlay
from server.play.games import Games
from server.play.hub import Hub
from server.play.live.replay import Runner
from server.play.people.actor import Actor
from server.play.people.presence import Login
from server.play.reasons import Reason
from server.store.analyses import AnalysisDao
from server.store.users import AccountKey

# `JudgedMove` is passed on, since the edge knows no chess.
__all__ = ["Analysis", "AnalysisDone", "AnalysisFailed", "AnalysisProgress", "JudgedMove", "moves_of", "tell_asker"]

DEPTH = 12
LONGEST_GAME = 600  # half-moves
MOST_WAITING = 5  # games, for one id

_HUNG_AFTER_S = 120.0  # at the lowest priority, on a busy machine
_PROGRESS_EVERY_S = 0.5
_REQUESTS_APART_S = 0.02  # each replays a game, and a class asks all at once


class AnalysisProgress(Event, frozen=True):
    game: int
    done: int  # positions
    total: int


class AnalysisDone(Event, frozen=True):
    game: int
    moves: Sequence[JudgedMove]


class AnalysisFailed(Event, frozen=True):
    game: int
    why: Refusal


class _Stored(NamedTuple):
    moves: list[str]  # a solo game may have gone on since
    evaluations: list[Evaluation]


@dataclass
class _Job:
    game: int
    first: chess.Board
    stored: _Stored  # as far as it has come
    askers: set[AccountKey]

    @property
    def progress(self) -> AnalysisProgress:
        return AnalysisProgress(self.game, len(self.stored.evaluations), len(self.stored.moves) + 1)


class Analysis:
    def __init__(
        self,
        dao: AnalysisDao,
        fair_play: FairPlay,
        program: str | None,
        games: Games,
        hub: Hub,
        tasks: BackgroundTasks,
    ) -> None:
        self._dao = dao
        self._fair_play = fair_play
        self._engines = Engines(program, processes=1, niceness=LOWEST)
        self._requests = FairShare(1)
        self._games = games
        self._hub = hub
        self._tasks = tasks
        self._jobs: dict[int, _Job] = {}  # by game

    async def analyse(self, actor: Actor, game: int) -> AnalysisDone | AnalysisProgress:
        """What is stored, or else how far it has come. The id then hears of its progress and its end."""
        first, moves, judged = await self._moves_and_judgements(actor, game)
        if judged is not None:
            return AnalysisDone(game, judged)
        job = self._jobs.get(game)
        if job is None or job.stored.moves != moves:
            self._engines.find()
            if sum(actor.key in each.askers for each in self._jobs.values() if each is not job) >= MOST_WAITING:
                raise Reason.TOO_MANY_ANALYSES.refusal(most=MOST_WAITING)
            self._jobs[game] = job = _Job(game, first, _Stored(moves, []), set())
            self._tasks.start(self._run(job, actor))
        job.askers.add(actor.key)
        return job.progress

    async def annotated_pgn(self, actor: Actor, game: int) -> list[str]:
        """Its lines."""
        if (judged := (await self._moves_and_judgements(actor, game))[2]) is None:
            raise Reason.NOT_ANALYSED.refusal(game=game)
        return await self._games.read(actor, game, lambda state: cast(ChessBase, state).pgn_lines(pgn_notes(judged)))

    async def judge_line(self, actor: Actor, fen: str, moves: Sequence[str]) -> list[JudgedMove]:
        """A few moves that belong to no game, such as a puzzle's solution. Nothing is stored."""
        first = chess.Board(fen)
        first.chess960 = first.has_chess960_castling_rights()
        await self.require_fair(actor, first, moves)
        board, evaluations = first.copy(), []
        for move in (*moves, None):
            search = partial(_search, board.copy(stack=False))
            evaluation = without_a_move(board) or await self._engines.ask(actor.user.id, search, _HUNG_AFTER_S)
            assert evaluation
            evaluations.append(evaluation)
            if move:
                board.push_uci(move)
        return await actor.long_work.run(judge, first, moves, evaluations)

    async def stored(self, game: int, first: chess.Board, moves: list[str], runner: Runner) -> list[JudgedMove] | None:
        """For a service. None unless these very moves have been analysed."""
        body = await self._dao.find(game)
        stored = msgspec.json.decode(body, type=_Stored) if body else None
        return await runner.run(judge, first, *stored) if stored and stored.moves == moves else None

    async def require_fair(self, actor: Actor, first: chess.Board, moves: Sequence[str]) -> None:
        await self._fair_play.allow_engine(actor.user.id, first, moves)
        for visit in self._games.visits(actor.user.id):  # at the board any clock counts, even before the first move
            if visit.side is not None and visit.game.match and visit.game.match.on_the_clock:
                raise Reason.ON_THE_CLOCK.refusal(game=visit.game.number)

    def close(self) -> None:
        self._engines.close()

    async def _moves_and_judgements(
        self, actor: Actor, game: int
    ) -> tuple[chess.Board, list[str], list[JudgedMove] | None]:
        async with self._requests.place(actor.user.id):
            await asyncio.sleep(_REQUESTS_APART_S)
        first, moves = await self._games.read(actor, game, moves_of)
        await self.require_fair(actor, first, moves)
        return first, moves, await self.stored(game, first, moves, actor.long_work)

    async def _run(self, job: _Job, actor: Actor) -> None:
        try:
            if await self._evaluate(job, actor.user.id):
                with contextlib.suppress(StorageError):  # it is shown all the same, and worked out again next time
                    await self._dao.put(job.game, msgspec.json.encode(job.stored).decode())
                self._tell(job, AnalysisDone(job.game, await actor.long_work.run(judge, job.first, *job.stored)))
        except Refusal as refusal:
            self._tell(job, AnalysisFailed(job.game, refusal))
        finally:
            if self._jobs.get(job.game) is job:
                del self._jobs[job.game]

    async def _evaluate(self, job: _Job, user_id: str) -> bool:
        """False if a later request for the game has taken its place."""
        board, told_at = job.first.copy(), time.monotonic()
        for move in (*job.stored.moves, None):
            evaluation = without_a_move(board) or await self._engines.ask(
                user_id, partial(_search, board), _HUNG_AFTER_S, lambda: self._jobs.get(job.game) is job
            )
            if evaluation is None:
                return False
            job.stored.evaluations.append(evaluation)
            if move:
                board.push_uci(move)
                board.clear_stack()
                if time.monotonic() > told_at + _PROGRESS_EVERY_S:
                    told_at = time.monotonic()
                    self._tell(job, job.progress)
        return True

    def _tell(self, job: _Job, event: Event) -> None:
        for key in job.askers:
            tell_asker(self._hub, key, event)


def tell_asker(hub: Hub, key: AccountKey, event: Event) -> None:
    """Only the account that asked. Its id may have passed to someone else meanwhile."""
    for login in hub.subscriptions(key.user_id):
        if isinstance(login, Login) and login.owner.key == key and login.sink:
            login.sink.hear(event)


def moves_of(game: Game) -> tuple[chess.Board, list[str]]:
    if not isinstance(game, ChessBase) or type((score := game.score_so_far())[0]) is not chess.Board:
        raise Reason.NOT_FOR_AN_ENGINE.refusal()
    if not game.may_be_studied:
        raise Reason.STILL_BEING_PLAYED.refusal()
    if len(score[1]) > LONGEST_GAME:
        raise Reason.TOO_LONG_TO_ANALYSE.refusal(most=LONGEST_GAME)
    return score


async def _search(board: chess.Board, engine: chess.engine.UciProtocol) -> Evaluation:
    found = await engine.play(board, chess.engine.Limit(depth=DEPTH), info=chess.engine.INFO_SCORE)
    if not (found.move and board.is_legal(found.move) and (score := found.info.get("score"))):
        raise chess.engine.EngineError("it gave no legal move, or no score")
    return Evaluation(score.white().score(), score.white().mate(), found.move.uci())
