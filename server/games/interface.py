"""What the server needs from a game.

A game's state follows from its origin and its steps alone. A command either raises `Refusal` and changes
nothing that a step depends on, or changes the state and names the step, which `replay` must turn into the very
same state.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import Any, ClassVar, Self

from server.games.refusal import Code, Refusal
from server.games.views import Result, View
from server.words import Words, tr

# A step that starts with this, such as an offer, is stored and replayed like any other, but not counted.
UNCOUNTED = "~"


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class Material:
    """Something bulky that many games start from, such as a pack of levels. It is stored once, by its content."""

    parts: Sequence[str]  # at least one, and each under 400,000 characters
    digest: str

    @classmethod
    def of(cls, parts: Sequence[str]) -> Self:
        digest = hashlib.sha256()
        for part in parts:
            digest.update(f"{len(part)}:{part}".encode())
        return cls(tuple(parts), digest.hexdigest())


Shelf = Mapping[str, Material]  # what this server offers for one kind of game, by name


@dataclass(frozen=True, slots=True)
class Supplies:
    """What a new game may draw on."""

    chance: Random
    shelf: Shelf
    solved: Container[str] = frozenset()  # the user's tasks, for a game with `packs`


@dataclass(frozen=True, slots=True)
class Setup:
    """Everything that a new game starts from, chance included."""

    title: str  # for lists of games
    facts: Mapping[str, Any]  # stored as JSON
    material: Material | None = None
    # In a game against the computer: the user's side, and the name of the other.
    side: int | None = None
    opponent: str | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """Something to ask before a game can begin. If `take_answer` refuses, it is asked again."""

    text: Words
    take_answer: Callable[[str], "Setup | Question"]


@dataclass(frozen=True, slots=True)
class Origin:
    facts: Mapping[str, Any]
    players: Sequence[str]
    started_ms: int
    material: Material | None = None
    rules_version: int | None = None  # as stored; None in a new game, which has the latest


@dataclass(frozen=True, slots=True)
class Best:
    """A player's score at some task. For each task and measure the lowest is kept."""

    task: str  # at most 191 characters
    measure: str
    title: str
    score: int


class Outcome(StrEnum):
    BEGUN = "begun"  # this and the next count nothing, but show that the exercise was reached
    RIGHT = "right"
    WRONG = "wrong"
    HINT = "hint"
    SKIPPED = "skipped"
    SOLVED = "solved"


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a step did at an exercise. These add up to a user's progress, until the exercise is first solved."""

    task: str
    outcome: Outcome
    tried: str = ""  # a few words for the teacher, with no line break


@dataclass(frozen=True, slots=True)
class Place:
    """Where a game stands in its pack."""

    pack: str
    material: Material
    begun: str | None  # the task of the exercise on the board, if the player has begun it
    is_long: bool = False  # so that one who has begun it would hate to begin it again


@dataclass(frozen=True, slots=True)
class PackRules:
    """For a game that is played from packs, which can be added and set as homework. Each part is one exercise.

    `start KIND PACK NUMBER` must begin at that exercise, and its setup must have the pack's name as `pack`.
    """

    task: Callable[[str], str | None]  # the same for the same exercise in any pack; None if it cannot be played
    picture: Callable[[str], Sequence[View]]  # for the teacher
    compose: Callable[[str, str], str] | None = None  # a part, from a position and its solution
    # Of a part, for an engine to check: a FEN, and moves in UCI of which the first is the solver's.
    solution: Callable[[str], tuple[str, Sequence[str]]] | None = None
    place: Callable[[Any], Place] | None = None  # of a game. With it, players go on in a pack that replaces theirs
    # Whether commands look only into the packs that they name. Of the other added ones, only `len(parts)` then works.
    reads_only_named: bool = False
    word_attempt: Callable[[str], Words] = str  # for the teacher, from the few words that were stored


