"""Telling which games of a file an id holds already.

Two games are the same if their moves, tags and annotations are. Each stored game stands for one game of the file, so
equal games within a file are all kept. A game that was stored from the same bytes in another encoding is the same too.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from server.decoding import COMMON_ENCODINGS, WESTERN
from server.games.chess.pgn.checking import CheckedGame, check
from server.games.chess.pgn.findings import Unplayable
from server.games.chess.pgn.source import Pause
from server.games.chess.pgn.written import WrittenGame


class Repeat(NamedTuple):
    number: int  # of the stored game
    encoding: str  # in which the file's game reads as that one


class Repeats:
    def __init__(self, pause: Pause) -> None:
        self._pause = pause
        self._unclaimed: dict[bytes, dict[bytes, list[int]]] = {}  # game numbers by their moves, then by all the rest

    def add(self, number: int, setup: str, steps: Sequence[str]) -> None:
        """Note a stored game. `setup` is JSON."""
        self._pause()
        try:
            facts = _digest(_in_one_spelling(json.loads(setup)))
        except ValueError:  # a damaged game is no copy of anything
            return
        self._unclaimed.setdefault(_digest(" ".join(steps)), {}).setdefault(facts, []).append(number)

    def claim(self, written: WrittenGame, checked: CheckedGame) -> Repeat | None:
        """The stored game that this one repeats, unless an earlier one has claimed it."""
        if not (self._unclaimed and (stored := self._unclaimed.get(_digest(" ".join(checked.steps))))):
            return None
        for encoding, facts in self._readings(written, checked):
            texts = [_in_one_spelling(facts)]
            if encoding == WESTERN:  # the first release dropped the few bytes to which it gives no letter
                texts.append(texts[0].replace("\ufffd", ""))
            for digest in map(_digest, texts):
                if numbers := stored.get(digest):
                    if len(numbers) == 1:
                        del stored[digest]
                    return Repeat(numbers.pop(), encoding)
        return None

    def _readings(self, written: WrittenGame, checked: CheckedGame) -> Iterator[tuple[str, Mapping[str, Any]]]:
        charset = written.charset
        yield charset.encoding, checked.setup.facts
        for encoding in COMMON_ENCODINGS if written.beyond_ascii else ():
            if encoding != charset.encoding:
                try:
                    reading = check(replace(written, charset=charset._replace(encoding=encoding)), self._pause)
                except Unplayable:
                    continue
                yield encoding, reading.setup.facts


def _in_one_spelling(facts: object) -> str:
    return json.dumps(facts, ensure_ascii=False, sort_keys=True)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
