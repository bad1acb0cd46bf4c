"""What the server needs from a game.

A game's state follows from its origin and its steps alone. A command either raises `Refusal` and changes
nothing, or changes the state and names the step, which `replay` must turn into the very same state.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

from server.games.views import Result, View


@dataclass(frozen=True, slots=True)
class Setup:
    """Everything that a new game starts from, chance included."""

    title: str  # for lists of games
    facts: Mapping[str, Any]  # stored as JSON


@dataclass(frozen=True, slots=True)
class Origin:
    facts: Mapping[str, Any]
    players: Sequence[str]
    started_ms: int


@dataclass(slots=True)
class Answer:
    views: Sequence[View]
    step: str | None = None  # in its one canonical spelling, if the game changed


@dataclass(frozen=True, slots=True)
class Manual:
    """What `help` says of a command or a game."""

    usage: str
    summary: str
    details: str = ""

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]


@dataclass(frozen=True, slots=True)
class GameCommand:
    """A command that works on the game in front. `run` gets that game and the rest of the line."""

    manual: Manual
    run: Callable[[Any, str], Answer]
    changes: bool = False  # if so, it is refused once the game is over


def by_name(*commands: GameCommand) -> Mapping[str, GameCommand]:
    return {command.manual.name: command for command in commands}


class Game(ABC):
    __slots__ = ("result",)

    kind: ClassVar[str]
    # Raise this when a stored step would come to mean something else, and keep replaying the older games.
    rules_version: ClassVar[int] = 1
    manual: ClassVar[Manual]
    commands: ClassVar[Mapping[str, GameCommand]] = {}

    result: Result | None

    @abstractmethod
    def __init__(self, origin: Origin) -> None: ...

    @classmethod
    @abstractmethod
    def prepare(cls, arguments: str, chance: Random) -> Setup:
        """Read what follows `start`."""

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        """The command for a whole line that needs no command word, such as `e2e4`."""
        return None

    @abstractmethod
    def replay(self, step: str) -> None:
        """Apply a stored step, through the same rules as live play."""

    @abstractmethod
    def end(self) -> Answer:
        """Stop early, and set `result`."""

    @abstractmethod
    def board(self) -> Sequence[View]: ...

    @abstractmethod
    def history(self) -> Sequence[View]: ...

    @abstractmethod
    def status(self) -> Sequence[View]: ...