@dataclass(slots=True)
class Answer:
    views: Sequence[View]
    step: str | None = None  # in its one canonical spelling, if the game changed
    bests: Sequence[Best] = ()  # stored with the step
    bye: bool = False
    attempts: Sequence[Attempt] = ()  # stored with the step


class Deferred(Refusal):
    """For a command to raise, with nothing changed, if it needs work that is too heavy for a thread.

    `job` is pickled and run in another process, while the game is free. Unless the game has moved on by then, `finish`
    gets it and the job's result, and answers in the command's place. Its step must hold all that `replay` needs.
    """

    def __init__(self, job: Callable[[], Any], finish: Callable[[Any, Any], Answer]) -> None:
        super().__init__(Code.BUSY, tr("That needs a long search."), "long-search")
        self.job = job
        self.finish = finish


@dataclass(frozen=True, slots=True)
class Manual:
    """What `help` says of a command or a game."""

    usage: str
    summary: Words
    details: Words = ""  # a sentence is wrapped to fit the screen, and plain text keeps its lines

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]


@dataclass(frozen=True, slots=True)
class GameCommand:
    """A command that works on the game in front. `run` gets that game and the rest of the line."""

    manual: Manual
    run: Callable[[Any, str], Answer]
    changes: bool = False  # if so, it is refused once the game is over
    slow: bool = False  # it can take many milliseconds, however short its line and its game


@dataclass(frozen=True, slots=True)
class ShelfCommand:
    """A command that needs no game in front. `run` gets the shelf, the user's bests and the rest of the line."""

    manual: Manual
    run: Callable[[Shelf, Sequence[Best], str], Sequence[View]]


def by_name(*commands: GameCommand) -> Mapping[str, GameCommand]:
    return {command.manual.name: command for command in commands}


class Game(ABC):
    __slots__ = ("result",)

    kind: ClassVar[str]
    # Raise this when a stored step would come to mean something else, and replay older games by their origin's.
    rules_version: ClassVar[int] = 1
    manual: ClassVar[Manual]
    page: ClassVar[str] = ""  # the kind whose page shows it in a browser, if it has none of its own
    commands: ClassVar[Mapping[str, GameCommand]] = {}
    shelf_commands: ClassVar[Sequence[ShelfCommand]] = ()
    packs: ClassVar[PackRules | None] = None
    # Gets any line that is no command of any game, while this one is in front and running.
    fallback: ClassVar[GameCommand | None] = None
    # What a terminal's arrow keys type, in the order up, down, right, left, in a line that `shorthand` then takes.
    arrow_keys: ClassVar[str] = ""
    # The `Match` that a challenge to this kind of game begins, if it has one.
    for_two: ClassVar["type[Game] | None"] = None
    # Only staff begin one, and can show it to others, who get `on_show` in its place.
    has_audience: ClassVar[bool] = False

    result: Result | None

    @abstractmethod
    def __init__(self, origin: Origin) -> None: ...

    @classmethod
    def begin(cls, origin: Origin) -> "Game":
        """The game before its first step. A kind with several forms chooses one here."""
        return cls(origin)

    @classmethod
    @abstractmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup | Question:
        """Read what follows `start`."""

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        """The command for a whole line with no command word, such as `e2e4`. It beats the server's commands."""
        return None

    @abstractmethod
    def replay(self, step: str) -> None:
        """Apply a stored step, through the same rules as live play."""

    def retell(self, step: str) -> Sequence[View]:
        """Replay a step that those who follow the game have yet to hear of, and say what to show them."""
        self.replay(step)
        return self.board()

    def on_show(self) -> "Game":
        """All of it that an audience may know."""
        raise NotImplementedError

    @abstractmethod
    def end(self) -> Answer:
        """Stop early, and set `result`."""

    @abstractmethod
    def board(self) -> Sequence[View]: ...

    @abstractmethod
    def history(self) -> Sequence[View]: ...

    @abstractmethod
    def status(self) -> Sequence[View]: ...
