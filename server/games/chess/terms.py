"""The terms of a game against someone: time control, colour, rating and rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import chess

from server.games.chess.rules import RuleSet, in_check, new_board, result_of
from server.games.chess.setup import checked_fen, first_fen
from server.games.interface import Setup
from server.games.refusal import Code, Refusal, quoted

NAME_OF_SIDE = ("white", "black")
COMPUTER_LEVELS = range(1, 9)

_DEFAULT_LEVEL = 3
_SHORTEST_MS, _LONGEST_MS, _MOST_ADDED_S = 1000, 24 * 3600 * 1000, 180
_TIME_CONTROL = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})\+([0-9]{1,9})")
_FEN_FOLLOWS = re.compile(r"(?:^| )fen(?: |$)", re.IGNORECASE)
_RULE_WORDS = {each.value: each for each in RuleSet} | {"chess960": RuleSet.CHESS960}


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
    """`str` of it is what `read_terms` reads."""

    clock: TimeControl | None = None
    side: int | None = None  # of whoever proposes them; None leaves it to chance
    rated: bool = False
    rules: RuleSet = RuleSet.STANDARD
    fen: str | None = None

    def __str__(self) -> str:
        words = [
            self.clock,
            self.side is not None and NAME_OF_SIDE[self.side],
            self.rated and "rated",
            self.rules,
            self.fen and f"fen {self.fen}",
        ]
        return " ".join(str(word) for word in words if word)

    @cached_property
    def summary(self) -> str:
        """For people, without the colour."""
        words = [
            self.clock or "no clock",
            self.rated and "rated",
            self.rules is not RuleSet.STANDARD and f"{self.rules} rules",
            self.fen and "from a set position",
        ]
        return ", ".join(str(word) for word in words if word)

    def setup(self, title: str, chance: Random, **more: Any) -> Setup:
        match: dict[str, Any] = {"terms": str(replace(self, side=None)), **more}
        facts = {"rules": self.rules.value, "fen": self.fen or first_fen(self.rules, chance), "match": match}
        return Setup(title, facts)


@lru_cache(maxsize=64)
def read_terms(text: str) -> Terms:
    """`[MIN+SEC] [white|black] [rated] [capture|960] [fen FEN]`, in any order but for the FEN."""
    words, *fen = _FEN_FOLLOWS.split(" ".join(text.split()), maxsplit=1)
    found: dict[str, Any] = {}
    for word in words.lower().split():
        name, value = _read_word(word)
        if found.setdefault(name, value) != value:
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(word)} goes against an earlier word")
    terms = Terms(**found)
    if fen:
        terms = _from_position(terms, checked_fen(terms.rules, fen[0].strip("\"'")))
    if terms.rated and (terms.fen or terms.rules is not RuleSet.STANDARD):
        raise Refusal(Code.BAD_ARGUMENT, "only standard games from the usual position can be rated")
    return terms


def _from_position(terms: Terms, fen: str) -> Terms:
    board = new_board(terms.rules, fen)
    if result := result_of(board, in_check(board)):
        raise Refusal(Code.BAD_ARGUMENT, f"that position is already decided: {result.reason}")
    is_usual = fen == chess.STARTING_FEN and terms.rules is not RuleSet.CHESS960
    return terms if is_usual else replace(terms, fen=fen)


def _read_word(word: str) -> tuple[str, object]:
    if word in NAME_OF_SIDE:
        return "side", NAME_OF_SIDE.index(word)
    if word in _RULE_WORDS:
        return "rules", _RULE_WORDS[word]
    if word in ("rated", "unrated"):
        return "rated", word == "rated"
    if match := _TIME_CONTROL.fullmatch(word):
        return "clock", _checked(TimeControl(Decimal(match[1]), int(match[2])))
    if "+" in word or word[0].isdigit():
        raise Refusal(
            Code.BAD_ARGUMENT, f"{quoted(word)} is no time control: give minutes and added seconds, as in 5+3"
        )
    raise Refusal(Code.BAD_ARGUMENT, f"{quoted(word)} is none of MIN+SEC, white, black, rated, capture, 960 and fen")


def _checked(clock: TimeControl) -> TimeControl:
    if not _SHORTEST_MS <= clock.base_ms <= _LONGEST_MS:
        raise Refusal(Code.BAD_ARGUMENT, "a clock starts with one second to 24 hours, given in minutes")
    if clock.added_s > _MOST_ADDED_S:
        raise Refusal(Code.BAD_ARGUMENT, f"a move adds at most {_MOST_ADDED_S} seconds")
    return clock


def against_the_computer(text: str, chance: Random) -> Setup:
    """`[1-8]`, and then the terms that make sense against an engine."""
    words = text.split()
    given = next((word for word in words[:2] if word.isdecimal() and word != "960"), None)
    if given and given not in map(str, COMPUTER_LEVELS):
        raise Refusal(Code.BAD_ARGUMENT, f"the computer's levels run from 1 to {COMPUTER_LEVELS[-1]}")
    if given:
        words.remove(given)
    level = int(given or _DEFAULT_LEVEL)
    terms = read_terms(" ".join(words))
    if terms.clock or terms.rated or terms.rules is RuleSet.CAPTURE:
        raise Refusal(Code.BAD_ARGUMENT, "the computer plays standard chess or 960, unrated and with no clock")
    side = terms.side or 0
    setup = terms.setup(f"against the computer, level {level}", chance, computer={"side": 1 - side, "level": level})
    return replace(setup, side=side, opponent=f"Computer level {level}")


def title_of(names: Sequence[str], terms: Terms) -> str:
    return f"{names[0]} - {names[1]}, {terms.summary}"
