"""Replies of which each reader may see only a part, and which one reading still serves."""

from collections.abc import Callable
from typing import Self

from msgspec import Struct

from server.play.people.actor import Actor


class Tailored(Struct, dict=True):
    """Its fields hold what its own caller may see. The rest is kept outside them, and so is never encoded."""

    @classmethod
    def of(cls, actor: Actor, tailor: Callable[[Actor], Self]) -> Self:
        """`tailor` makes no query. Readers who get the same object from it also share its encoding."""
        vars(reply := tailor(actor))["tailor"] = tailor
        return reply

    def seen_by(self, actor: Actor) -> Self:
        reply: Self = vars(self)["tailor"](actor)
        return reply
