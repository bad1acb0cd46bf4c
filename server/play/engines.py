"""A few UCI engine processes that serve all games."""

import asyncio
import contextlib
import logging
import math
import os
import shutil
import time
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import chess
import chess.engine

from infra.cores import leave_the_core
from infra.fair_share import FairShare
from server.play.denials import Denial, Why

log = logging.getLogger(__name__)

SEARCH_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
MOST_PROCESSES = 2
_HUNG_AFTER_S = 5.0  # on top of its time to think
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
    move: chess.Move
    thought_s: float  # without any wait for an engine


class _Process(NamedTuple):
    transport: asyncio.SubprocessTransport
    engine: chess.engine.UciProtocol


class Engines:
    def __init__(self, program: str | None, chance: Random, hung_after_s: float = _HUNG_AFTER_S) -> None:
        self._program = program or "stockfish"
        self._chance = chance
        self._hung_after_s = hung_after_s
        self._places = FairShare(MOST_PROCESSES)
        self._idle: list[_Process] = []

    def find(self) -> str:
        """Looked up each time, so that installing one needs no restart."""
        if path := shutil.which(self._program, path=SEARCH_PATH):
            return path
        raise Denial(Why.NO_ENGINE)

    async def choose(
        self,
        board: chess.Board,
        level_number: int,
        user: str = "",
        wanted: Callable[[], bool] = lambda: True,
        most_s: float = math.inf,
    ) -> Choice | None:
        """Users take turns. None if the move is no longer `wanted` when its turn comes."""
        level = _LEVELS[level_number]
        if self._chance.random() < level.careless:
            return Choice(self._chance.choice(list(board.legal_moves)), 0)
        level = level._replace(seconds=min(level.seconds, most_s))
        async with self._places.place(user):
            if not wanted():
                return None
            # An idle process may have died long ago, and that says nothing about the next.
            for _ in range(_ATTEMPTS + len(self._idle)):
                try:
                    async with asyncio.timeout(level.seconds + self._hung_after_s):
                        return await self._ask(board, level)
                except (chess.engine.EngineError, OSError, TimeoutError) as error:
                    log.warning("the chess engine failed, and is replaced: %r", error)
        raise Denial(Why.ENGINE_SILENT)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.close()

    async def _ask(self, board: chess.Board, level: _Level) -> Choice:
        is_new = not self._idle
        transport, engine = process = await self._start() if is_new else self._idle.pop()
        try:
            if is_new:
                await engine.initialize()
            options = {skill.name: _within(skill, level.skill)} if (skill := engine.options.get("Skill Level")) else {}
            limit = chess.engine.Limit(time=level.seconds, depth=level.depth)
            began = time.monotonic()
            # A new game each time, or a weak level would profit from what a strong one has just worked out.
            move = (await engine.play(board, limit, game=object(), options=options)).move
            if not move or not board.is_legal(move):
                raise chess.engine.EngineError("it gave no legal move")
        except BaseException:
            transport.close()  # which kills it
            raise
        self._idle.append(process)
        return Choice(move, min(time.monotonic() - began, level.seconds))

    async def _start(self) -> _Process:
        leave_the_core()
        process = _Process(*await chess.engine.UciProtocol.popen(self.find()))
        with contextlib.suppress(AttributeError, OSError):  # people's moves come first, where the system allows
            os.setpriority(os.PRIO_PROCESS, process.transport.get_pid(), 10)
        return process


def _within(option: chess.engine.Option, value: int) -> int:
    """Other engines have narrower ranges than Stockfish, and a value outside one is an error."""
    value = value if option.min is None else max(value, option.min)
    return value if option.max is None else min(value, option.max)
