"""What every request, reply and event is made of. None holds a sentence that a program must read."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import singledispatch
from typing import Annotated, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from server.games.refusal import Code, Refusal
from server.play.events import Event, Topic
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.play.people.finder import People
from server.words import Words

R = TypeVar("R")

Number = Annotated[int, Meta(ge=0)]  # of a game, a tournament, a line of talk; or a count
ZoneMinutes = Annotated[int, Meta(gt=-1440, lt=1440)]  # ahead of UTC


def _wire_name(class_name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", class_name).lower()


class Request(Struct, Generic[R], forbid_unknown_fields=True, frozen=True, tag_field="request", tag=_wire_name):
    """`R` is its reply. A page names `ReadTalk` as `read-talk`."""

    is_urgent: ClassVar[bool] = False  # it is served even while too many others wait for the database


class Feed(Request[R], frozen=True):
    """A request that only reads, and that a page can follow: it is answered again whenever the answer has changed."""

    def topics(self, actor: Actor) -> Iterable[Topic]:
        """Those on the hub whose news can change the answer."""
        raise NotImplementedError

    def games(self, answer: R) -> Iterable[Topic]:
        """Those whose steps can change it too, or their `topics.board`."""
        return ()

    def is_public(self) -> bool:
        """Whether every player gets the same answer, so that one reading serves them all. Organisers get their own."""
        return False

    def lasts_s(self, answer: R) -> float | None:
        """For an answer that time alone will change."""
        return None

    def audience(self, actor: Actor) -> Hashable:
        return None if self.is_public() and not actor.seems_staff else actor.key


class Done(Struct):
    """The reply to a request that has nothing more to tell."""


class Named(Struct, frozen=True, forbid_unknown_fields=True):
    """The people whom a request is about."""

    ids: Sequence[str] = ()
    groups: Sequence[str] = ()

    def people(self) -> People:
        return People([*map(read_user, self.ids)], self.groups)


class Problem(Struct):
    """A refusal, as a page gets it."""

    code: Code
    reason: str | None
    message: Words
    facts: Mapping[str, object]

    @classmethod
    def of(cls, refusal: Refusal) -> "Problem":
        return cls(refusal.code, refusal.reason, refusal.message, refusal.facts)


class News(Struct, tag_field="event"):
    """An event, as programs and pages get it. Its tag is the event's name."""


@singledispatch
def news_of(event: Event) -> News:
    """Each area registers its own."""
    raise TypeError(f"{type(event).__name__} is told to no connection")
