"""Telling which games of a file an id holds already.

Two games are the same if their moves, tags and annotations are. Each stored game stands for one game of the file, so
equal games within a file are all kept. A game that was stored from the same bytes in another encoding is the same too.
"""

import contextlib
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from server.decoding import WESTERN


class Repeat(NamedTuple):
    number: int  # of the stored game
    encoding: str  # in which the file's game reads as that one


class Fingerprint(NamedTuple):
    """Digests of a game of the file."""

    moves: bytes
    readings: dict[bytes, str]  # of its tags and annotations, each with the encoding in which they read so


def fingerprint(steps: Sequence[str], facts: Mapping[str, Any], encoding: str) -> Fingerprint:
    texts = [_in_one_spelling(facts)]
    if encoding == WESTERN:  # the first release dropped the few bytes to which it gives no letter
        texts.append(texts[0].replace("\ufffd", ""))
    return Fingerprint(_digest(" ".join(steps)), {_digest(text): encoding for text in texts})


def stored_digests(games: Iterable[tuple[int, str, Sequence[str]]]) -> list[tuple[int, bytes, bytes]]:
    """From each game's number, setup as JSON and steps, to its number and the digests of its moves and the rest."""
    digests = []
    for number, setup, steps in games:
        with contextlib.suppress(ValueError):  # a damaged game is no copy of anything
            digests.append((number, _digest(" ".join(steps)), _digest(_in_one_spelling(json.loads(setup)))))
    return digests


class Repeats:
    """It holds only digests, so each call is quick."""

    def __init__(self) -> None:
        self._unclaimed: dict[bytes, dict[bytes, list[int]]] = {}  # game numbers by their moves, then by all the rest

    def add(self, number: int, moves: bytes, rest: bytes) -> None:
        self._unclaimed.setdefault(moves, {}).setdefault(rest, []).append(number)

    def in_doubt(self, games: Sequence[Fingerprint]) -> list[bool]:
        """For each, whether it may find no match as it was read, while a stored game has its moves and another text."""
        wanted = Counter((game.moves, rest) for game in games for rest in game.readings)

        def is_in_doubt(game: Fingerprint) -> bool:
            stored = self._unclaimed.get(game.moves, {})
            is_matched = any(len(stored.get(rest, ())) >= wanted[game.moves, rest] for rest in game.readings)
            return not is_matched and any(rest not in game.readings for rest in stored)

        return [*map(is_in_doubt, games)]

    def claim(self, game: Fingerprint) -> Repeat | None:
        """The stored game that this one repeats, unless an earlier one has claimed it."""
        stored = self._unclaimed.get(game.moves, {})
        for rest, encoding in game.readings.items():
            if numbers := stored.get(rest):
                if len(numbers) == 1:
                    del stored[rest]
                return Repeat(numbers.pop(), encoding)
        return None


def _in_one_spelling(facts: object) -> str:
    return json.dumps(facts, ensure_ascii=False, sort_keys=True)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
