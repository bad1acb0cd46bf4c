"""The computer's choice of a move, at each of its levels."""

import math
import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

import chess
import chess.engine

from server.play.engines import Engines

MOST_PROCESSES = 2

_HUNG_AFTER_S = 5.0  # on top of its time to think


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


class Levels:
    def __init__(self, program: str | None, chance: Random, hung_after_s: float = _HUNG_AFTER_S) -> None:
        self._engines = Engines(program, MOST_PROCESSES, niceness=10)
        self._chance = chance
        self._hung_after_s = hung_after_s
        self.find, self.close = self._engines.find, self._engines.close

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
        return await self._engines.ask(user, partial(_think, board, level), level.seconds + self._hung_after_s, wanted)


async def _think(board: chess.Board, level: _Level, engine: chess.engine.UciProtocol) -> Choice:
    options = {skill.name: _within(skill, level.skill)} if (skill := engine.options.get("Skill Level")) else {}
    limit, began = chess.engine.Limit(time=level.seconds, depth=level.depth), time.monotonic()
    # A new game each time, or a weak level would profit from what a strong one has just worked out.
    move = (await engine.play(board, limit, game=object(), options=options)).move
    if not move or not board.is_legal(move):
        raise chess.engine.EngineError("it gave no legal move")
    return Choice(move, min(time.monotonic() - began, level.seconds))


def _within(option: chess.engine.Option, value: int) -> int:
    """Other engines have narrower ranges than Stockfish, and a value outside one is an error."""
    value = value if option.min is None else max(value, option.min)
    return value if option.max is None else min(value, option.max)
