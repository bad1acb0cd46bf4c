"""Whoever a handler is serving: a connection, a page, or one request to a route."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Sequence
from typing import Protocol

from msgspec import Struct

from server.games.interface import Game
from server.games.views import View
from server.play.events import Event, GameRef
from server.play.games import Snapshot
from server.play.live.game import Committed
from server.play.people.actor import Actor
from server.protocol.messages import R, Request
from server.words import ENGLISH, Language


class Replaced(Struct):
    """A game's pack has changed, so another game goes on in it."""

    game: int
    pack: str
    solved: int
    total: int


class InFront(Struct):
    """The reply to whatever brings a game to the front."""

    snapshot: Snapshot
    left_running: int | None = None  # the game that was in front, if its clock goes on
    is_new: bool = False
    replaces: Replaced | None = None


class GameBegins(Event, frozen=True):
    """For one caller, whose front it has taken. Without `shown`, the reply shows the game."""

    game: GameRef
    shown: InFront | None = None


class Dispatch(Protocol):
    def __call__(self, caller: "Caller", request: Request[R], /) -> Awaitable[R]: ...


class Caller(ABC):
    __slots__ = ("_dispatch", "actor")

    actor: Actor  # from login on
    language: Language = ENGLISH  # a route has its answer worded elsewhere
    arrived_ms: int | None = None  # of the request, if it has waited before it was read

    def __init__(self, dispatch: Dispatch) -> None:
        self._dispatch = dispatch

    def call(self, request: Request[R]) -> Awaitable[R]:
        """Raises `Refusal`, or `StorageError`."""
        return self._dispatch(self, request)

    @property
    @abstractmethod
    def game(self) -> Committed | None:
        """The one in front."""

    @property
    def is_on_the_clock(self) -> bool:
        """A player in a clocked game that is neither over nor paused, whether or not a clock runs yet."""
        game = self.game
        if game is None or game.match is None:
            return False
        return game.match.on_the_clock and self.actor.sides.get(game.number) is not None

    @staticmethod
    def view(game: Game) -> Sequence[View]:
        """What it is shown of a game."""
        return game.board()

    @abstractmethod
    async def bring_to_front(self, game: int) -> InFront:
        """Reply before any other wait, or hold notifications first: a step's event could overtake the reply."""

    @abstractmethod
    def leave_front(self) -> None: ...

    def hold_notifications(self) -> None:  # noqa: B027 (a route hears nothing)
        """Those from now on come after the reply."""

    def tell(self, event: Event) -> None:  # noqa: B027
        """An event for this caller alone."""
