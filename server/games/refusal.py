"""A user's request that is turned down, with nothing changed."""

from enum import StrEnum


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
    """`reason` and `facts` say the same as `message`, for a page or a program that has words of its own."""

    def __init__(self, code: Code, message: str, reason: str | None = None, **facts: object) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.reason = reason
        self.facts = facts


def quoted(text: str, most: int = 40) -> str:
    """A user's words, short enough to stand in a message."""
    return f'"{text}"' if len(text) <= most else f'"{text[:most]}..."'
