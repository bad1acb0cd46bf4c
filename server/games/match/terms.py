"""The terms of a game against someone: which game, its time control, the colours, and whether it is rated."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Code, Refusal, shortened
from server.words import Words, joined, tr, trn

DEFAULT_KIND = "chess"  # what terms mean that name no game, as typed and as stored
STANDARD = "standard"
# What people call a variant, by the kind of game and its word. A game adds its own to this.
VARIANT_NAMES: dict[tuple[str, str], Words] = {
    (DEFAULT_KIND, "capture"): tr("capture the king"),
    (DEFAULT_KIND, "960"): tr("Chess960"),
}

SHORTEST_MS, LONGEST_MS, _MOST_ADDED_S = 1000, 24 * 3600 * 1000, 180
_TIME_CONTROL = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})\+([0-9]{1,9})")
_POSITION_FOLLOWS = re.compile(r"(?:^| )fen(?: |$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class TimeControl:
    minutes: Decimal
    added_s: int

    @property
    def base_ms(self) -> int:
        return round(self.minutes * 60_000)

    def __str__(self) -> str:
        return f"{self.minutes.normalize():f}+{self.added_s}"


@dataclass(frozen=True)
class Terms:
    """`str` of it is how it is stored, and `Match.read_terms` reads that back."""

    kind: str = DEFAULT_KIND
    clock: TimeControl | None = None
    side: int | None = None  # of whoever proposes them; None leaves it to chance
    rated: bool = False
    variant: str = STANDARD
    position: str | None = None  # to start from, unless it is the usual one

    def __str__(self) -> str:
        words = [
            self.kind != DEFAULT_KIND and self.kind,
            self.clock,
            self.side is not None and NAME_OF_SIDE[self.side],
            self.rated and "rated",
            self.variant,
            self.position and f"fen {self.position}",
        ]
        return " ".join(str(word) for word in words if word)

    @cached_property
    def summary(self) -> str:
        """In English, for stored titles and for programs. It leaves out the colour."""
        words = [
            self.kind != DEFAULT_KIND and self.kind,
            self.clock or "no clock",
            self.rated and "rated",
            self.variant != STANDARD and f"{self.variant} rules",
            self.position and "from a set position",
        ]
        return ", ".join(str(word) for word in words if word)

    @property
    def words(self) -> Words:
        """For people, without the colour."""
        name, is_default = VARIANT_NAMES.get((self.kind, self.variant)), self.kind == DEFAULT_KIND
        variant = (name if is_default else "") if name else tr("{variant} rules", variant=self.variant)
        parts = [
            "" if is_default else name or self.kind,
            str(self.clock) if self.clock else tr("no clock"),
            tr("rated") if self.rated else "",
            variant if self.variant != STANDARD else "",
            tr("from a set position") if self.position else "",
        ]
        return joined(", ", filter(None, parts))

    @cached_property
    def fields(self) -> Mapping[str, object]:
        """For programs, without the colour."""
        clock = self.clock and str(self.clock)
        return {"rules": self.variant, "clock": clock, "rated": self.rated, "set_position": self.position is not None}

    def title(self, names: Sequence[str]) -> str:
        return f"{names[0]} - {names[1]}, {self.summary}"


def read_words(text: str, kind: str, variants: Mapping[str, str]) -> Terms:
    """`[KIND] [MIN+SEC] [white|black] [rated] [VARIANT] [fen POSITION]`, in any order but for the position.

    Only the game can tell whether the position is one.
    """
    words, *position = _POSITION_FOLLOWS.split(" ".join(text.split()), maxsplit=1)
    found: dict[str, Any] = {"kind": kind, "position": position[0].strip("\"'") if position else None}
    for word in words.lower().split():
        name, value = ("kind", kind) if word == kind else _read_word(word, variants)
        if found.setdefault(name, value) != value:
            raise _bad_word(tr('"{word}" goes against an earlier word.', word=shortened(word)))
    return Terms(**found)


def _read_word(word: str, variants: Mapping[str, str]) -> tuple[str, object]:
    if word in NAME_OF_SIDE:
        return "side", NAME_OF_SIDE.index(word)
    if word in variants or word == STANDARD:
        return "variant", variants.get(word, STANDARD)
    if word in ("rated", "unrated"):
        return "rated", word == "rated"
    if match := _TIME_CONTROL.fullmatch(word):
        return "clock", checked_clock(TimeControl(Decimal(match[1]), int(match[2])))
    word = shortened(word)
    if "+" in word or word[0].isdigit():
        raise _bad_word(tr('"{word}" is no time control. Give minutes and added seconds, as in 5+3.', word=word))
    known = ", ".join(["MIN+SEC", *NAME_OF_SIDE, "rated", *dict.fromkeys(variants.values()), "fen"])
    raise _bad_word(tr('"{word}" is none of these: {known}.', word=word, known=known))


def _bad_word(message: Words) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, message, "usage")


def checked_clock(clock: TimeControl) -> TimeControl:
    """It is checked as it will be stored, with nine decimals."""
    can_be_rounded = clock.minutes.is_finite() and 0 < clock.minutes < LONGEST_MS
    clock = TimeControl(round(clock.minutes, 9) if can_be_rounded else Decimal(0), clock.added_s)
    if not SHORTEST_MS <= clock.base_ms <= LONGEST_MS:
        message = tr("A clock starts with one second to 24 hours, given in minutes.")
        raise Refusal(Code.BAD_ARGUMENT, message, "base-time-range")
    if not 0 <= clock.added_s <= _MOST_ADDED_S:
        message = trn("A move adds at most {most} second.", "A move adds at most {most} seconds.", most=_MOST_ADDED_S)
        raise Refusal(Code.BAD_ARGUMENT, message, "increment-range")
    return clock
