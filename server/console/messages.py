"""What the console sends. Each transport encodes these in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from msgspec import Struct

from server.games.refusal import Refusal
from server.games.views import Text, View
from server.play.events import GameRef


class Reply(Struct):
    """The one answer to a line: a refusal, a question, or else done."""

    views: Sequence[View] = ()
    front: GameRef | None = None  # as the views show it; None for the game in front as it now stands
    bye: bool = False
    refusal: Refusal | None = None
    question: str | None = None  # with a refusal, the question that is still open
    secret: bool = False  # the answer to that question must not be shown or kept
    encoded: bytes | None = None  # by its connection, if that has been done ahead


@dataclass(slots=True)
class Notification:
    """Something that the user did not ask for: an event, in the protocol's word."""

    name: str
    views: Sequence[View]
    front: GameRef | None = None
    bye: bool = False  # the connection is to be closed after it
    # One for 500 spectators is encoded once. The keys are the transports' own.
    encoded: dict[object, bytes] = field(default_factory=dict, compare=False)


class Connection(Protocol):
    """A transport's side of a session. No call waits."""

    def encode(self, reply: Reply) -> bytes:
        """It changes nothing, and may be called on a worker."""

    def send_reply(self, reply: Reply) -> None: ...

    def send_notification(self, notification: Notification) -> None: ...


SHUTDOWN = Notification("shutdown", [Text("The server is stopping. Your games are kept.")])
SLEPT = Notification("shutdown", [Text("The server has been asleep. Connect again: your games are kept.")])


def farewell() -> Reply:
    return Reply([Text("Goodbye. Your games are kept.")], bye=True)
