"""A second copy of a game, for those who only look, so that no reader holds the lock that a move waits for."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import TypeVar

from infra.locks import FairLock
from server.games.interface import Game
from server.play.live.replay import Runner

T = TypeVar("T")

_MOST_BEHIND = 16  # steps. Past that nobody is looking, and the copy's memory is freed


class ReadingCopy:
    """It is made at the first look, and each later one first replays the steps that were committed since."""

    __slots__ = ("_game", "_unseen", "lock")

    def __init__(self) -> None:
        self.lock = FairLock()
        self._game: Game | None = None
        self._unseen: list[str] = []

    @property
    def is_made(self) -> bool:
        return self._game is not None

    def make(self, committed: Game) -> None:
        self._game, self._unseen = deepcopy(committed), []

    def add(self, step: str) -> None:
        self._unseen.append(step)
        if len(self._unseen) > _MOST_BEHIND:
            self._game, self._unseen = None, []

    async def look(self, runner: Runner, view: Callable[[Game], T]) -> T:
        """At the game as it stands when this is called. Hold `lock`."""
        assert self._game is not None
        steps, self._unseen = self._unseen, []
        return await runner.run(_advance_and_look, self._game, steps, view)


def _advance_and_look(game: Game, steps: Sequence[str], view: Callable[[Game], T]) -> T:
    for step in steps:
        game.replay(step)
    return view(game)
