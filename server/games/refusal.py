"""A user's request that is turned down, with nothing changed."""

from enum import StrEnum

from server.words import Sentence, Words, joined


class Code(StrEnum):
    UNKNOWN_COMMAND = "unknown-command"
    BAD_ARGUMENT = "bad-argument"
    BAD_ID = "bad-id"
    BAD_PASSWORD = "bad-password"
    NO_GAME = "no-game"
    GAME_RUNNING = "game-running"
    ILLEGAL_MOVE = "illegal-move"
    NOT_YOUR_TURN = "not-your-turn"
    STALE = "stale"
    NOT_ALLOWED = "not-allowed"
    TOO_LONG = "too-long"
    TOO_FAST = "too-fast"
    BUSY = "busy"
    STORAGE = "storage"  # the one code after which something may have changed


class Refusal(Exception):
    """`message` is for every reader, and `advice` only for those who type commands.

    A program gets `reason` and the facts, among which are the message's own plain values.
    """

    def __init__(
        self, code: Code, message: Words, reason: str | None = None, *, advice: Words = "", **facts: object
    ) -> None:
        super().__init__(code, message, reason)
        self.code = code
        self.message = message
        self.reason = reason
        self.advice = advice
        places = message.values if isinstance(message, Sentence) else {}
        self.facts = {name: value for name, value in places.items() if isinstance(value, str | int)} | facts

    @property
    def with_advice(self) -> Words:
        return joined(" ", [self.message, self.advice]) if self.advice else self.message

    def __str__(self) -> str:
        return str(self.with_advice)

    def __reduce__(self) -> tuple[object, ...]:
        """To come back from another process. By default pickle would call `__init__`, which subclasses change."""
        return Exception.__new__, (type(self), *self.args), self.__dict__


def shortened(text: str, most: int = 40) -> str:
    """A user's words, short enough to stand in a message."""
    return text if len(text) <= most else f"{text[:most]}..."


def quoted(text: str, most: int = 40) -> str:
    """For text that is never translated: the command line's, or a game author's."""
    return f'"{shortened(text, most)}"'
