"""How one of the server's own commands is declared: its topic in `help`, its manual, and what runs it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.interface import Manual
from server.play.events import Stepped


class Command(NamedTuple):
    """`run` gets the rest of the line as it was typed, without its guard."""

    topic: Topic
    manual: Manual
    run: Callable[[LineSession, str], Awaitable[Reply | Stepped]]
    for_staff: bool = False

    @property
    def is_restricted(self) -> bool:
        return self.for_staff or self.topic.for_staff
