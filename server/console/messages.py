"""What the console sends. Each transport encodes these in its own way."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from server.games.refusal import Refusal
from server.games.views import Text, View
from server.play.events import GameRef
from server.protocol.session import Notification
from server.words import tr


class Reply(Struct):
    """The one answer to a line: a refusal, a question, or else done."""

    views: Sequence[View] = ()
    front: GameRef | None = None  # as the views show it; None for the game in front as it now stands
    bye: bool = False
    refusal: Refusal | None = None
    question: str | None = None  # with a refusal, the question that is still open
    secret: bool = False  # the answer to that question must not be shown or kept


class WordedEvent(Struct):
    name: str
    views: Sequence[View]
    front: GameRef | None = None
    bye: bool = False  # the connection is to be closed after it


class Connection(Protocol):
    """A transport's side of a session. No call waits."""

    def send_reply(self, reply: Reply) -> None: ...

    def send_notification(self, notification: Notification) -> None: ...


def farewell() -> Reply:
    return Reply([Text(tr("Goodbye. Your games are kept."))], bye=True)
