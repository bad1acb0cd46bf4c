"""What a reply or an event shows. A view is a snapshot: later steps of its game do not change it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

from msgspec import Struct, to_builtins

from server.words import ENGLISH, Sentence, Words, reading_in

P = ParamSpec("P")
S = TypeVar("S", bound=Struct)


class Style(StrEnum):
    PLAIN = "plain"
    LABELS = "labels"
    UNICODE = "unicode"


class View(Protocol):
    def lines(self, style: Style) -> Sequence[str]:
        """For people."""

    def fields(self) -> Mapping[str, object]:
        """For programs: values that JSON can hold."""


# The side of those to whom a teacher shows a game. They hear only of the steps that have a `Sided` view.
AUDIENCE = -1


class Sided:
    """A view that looks different to the players. As it stands, it is what a spectator sees."""

    __slots__ = ()

    def seen_by(self, side: int) -> View:
        raise NotImplementedError


class Picture:
    """A view that can give its lines in one piece, which is quicker.

    They go out unchecked, so none may be able to pass for the last line of a reply, or for an event.
    """

    __slots__ = ()

    def text(self, style: Style) -> str:
        """Its lines, each ended by CR LF."""
        raise NotImplementedError


def seen_by(side: int | None, views: Sequence[View]) -> Sequence[View]:
    return views if side is None else [view.seen_by(side) if isinstance(view, Sided) else view for view in views]


class Text:
    """Lines that look the same in every style, and optionally what they say as fields."""

    __slots__ = ("_fields", "_lines")

    def __init__(self, *lines: Words, **fields: object) -> None:
        self._lines = lines
        self._fields = fields

    def lines(self, style: Style) -> Sequence[str]:
        return [*map(str, self._lines)]

    def fields(self) -> Mapping[str, object]:
        return self._fields


class Worded:
    """A typed value, which is its fields, and a function that gives its lines.

    That runs only if the lines are wanted, and then in their reader's language, so it may lay sentences out as strings.
    """

    __slots__ = ("_render", "value")

    def __init__(
        self, value: S, render: Callable[Concatenate[S, P], Iterable[Words]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        self.value: Struct = value
        self._render = partial(render, value, *args, **kwargs)

    def lines(self, style: Style) -> Sequence[str]:
        return [*map(str, self._render())]

    def fields(self) -> Mapping[str, object]:
        fields: Mapping[str, object] = to_builtins(self.value, enc_hook=str)
        return fields


def after_outcome(outcome: str, phrase: Words) -> str:
    """What follows a result's one word for programs. An English phrase, such as "won in 3", may begin with it."""
    return str(phrase).removeprefix(f"{outcome} ")


@dataclass(frozen=True, slots=True)
class Result:
    """How a game ended. `str` of it is what is stored."""

    outcome: str  # one word for programs, such as 1-0
    reason: str  # in English, to follow the outcome
    # What the phrase's `Sentence` is made of. A result goes to other servers as JSON, where that would be worded.
    sentence: tuple[str, dict[str, Any], str, str] | None = field(default=None, compare=False, kw_only=True)

    @classmethod
    def of(cls, outcome: str, phrase: Sentence, *more: Any) -> Self:
        """From a whole phrase, which can be translated. Its values must be strings and numbers."""
        with reading_in(ENGLISH):
            reason = after_outcome(outcome, phrase)
        return cls(outcome, reason, *more, sentence=(phrase.english, {**phrase.values}, phrase.plural, phrase.context))

    @property
    def words(self) -> Words:
        return Sentence(*self.sentence) if self.sentence else self.reason

    def __str__(self) -> str:
        return f"{self.outcome} {self.reason}"

    def lines(self, style: Style) -> Sequence[str]:
        return (f"result: {self.outcome} {after_outcome(self.outcome, self.words)}",)

    def fields(self) -> Mapping[str, object]:
        return {"result": self.outcome, "reason": after_outcome(self.outcome, self.words)}
