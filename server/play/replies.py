"""What the server says, as values. Each adapter spells them in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from server.games.refusal import Refusal
from server.games.views import Text, View


@dataclass(slots=True)
class Place:
    """A game, and how many of its steps are stored."""

    kind: str
    game: int
    step: int


@dataclass(slots=True)
class Reply:
    """The one answer to a line: a refusal, a question, or else done."""

    views: Sequence[View] = ()
    bye: bool = False
    refusal: Refusal | None = None
    question: str | None = None  # with a refusal, the question that is still open
    secret: bool = False  # the answer to that question must not be shown or kept
    front: Place | None = None


@dataclass(slots=True)
class Event:
    """Something that the user did not ask for."""

    name: str
    views: Sequence[View]
    place: Place | None = None
    bye: bool = False  # the connection is to be closed after it
    # An event for 500 spectators is spelled once. The keys are the adapters' own.
    spelled: dict[object, bytes] = field(default_factory=dict, compare=False)


SHUTDOWN = Event("shutdown", [Text("The server is stopping. Your games are kept.")])
