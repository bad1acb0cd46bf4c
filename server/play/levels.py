"""The computer's choice of a move, at each of its levels: by a UCI engine, or else by our own search."""

import asyncio
import logging
import math
import os
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

import chess
import chess.engine

from infra.fair_share import FairShare
from infra.yielding import FAILURES, YieldingProcesses
from server.games.match.match import Search
from server.play.engines import BUILT_IN, Engines
from server.play.reasons import Reason

log = logging.getLogger(__name__)

MOST_PROCESSES = 2  # of an engine

_SEARCHES_AT_ONCE = min(max((os.cpu_count() or 1) - 1, 1), 4)  # one core is left for the moves
_HUNG_AFTER_S = 5.0  # on top of its time to think
_REPLY_WITHIN_S = 1.2  # what our searches aim at, however many wait. The rest of two seconds is for all else
_SHORTEST_SEARCH_S = 0.012
_MOST_SLOWNESS = 5.0
_RECOVERY = 0.9  # of the slowness, with each search that is on time
_LEAST_THOUGHT_S = 0.001  # a move with no time of its own would be charged its wait
_STARVED_AFTER_S = 0.5  # that a search has waited for a core
_ATTEMPTS = 2


class _Level(NamedTuple):
    skill: int  # Stockfish's own scale, 0 to 20
    depth: int
    seconds: float
    careless: float = 0.0  # the share of moves chosen blindly: an engine's weakest setting still beats beginners


_LEVELS = {
    1: _Level(0, 1, 0.05, careless=0.5),
    2: _Level(0, 2, 0.05, careless=0.15),
    3: _Level(2, 4, 0.1),
    4: _Level(5, 6, 0.15),
    5: _Level(8, 8, 0.2),
    6: _Level(12, 10, 0.3),
    7: _Level(16, 14, 0.5),
    8: _Level(20, 22, 1.0),
}


class Choice(NamedTuple):
    move: str  # in UCI
    thought_s: float  # without any wait for an engine or a process


class Levels:
    def __init__(self, program: str | None, chance: Random, hung_after_s: float = _HUNG_AFTER_S) -> None:
        self._engines = Engines(program, MOST_PROCESSES, niceness=10)
        self._may_use_an_engine = program != BUILT_IN
        self._searches = _Searches(hung_after_s)
        self._chance = chance
        self._hung_after_s = hung_after_s

    async def choose(
        self,
        board: chess.Board | None,
        search: Search,
        level_number: int,
        user: str = "",
        wanted: Callable[[], bool] = lambda: True,
        most_s: float = math.inf,
    ) -> Choice | None:
        """Users take turns. None if the move is no longer `wanted` when its turn comes.

        `board` is None in a game that no UCI engine plays.
        """
        if board is None or not self._may_use_an_engine or await asyncio.to_thread(self._engines.installed) is None:
            think = partial(search, level_number, self._chance.getrandbits(64))
            return await self._searches.run(user, think, wanted, most_s)
        level = _LEVELS[level_number]
        if self._chance.random() < level.careless:
            return Choice(self._chance.choice(list(board.legal_moves)).uci(), _LEAST_THOUGHT_S)
        level = level._replace(seconds=min(level.seconds, most_s))
        return await self._engines.ask(user, partial(_think, board, level), level.seconds + self._hung_after_s, wanted)

    def close(self) -> None:
        self._engines.close()
        self._searches.close()


class _Searches:
    """Our own, in processes that do nothing else. The more users wait, the shorter each search is."""

    def __init__(self, hung_after_s: float) -> None:
        self._processes = YieldingProcesses(_SEARCHES_AT_ONCE, _STARVED_AFTER_S, hung_after_s)
        self._turns = FairShare(_SEARCHES_AT_ONCE)
        self._unanswered: Counter[str] = Counter()  # by user
        self._slowness = 1.0  # of this machine, lately

    async def run(
        self, user: str, think: Callable[[float], str], wanted: Callable[[], bool], most_s: float
    ) -> Choice | None:
        due = time.monotonic() + _REPLY_WITHIN_S
        self._unanswered[user] += 1
        try:
            async with self._turns.place(user):
                for _ in range(_ATTEMPTS):
                    if not wanted():
                        return None
                    try:
                        return await self._search(user, think, min(most_s, self._share_of_the_time_until(due)))
                    except FAILURES as error:
                        log.warning("the computer's search failed, and is replaced: %r", error)
            raise Reason.ENGINE_SILENT.refusal()
        finally:
            self._unanswered -= Counter([user])

    def close(self) -> None:
        self._processes.close()

    async def _search(self, user: str, think: Callable[[float], str], seconds: float) -> Choice:
        """A search has no clock, and counts positions. If those took longer than asked, the next is asked for fewer."""
        asked_s, began = seconds / self._slowness, time.monotonic()
        move, thought_s = await self._processes.run(user, partial(think, asked_s))
        slowness = (time.monotonic() - began) / max(asked_s, _SHORTEST_SEARCH_S)
        self._slowness = min(max(slowness, _RECOVERY * self._slowness, 1), _MOST_SLOWNESS)
        return Choice(move, max(min(thought_s, seconds), _LEAST_THOUGHT_S))

    def _share_of_the_time_until(self, due: float) -> float:
        rounds = math.ceil(len(self._unanswered) / _SEARCHES_AT_ONCE)
        return max((due - time.monotonic()) / rounds, _SHORTEST_SEARCH_S)


async def _think(board: chess.Board, level: _Level, engine: chess.engine.UciProtocol) -> Choice:
    options = {skill.name: _within(skill, level.skill)} if (skill := engine.options.get("Skill Level")) else {}
    limit, began = chess.engine.Limit(time=level.seconds, depth=level.depth), time.monotonic()
    # A new game each time, or a weak level would profit from what a strong one has just worked out.
    move = (await engine.play(board, limit, game=object(), options=options)).move
    if not move or not board.is_legal(move):
        raise chess.engine.EngineError("it gave no legal move")
    return Choice(move.uci(), max(min(time.monotonic() - began, level.seconds), _LEAST_THOUGHT_S))


def _within(option: chess.engine.Option, value: int) -> int:
    """Other engines have narrower ranges than Stockfish, and a value outside one is an error."""
    value = value if option.min is None else max(value, option.min)
    return value if option.max is None else min(value, option.max)
